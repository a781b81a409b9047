// sycl_ext_oneapi_bfloat16_math_functions, for scalars, vec, swizzles and marray. Each is computed
// in float and rounded.
#pragma once

#include <sycl/builtins.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS 1

namespace sycl::detail {

template <class T>
using if_bfloat16 =
    std::enable_if_t<std::is_same_v<element_t<T>, ext::oneapi::bfloat16>, value_t<T>>;

template <class T> auto widen_bfloat16(const T &x) {
  return generate<with_element_t<T, float>>([&](int i) { return element_at(x, i); });
}
template <class Result, class T> Result narrow_elements(const T &x) {
  return generate<Result>([&](int i) { return element_at(x, i); });
}

inline ext::oneapi::bfloat16 fma_bfloat16(ext::oneapi::bfloat16 a, ext::oneapi::bfloat16 b,
                                          ext::oneapi::bfloat16 c) {
  if (!sheaf::on_device()) return sycl::fma(float{a}, float{b}, float{c});
  const auto bits = [](auto number) { return sycl::bit_cast<std::uint16_t>(number); };
  return sycl::bit_cast<ext::oneapi::bfloat16>(
      static_cast<std::uint16_t>(__sheaf_fma_bf16(bits(a), bits(b), bits(c))));
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

#define SHEAF_BFLOAT16_FUNCTION(name)                                                              \
  template <class T, class... Rest> sycl::detail::if_bfloat16<T> name(T x, Rest... rest) {         \
    return sycl::detail::narrow_elements<sycl::detail::value_t<T>>(                                \
        sycl::name(sycl::detail::widen_bfloat16(x), sycl::detail::widen_bfloat16(rest)...));       \
  }
SHEAF_BFLOAT16_FUNCTION(ceil)
SHEAF_BFLOAT16_FUNCTION(cos)
SHEAF_BFLOAT16_FUNCTION(exp)
SHEAF_BFLOAT16_FUNCTION(exp10)
SHEAF_BFLOAT16_FUNCTION(exp2)
SHEAF_BFLOAT16_FUNCTION(fabs)
SHEAF_BFLOAT16_FUNCTION(floor)
SHEAF_BFLOAT16_FUNCTION(fmax)
SHEAF_BFLOAT16_FUNCTION(fmin)
SHEAF_BFLOAT16_FUNCTION(log)
SHEAF_BFLOAT16_FUNCTION(log10)
SHEAF_BFLOAT16_FUNCTION(log2)
SHEAF_BFLOAT16_FUNCTION(rint)
SHEAF_BFLOAT16_FUNCTION(rsqrt)
SHEAF_BFLOAT16_FUNCTION(sin)
SHEAF_BFLOAT16_FUNCTION(sqrt)
SHEAF_BFLOAT16_FUNCTION(trunc)
#undef SHEAF_BFLOAT16_FUNCTION

template <class T, class B, class C> sycl::detail::if_bfloat16<T> fma(T a, B b, C c) {
  using sycl::detail::element_at;
  return sycl::detail::generate<sycl::detail::value_t<T>>([&](int i) {
    return sycl::detail::fma_bfloat16(element_at(a, i), element_at(b, i), element_at(c, i));
  });
}

template <class T> sycl::detail::mask_t<sycl::detail::if_bfloat16<T>> isnan(T x) {
  return sycl::detail::narrow_elements<sycl::detail::mask_t<T>>(
      sycl::isnan(sycl::detail::widen_bfloat16(x)));
}

} // namespace sycl::ext::oneapi::experimental
