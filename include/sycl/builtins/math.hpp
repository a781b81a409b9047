// The math functions.
#pragma once

#include <sycl/detail/builtin_call.hpp>
#include <sycl/detail/composed_math.hpp>

namespace sycl {

#define SHEAF_UNARY(name) SHEAF_BUILTIN(name, float, 1, detail::libm::name)
#define SHEAF_BINARY(name) SHEAF_BUILTIN(name, float, 2, detail::libm::name)
SHEAF_LIBM_UNARY(SHEAF_UNARY)
SHEAF_LIBM_BINARY(SHEAF_BINARY)
#undef SHEAF_BINARY
#undef SHEAF_UNARY

#define SHEAF_COMPOSED(name, arity) SHEAF_BUILTIN(name, float, arity, detail::composed::name)
SHEAF_COMPOSED(acospi, 1)
SHEAF_COMPOSED(asinpi, 1)
SHEAF_COMPOSED(atanpi, 1)
SHEAF_COMPOSED(atan2pi, 2)
SHEAF_COMPOSED(cbrt, 1)
SHEAF_COMPOSED(cospi, 1)
SHEAF_COMPOSED(sinpi, 1)
SHEAF_COMPOSED(tanpi, 1)
SHEAF_COMPOSED(fdim, 2)
SHEAF_COMPOSED(maxmag, 2)
SHEAF_COMPOSED(minmag, 2)
SHEAF_COMPOSED(powr, 2)
SHEAF_COMPOSED(rsqrt, 1)
#undef SHEAF_COMPOSED
SHEAF_BUILTIN_IN(element_t, fma, float, 3, detail::composed::fma)
SHEAF_BUILTIN_IN(element_t, mad, float, 3, detail::composed::mad)
SHEAF_BUILTIN_IN(element_t, nextafter, float, 2, detail::composed::nextafter)

#define SHEAF_WITH_INT(name, function)                                                             \
  template <class X, class... N, class V = detail::float_call<sizeof...(N), X>,                    \
            std::enable_if_t<(detail::fits_v<N, detail::with_element_t<V, int>> && ...), int> = 0> \
  V name(X x, N... n) {                                                                            \
    return detail::generate<V>([&](int i) {                                                        \
      return function(detail::argument_at<detail::computed_t<V>>(x, i),                            \
                      detail::argument_at<int>(n, i)...);                                          \
    });                                                                                            \
  }
SHEAF_WITH_INT(ldexp, detail::libm::ldexp)
SHEAF_WITH_INT(pown, detail::composed::pown)
SHEAF_WITH_INT(rootn, detail::composed::rootn)
#undef SHEAF_WITH_INT

template <class... A> detail::with_element_t<detail::float_call<1, A...>, int> ilogb(A... x) {
  using V = detail::float_call<1, A...>;
  return detail::generate<detail::with_element_t<V, int>>([&](int i) {
    return detail::libm::ilogb(detail::argument_at<detail::computed_t<V>>(x, i)...);
  });
}

template <class Code, class V = detail::integer_call<1, Code>> auto nan(Code code) {
  using Bits = detail::element_t<V>;
  return detail::generate<detail::with_element_t<V, decltype(detail::composed::nan(Bits()))>>(
      [&](int i) { return detail::composed::nan(detail::argument_at<Bits>(code, i)); });
}

// Functions with a second result. `Pointer` is a plain pointer or a multi_ptr.

template <class X, class Pointer> detail::float_call<1, X> fract(X x, Pointer whole) {
  using V = detail::float_call<1, X>;
  const V value = x; // a swizzle may view what `whole` points to
  *whole = sycl::floor(value);
  return detail::generate<V>(
      [&](int i) { return detail::composed::fract(detail::element_at(value, i)); });
}

template <class X, class Pointer> detail::float_call<1, X> modf(X x, Pointer whole) {
  using V = detail::float_call<1, X>;
  const V value = x;
  *whole = sycl::trunc(value);
  return detail::generate<V>([&](int i) {
    return detail::composed::modf_fraction(detail::argument_at<detail::computed_t<V>>(value, i));
  });
}

template <class X, class Pointer> detail::float_call<1, X> sincos(X x, Pointer cosine) {
  const auto sine = sycl::sin(x);
  *cosine = sycl::cos(x);
  return sine;
}

template <class X, class Pointer> detail::float_call<1, X> frexp(X x, Pointer exponent) {
  using V = detail::float_call<1, X>;
  int exponents[detail::shape<V>::size];
  const V fraction = detail::generate<V>([&](int i) {
    return detail::libm::frexp(detail::argument_at<detail::computed_t<V>>(x, i), &exponents[i]);
  });
  *exponent = detail::generate<detail::with_element_t<V, int>>([&](int i) {
    return __builtin_isfinite(detail::argument_at<detail::computed_t<V>>(fraction, i))
               ? exponents[i]
               : 0;
  });
  return fraction;
}

template <class X, class Pointer> detail::float_call<1, X> lgamma_r(X x, Pointer sign) {
  using V = detail::float_call<1, X>;
  *sign = detail::generate<detail::with_element_t<V, int>>([&](int i) {
    return detail::composed::gamma_sign(detail::argument_at<detail::computed_t<V>>(x, i));
  });
  return sycl::lgamma(x);
}

template <class X, class Y, class Pointer>
detail::float_call<2, X, Y> remquo(X x, Y y, Pointer quotient) {
  using V = detail::float_call<2, X, Y>;
  *quotient = detail::generate<detail::with_element_t<V, int>>([&](int i) {
    return detail::composed::quotient_bits(detail::argument_at<detail::computed_t<V>>(x, i),
                                           detail::argument_at<detail::computed_t<V>>(y, i));
  });
  return sycl::remainder(x, y);
}

// With scalars, the one template argument that SYCL lets a call name is the pointer's type.
#define SHEAF_NAMED_POINTER(name)                                                                  \
  template <class Pointer, class X>                                                                \
  detail::float_call<1, X> name(X x, std::remove_cv_t<Pointer> second) {                           \
    return sycl::name(x, second);                                                                  \
  }
SHEAF_NAMED_POINTER(fract)
SHEAF_NAMED_POINTER(modf)
SHEAF_NAMED_POINTER(sincos)
SHEAF_NAMED_POINTER(frexp)
SHEAF_NAMED_POINTER(lgamma_r)
#undef SHEAF_NAMED_POINTER
template <class Pointer, class X, class Y>
detail::float_call<2, X, Y> remquo(X x, Y y, std::remove_cv_t<Pointer> quotient) {
  return sycl::remquo(x, y, quotient);
}

} // namespace sycl
