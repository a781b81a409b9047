// The members that vec and its swizzles share. `Self` supplies operator[] and half_of<...>().
#pragma once

#include <sycl/detail/convert.hpp>
#include <sycl/detail/vector_operators.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {

template <class Self, class T, int N> class vec_members : public vector_operators::enabled<void> {
  constexpr Self &self() { return static_cast<Self &>(*this); }
  constexpr const Self &self() const { return static_cast<const Self &>(*this); }

  /// Whether a `Target` can be loaded into. A const swizzle can, and a const vec cannot.
  template <class Target>
  using if_loads = std::void_t<decltype(std::declval<Target &>() = std::declval<T>())>;
  template <class Accessor>
  using if_accessor = typename Accessor::template accessor_ptr<access::decorated::no>;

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
    return sycl::bit_cast<As, vec<T, N>>(self());
  }

  // The offset counts whole vectors. The forms that take an accessor are SYCL 1.2.1's.
  void store(std::size_t offset, T *to) const {
    for_each_index<N>([&](int i) { to[offset * N + i] = self()[i]; });
  }
  template <access::address_space Space, access::decorated Form = access::decorated::legacy>
  void store(std::size_t offset, multi_ptr<T, Space, Form> to) const {
    store(offset, to.get());
  }
  template <class Accessor, class = if_accessor<Accessor>>
  void store(std::size_t offset, const Accessor &to) const {
    store(offset, to.template get_multi_ptr<access::decorated::no>().get());
  }

#define SHEAF_LOAD_THROUGH(qualifier, Pointee)                                                     \
  template <access::address_space Space, access::decorated Form = access::decorated::legacy,       \
            class S = qualifier Self, class = if_loads<S>>                                         \
  void load(std::size_t offset, multi_ptr<Pointee, Space, Form> from) qualifier {                  \
    load(offset, from.get());                                                                      \
  }
#define SHEAF_LOADS(qualifier)                                                                     \
  template <class S = qualifier Self, class = if_loads<S>>                                         \
  void load(std::size_t offset, const T *from) qualifier {                                         \
    self() = generate<vec<T, N>>([&](int i) { return from[offset * N + i]; });                     \
  }                                                                                                \
  SHEAF_LOAD_THROUGH(qualifier, const T)                                                           \
  SHEAF_LOAD_THROUGH(qualifier, T)                                                                 \
  template <class Accessor, class = if_accessor<Accessor>, class S = qualifier Self,               \
            class = if_loads<S>>                                                                   \
  void load(std::size_t offset, const Accessor &from) qualifier {                                  \
    load(offset, from.template get_multi_ptr<access::decorated::no>().get());                      \
  }
  SHEAF_LOADS()
  SHEAF_LOADS(const)
#undef SHEAF_LOADS
#undef SHEAF_LOAD_THROUGH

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
               (Self::template half_of<first, step>(                                               \
                   self(), std::make_integer_sequence<int, (N + 1) / 2>())))
  // clang-format off
  SHEAF_COORDINATE(x, r, 0) SHEAF_COORDINATE(y, g, 1)
  SHEAF_COORDINATE(z, b, 2) SHEAF_COORDINATE(w, a, 3)
  SHEAF_ELEMENT(s0, 0)  SHEAF_ELEMENT(s1, 1)  SHEAF_ELEMENT(s2, 2)  SHEAF_ELEMENT(s3, 3)
  SHEAF_ELEMENT(s4, 4)  SHEAF_ELEMENT(s5, 5)  SHEAF_ELEMENT(s6, 6)  SHEAF_ELEMENT(s7, 7)
  SHEAF_ELEMENT(s8, 8)  SHEAF_ELEMENT(s9, 9)  SHEAF_ELEMENT(sA, 10) SHEAF_ELEMENT(sB, 11)
  SHEAF_ELEMENT(sC, 12) SHEAF_ELEMENT(sD, 13) SHEAF_ELEMENT(sE, 14) SHEAF_ELEMENT(sF, 15)
  SHEAF_HALF(lo, 0, 1) SHEAF_HALF(hi, (N + 1) / 2, 1) SHEAF_HALF(even, 0, 2) SHEAF_HALF(odd, 1, 2)
  // clang-format on

#undef SHEAF_HALF
#undef SHEAF_COORDINATE
#undef SHEAF_ELEMENT
#undef SHEAF_MEMBER
};

} // namespace sycl::detail
