// The members that vec and its swizzles share. `Self` supplies operator[] and swizzle<...>().
#pragma once

#include <sycl/detail/convert.hpp>
#include <sycl/detail/vector_operators.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {

template <int Size, int... Indices>
inline constexpr bool all_below = ((Indices >= 0 && Indices < Size) && ...);

template <class Self, class T, int N> class vec_members : public vector_operators::enabled {
  /// A vec of three counts as four, and its last element stands in for the missing one.
  template <int First, int Step, class Vector, int... I>
  static constexpr auto half_of(Vector &vector, std::integer_sequence<int, I...>) {
    return vector.template swizzle<(First + Step * I < N ? First + Step * I : N - 1)...>();
  }
  constexpr Self &self() { return static_cast<Self &>(*this); }
  constexpr const Self &self() const { return static_cast<const Self &>(*this); }

public:
  using element_type = T;
  using value_type = T;
  using sheaf_shape = vec_shape<T, N>;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (N == 3 ? 4 : N); }
  static constexpr std::size_t get_count() { return size(); }
  static constexpr std::size_t get_size() { return byte_size(); }

  constexpr operator std::conditional_t<N == 1, T, not_a_scalar>() const {
    if constexpr (N == 1)
      return self()[0];
    else
      return {};
  }
  template <class U,
            std::enable_if_t<
                N == 1 && !std::is_same_v<U, T> && (is_number_v<U> || std::is_enum_v<U>), int> = 0,
            class = decltype(static_cast<U>(std::declval<T>()))>
  constexpr explicit operator U() const {
    return static_cast<U>(self()[0]);
  }

  template <class To, rounding_mode Mode = rounding_mode::automatic> vec<To, N> convert() const {
    return generate<vec<To, N>>([&](int i) { return detail::convert<To, Mode>(self()[i]); });
  }

  template <class As> As as() const {
    static_assert(sizeof(As) == byte_size(), "as() needs a type of the same size in bytes");
    const vec<T, N> value = self();
    return sycl::bit_cast<As>(value);
  }

  // The offset counts whole vectors.
  void store(std::size_t offset, T *to) const {
    for_each_index<N>([&](int i) { to[offset * N + i] = self()[i]; });
  }
  void load(std::size_t offset, const T *from) { self() = read(from + offset * N); }
  template <class S = Self, class = decltype(std::declval<const S &>() = std::declval<T>())>
  void load(std::size_t offset, const T *from) const {
    self() = read(from + offset * N);
  }
  template <access::address_space Space, access::decorated Form = access::decorated::legacy>
  void store(std::size_t offset, multi_ptr<T, Space, Form> to) const {
    store(offset, to.get());
  }
  template <access::address_space Space, access::decorated Form = access::decorated::legacy>
  void load(std::size_t offset, multi_ptr<const T, Space, Form> from) {
    load(offset, from.get());
  }
  // SYCL 1.2.1's forms, which take an accessor.
  template <class Accessor, class = typename Accessor::template accessor_ptr<access::decorated::no>>
  void store(std::size_t offset, const Accessor &to) const {
    store(offset, to.template get_multi_ptr<access::decorated::no>().get());
  }
  template <class Accessor, class = typename Accessor::template accessor_ptr<access::decorated::no>>
  void load(std::size_t offset, const Accessor &from) {
    load(offset, from.template get_multi_ptr<access::decorated::no>().get());
  }

#define SHEAF_MEMBER(name, available, result)                                                      \
  template <int Size = N, std::enable_if_t<(available), int> = 0>                                  \
  constexpr decltype(auto) name() {                                                                \
    return result;                                                                                 \
  }                                                                                                \
  template <int Size = N, std::enable_if_t<(available), int> = 0>                                  \
  constexpr decltype(auto) name() const {                                                          \
    return result;                                                                                 \
  }
#define SHEAF_ELEMENT(name, index) SHEAF_MEMBER(name, index < Size, self()[index])
#define SHEAF_COORDINATE(name, colour, index)                                                      \
  SHEAF_MEMBER(name, index < Size && Size <= 4, self()[index])                                     \
  SHEAF_MEMBER(colour, Size == 4, self()[index])
#define SHEAF_HALF(name, first, step)                                                              \
  SHEAF_MEMBER(name, Size > 1,                                                                     \
               (half_of<first, step>(self(), std::make_integer_sequence<int, (N + 1) / 2>())))
  // clang-format off
  SHEAF_COORDINATE(x, r, 0) SHEAF_COORDINATE(y, g, 1)
  SHEAF_COORDINATE(z, b, 2) SHEAF_COORDINATE(w, a, 3)
  SHEAF_ELEMENT(s0, 0)  SHEAF_ELEMENT(s1, 1)  SHEAF_ELEMENT(s2, 2)  SHEAF_ELEMENT(s3, 3)
  SHEAF_ELEMENT(s4, 4)  SHEAF_ELEMENT(s5, 5)  SHEAF_ELEMENT(s6, 6)  SHEAF_ELEMENT(s7, 7)
  SHEAF_ELEMENT(s8, 8)  SHEAF_ELEMENT(s9, 9)  SHEAF_ELEMENT(sA, 10) SHEAF_ELEMENT(sB, 11)
  SHEAF_ELEMENT(sC, 12) SHEAF_ELEMENT(sD, 13) SHEAF_ELEMENT(sE, 14) SHEAF_ELEMENT(sF, 15)
  SHEAF_HALF(lo, 0, 1) SHEAF_HALF(hi, (N + 1) / 2, 1) SHEAF_HALF(even, 0, 2) SHEAF_HALF(odd, 1, 2)
  // clang-format on

#ifdef SYCL_SIMPLE_SWIZZLES
  // Every word of two to four letters. A macro cannot expand itself, so each level has its own.
#define SHEAF_WORD(xyzw, rgba, ...)                                                                \
  SHEAF_MEMBER(xyzw, (Size <= 4 && all_below<Size, __VA_ARGS__>),                                  \
               (self().template swizzle<__VA_ARGS__>()))                                           \
  SHEAF_MEMBER(rgba, Size == 4, (self().template swizzle<__VA_ARGS__>()))
#define SHEAF_WORDS_3(p, q, ...)                                                                   \
  SHEAF_WORD(p, q, __VA_ARGS__)                                                                    \
  SHEAF_WORD(p##x, q##r, __VA_ARGS__, 0)                                                           \
  SHEAF_WORD(p##y, q##g, __VA_ARGS__, 1)                                                           \
  SHEAF_WORD(p##z, q##b, __VA_ARGS__, 2)                                                           \
  SHEAF_WORD(p##w, q##a, __VA_ARGS__, 3)
#define SHEAF_WORDS_2(p, q, ...)                                                                   \
  SHEAF_WORD(p, q, __VA_ARGS__)                                                                    \
  SHEAF_WORDS_3(p##x, q##r, __VA_ARGS__, 0)                                                        \
  SHEAF_WORDS_3(p##y, q##g, __VA_ARGS__, 1)                                                        \
  SHEAF_WORDS_3(p##z, q##b, __VA_ARGS__, 2)                                                        \
  SHEAF_WORDS_3(p##w, q##a, __VA_ARGS__, 3)
#define SHEAF_WORDS_1(p, q, index)                                                                 \
  SHEAF_WORDS_2(p##x, q##r, index, 0)                                                              \
  SHEAF_WORDS_2(p##y, q##g, index, 1)                                                              \
  SHEAF_WORDS_2(p##z, q##b, index, 2)                                                              \
  SHEAF_WORDS_2(p##w, q##a, index, 3)
                        SHEAF_WORDS_1(x, r, 0) SHEAF_WORDS_1(y, g, 1) SHEAF_WORDS_1(z, b, 2)
                            SHEAF_WORDS_1(w, a, 3)
#undef SHEAF_WORDS_1
#undef SHEAF_WORDS_2
#undef SHEAF_WORDS_3
#undef SHEAF_WORD
#endif

#undef SHEAF_HALF
#undef SHEAF_COORDINATE
#undef SHEAF_ELEMENT
#undef SHEAF_MEMBER

                                private : static vec<T, N> read(const T *from) {
    return generate<vec<T, N>>([&](int i) { return from[i]; });
  }
};

} // namespace sycl::detail
