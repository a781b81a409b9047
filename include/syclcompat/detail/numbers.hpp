// Arithmetic with CUDA's overloads, and complex numbers held in pairs.
#pragma once

#include <syclcompat/detail/comparisons.hpp>

#include <limits>

namespace syclcompat {
namespace detail {

template <class T, class U>
using common_t = std::conditional_t<std::is_same_v<T, U>, T, decltype(T() + U())>;
/// Two integers, or two floating-point numbers.
template <class T, class U>
using if_alike = std::enable_if_t<(std::is_integral_v<T> && std::is_integral_v<U>) ||
                                      (is_floating_point_v<T> && is_floating_point_v<U>),
                                  common_t<T, U>>;
template <class T, class U>
using common_elements_t =
    sycl::detail::with_element_t<T,
                                 common_t<sycl::detail::element_t<T>, sycl::detail::element_t<U>>>;

/// `function` of each element of the operands, which are all scalars or all vectors.
template <class Result, class Function, class... Operands>
Result map(Function function, const Operands &...operands) {
  return sycl::detail::generate<Result>(
      [&](int i) { return function(sycl::detail::element_at(operands, i)...); });
}

/// Where the elements of `T` are computed.
template <class T, class Element = sycl::detail::element_t<T>>
using wide_t =
    std::conditional_t<is_floating_point_v<Element> && sizeof(Element) == 2, float, Element>;

template <class Pair> Pair complex_multiply_add(const Pair &a, const Pair &b, const Pair &c) {
  const wide_t<Pair> a_re = a[0], a_im = a[1], b_re = b[0], b_im = b[1], c_re = c[0], c_im = c[1];
  return sycl::detail::generate<Pair>([&](int i) {
    return i == 0 ? a_re * b_re - a_im * b_im + c_re : a_re * b_im + a_im * b_re + c_im;
  });
}

} // namespace detail

// A NaN loses to a number in `min` and `max`, and wins in `fmin_nan` and `fmax_nan`.
#define SHEAF_EXTREME(name)                                                                        \
  template <class T, class U> detail::if_alike<T, U> name(T a, U b) {                              \
    using wide = detail::wide_t<detail::common_t<T, U>>;                                           \
    if constexpr (std::is_integral_v<T>)                                                           \
      return sycl::name(static_cast<wide>(a), static_cast<wide>(b));                               \
    else                                                                                           \
      return sycl::f##name(static_cast<wide>(a), static_cast<wide>(b));                            \
  }                                                                                                \
  template <class T, class U> detail::common_elements_t<T, U> f##name##_nan(T a, U b) {            \
    using wide = detail::wide_t<detail::common_elements_t<T, U>>;                                  \
    const auto pick = [](wide x, wide y) {                                                         \
      return sycl::isunordered(x, y) ? std::numeric_limits<wide>::quiet_NaN()                      \
                                     : sycl::f##name(x, y);                                        \
    };                                                                                             \
    return detail::map<detail::common_elements_t<T, U>>(pick, a, b);                               \
  }
SHEAF_EXTREME(min)
SHEAF_EXTREME(max)
#undef SHEAF_EXTREME

template <class T> T clamp(T value, T low, T high) {
  using wide = detail::wide_t<T>;
  return detail::map<T>([](wide x, wide lo, wide hi) { return sycl::clamp(x, lo, hi); }, value, low,
                        high);
}

/// Negative elements become zero. A NaN stays.
template <class T> T relu(T value) {
  return detail::map<T>([](detail::wide_t<T> x) { return x < 0 ? 0 : x; }, value);
}

template <class T> std::enable_if_t<is_floating_point_v<T>, T> cbrt(T value) {
  return sycl::cbrt(static_cast<detail::wide_t<T>>(value));
}

inline float pow(float base, int exponent) { return sycl::pown(base, exponent); }
inline double pow(double base, int exponent) { return sycl::pown(base, exponent); }
/// In the type of `base` if that is `float` or `double`, and otherwise in `double`.
template <class T, class U> auto pow(T base, U exponent) {
  using result = std::conditional_t<std::is_floating_point_v<T>, T, double>;
  return sycl::pow(static_cast<result>(base), static_cast<result>(exponent));
}

inline float fast_length(const float *elements, int count) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += elements[i] * elements[i];
  return sycl::native::sqrt(sum);
}

/// Accurate even where the squares overflow or underflow.
template <class T> T length(const T *elements, int count) {
  using wide = detail::wide_t<T>;
  const auto sum_of_squares = [&](wide factor) {
    wide sum = 0;
    for (int i = 0; i < count; ++i) {
      const wide scaled = static_cast<wide>(elements[i]) * factor;
      sum += scaled * scaled;
    }
    return sum;
  };
  const wide sum = sum_of_squares(1);
  if (sycl::detail::geometric::is_accurate(sum)) return sycl::sqrt(sum);
  const wide factor = sycl::detail::geometric::rescue_factor(sum);
  return sycl::sqrt(sum_of_squares(factor)) / factor;
}

template <class T> sycl::vec<T, 2> conj(sycl::vec<T, 2> z) { return {z[0], -z[1]}; }
template <class T> T cabs(sycl::vec<T, 2> z) { return sycl::hypot(z[0], z[1]); }

template <class T>
sycl::vec<T, 2> cmul_add(sycl::vec<T, 2> a, sycl::vec<T, 2> b, sycl::vec<T, 2> c) {
  return detail::complex_multiply_add(a, b, c);
}
template <class T>
sycl::marray<T, 2> cmul_add(sycl::marray<T, 2> a, sycl::marray<T, 2> b, sycl::marray<T, 2> c) {
  return detail::complex_multiply_add(a, b, c);
}
template <class T> sycl::vec<T, 2> cmul(sycl::vec<T, 2> a, sycl::vec<T, 2> b) {
  // Adding a negative zero changes nothing, not even a zero's sign.
  return detail::complex_multiply_add(a, b, sycl::vec<T, 2>(T(-0.0F)));
}
template <class T> sycl::vec<T, 2> cdiv(sycl::vec<T, 2> a, sycl::vec<T, 2> b) {
  using pair = sycl::vec<detail::wide_t<T>, 2>;
  const pair divisor(b[0], b[1]);
  // Scaled so that the divisor's squares neither overflow nor vanish.
  const auto scale = sycl::fmax(sycl::fabs(divisor[0]), sycl::fabs(divisor[1]));
  const pair unit = divisor / scale;
  const pair quotient =
      syclcompat::cmul<detail::wide_t<T>>(pair(a[0], a[1]) / scale, syclcompat::conj(unit)) /
      sycl::dot(unit, unit);
  return {quotient[0], quotient[1]};
}

} // namespace syclcompat
