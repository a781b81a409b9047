// Lets one template stand for all the overloads of a routine. It deduces the type and the form from
// one array, and converts the other arguments as a function that is no template would.
#pragma once

#include <oneapi/mkl/blas/detail/library.hpp>
#include <oneapi/mkl/exceptions.hpp>

#include <cstring>

namespace sheaf::math::blas {

template <class T, class... Types> constexpr int position_of() {
  int position = 0;
  (void)((std::is_same_v<T, Types> || (++position, false)) || ...);
  return position;
}
template <class T>
inline constexpr auto kind_of =
    static_cast<element>(position_of<std::remove_cv_t<T>, float, double, std::complex<float>,
                                     std::complex<double>, sycl::half, oneapi::mkl::bfloat16,
                                     std::int8_t, std::uint8_t, std::int32_t, std::int64_t>());

/// Sets of types, with a bit for each `element`.
enum types : unsigned { reals = 0x3, complexes = 0xc, standard = 0xf, halves = 0x30, bytes = 0xc0 };
template <class T> constexpr bool is_in(unsigned set) {
  return (set >> static_cast<int>(kind_of<T>) & 1) != 0;
}

template <class T> struct real_part {
  using type = T;
};
template <class T> struct real_part<std::complex<T>> {
  using type = T;
};

template <class Array, class = void> struct traits {};
/// A pointer, or whatever decays or converts to one.
template <class Array> struct traits<Array, std::void_t<decltype(*+std::declval<Array &>())>> {
  using type = std::decay_t<decltype(*+std::declval<Array &>())>;
  using outcome = sycl::event;
};
template <class T, class Allocator> struct traits<sycl::buffer<T, 1, Allocator>> {
  using type = std::remove_const_t<T>;
  using outcome = void;
};
template <class Array> using traits_of = traits<std::remove_cv_t<std::remove_reference_t<Array>>>;

template <class Array> using type_of = typename traits_of<Array>::type;
template <class Array> using real_of = typename real_part<type_of<Array>>::type;
/// An event for USM, and nothing for a buffer.
template <class Array> using outcome = typename traits_of<Array>::outcome;
template <class Array, unsigned Types>
using outcome_for = std::enable_if_t<is_in<type_of<Array>>(Types), outcome<Array>>;

template <class T> struct typed_array : array {
  typed_array(T *first) : array{kind_of<T>, first} {}
  template <class Handle, std::enable_if_t<std::is_class_v<std::remove_reference_t<Handle>> &&
                                               std::is_convertible_v<Handle, T *>,
                                           int> = 0>
  typed_array(Handle &&handle) : typed_array(static_cast<T *>(handle)) {}
  template <class Allocator>
  typed_array(const sycl::buffer<std::remove_const_t<T>, 1, Allocator> &buffer)
      : array{kind_of<T>, buffer} {}

  array every(index elements) const { return {type, data, false, elements}; }
};
template <class Array> using input = typed_array<const type_of<Array>>;
template <class Array> using output = typed_array<type_of<Array>>;

template <class T> struct typed_scalar : scalar {
  template <class Value, std::enable_if_t<std::is_convertible_v<Value, T>, int> = 0>
  typed_scalar(const Value &given) : scalar{kind_of<T>, {}, nullptr} {
    const T converted = given;
    std::memcpy(value, &converted, sizeof(T));
  }
  typed_scalar() : typed_scalar(T()) {}
  typed_scalar(typename real_part<T>::type real, typename real_part<T>::type imaginary)
      : typed_scalar(T(real, imaginary)) {}
  typed_scalar(const T *given) : scalar{kind_of<T>, {}, given} {}
  typed_scalar(oneapi::mkl::value_or_pointer<T> given) : typed_scalar(given.get_fixed_value()) {
    pointer = given.get_pointer();
  }
};
template <class Array> using factor = typed_scalar<type_of<Array>>;
template <class Array> using real_factor = typed_scalar<real_of<Array>>;
/// For the routines that take a real factor as well as a complex one.
template <class Array, class Given>
using either_factor = std::conditional_t<std::is_convertible_v<Given, real_factor<Array>>,
                                         real_factor<Array>, factor<Array>>;

/// Whether gemm multiplies matrices of type A into one of type C.
template <class A, class C> constexpr bool has_product() {
  if (std::is_same_v<A, std::int8_t>)
    return std::is_same_v<C, float> || std::is_same_v<C, std::int32_t>;
  return std::is_same_v<A, C> ? is_in<A>(standard | halves)
                              : is_in<A>(halves) && std::is_same_v<C, float>;
}
template <class C>
using product_scalar =
    std::conditional_t<is_in<C>(standard) || kind_of<C> == element::f16, C, float>;
template <class C> using product_factor = typed_scalar<product_scalar<type_of<C>>>;
template <class A, class C>
using product_outcome = std::enable_if_t<has_product<type_of<A>, type_of<C>>(), outcome<C>>;

/// A routine's last arguments are an option and the dependencies, and either may be left out.
template <class Option> class option_or_events {
public:
  option_or_events() = default;
  option_or_events(Option option) : option(option) {}
  option_or_events(const events &given) : m_given(&given) {}
  option_or_events(std::initializer_list<sycl::event> listed) : m_listed(listed) {}

  const events &or_else(const events &after) const {
    return m_given ? *m_given : m_listed.empty() ? after : m_listed;
  }

  Option option{};

private:
  const events *m_given = nullptr;
  events m_listed;
};
using mode_or_events = option_or_events<compute_mode>;

/// A list with a value for each group of a batch.
template <class T> class list {
public:
  list(const request &asked, const T *given, index count) {
    read_list(asked, given, count, sizeof(T), m_copy);
  }
  T operator[](index group) const {
    T value;
    std::memcpy(static_cast<void *>(&value), &m_copy[group * sizeof(T)], sizeof(T));
    return value;
  }

private:
  std::vector<unsigned char> m_copy;
};

template <class T> using input_list = const std::remove_const_t<T> *const *;

template <class T> struct group_argument {
  group_argument(const request &, T given, index) : given(given) {}
  T at(index, index) const { return given; }
  T given;
};
template <class T> struct group_argument<const T *> : list<T> {
  using list<T>::list;
  auto at(index group, index) const {
    if constexpr (is_in<T>(standard | halves))
      return typed_scalar<T>((*this)[group]);
    else
      return (*this)[group];
  }
};
/// A list with a pointer for each entry of a batch. Only the command reads it.
template <class T> struct group_argument<T *const *> {
  group_argument(const request &, T *const *given, index) : first(given) {}
  array at(index, index entry) const { return {kind_of<T>, first ? first + entry : nullptr, true}; }
  T *const *first;
};

/// Calls `family` for each group, with that group's part of each pointer among the arguments.
template <class Family, class Size, class... Arguments>
sycl::event grouped(const request &asked, index count, const Size *sizes, Family *family,
                    Arguments... arguments) {
  const list<Size> listed(asked, sizes, count);
  std::vector<index> widened(count);
  for (index group = 0; group < count; ++group) widened[group] = index(listed[group]);
  return [&](const auto &...each) {
    return submit_groups(asked, widened, [&](const request &one, index group, index first) {
      return family(one, each.at(group, first)...);
    });
  }(group_argument<Arguments>(asked, arguments, count)...);
}

/// Also takes a span of one value, which then holds for every group.
template <class T>
std::vector<std::remove_const_t<T>> spread(const request &asked, sycl::span<T> given,
                                           std::size_t count) {
  const std::size_t known = given.size() == 1 ? 1 : count;
  if (given.size() < known)
    throw oneapi::mkl::invalid_argument("blas", "gemm_batch", "a span is shorter than group_count");
  const list<std::remove_const_t<T>> values(asked, given.data(), index(known));
  std::vector<std::remove_const_t<T>> all(count);
  for (std::size_t group = 0; group < count; ++group) all[group] = values[index(group % known)];
  return all;
}

} // namespace sheaf::math::blas
