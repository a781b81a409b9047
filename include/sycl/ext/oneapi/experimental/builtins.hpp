// printf for kernels, and sycl_ext_oneapi_native_math.
#pragma once

#include <sycl/builtins.hpp>
#include <sycl/half_type.hpp>

#define SYCL_EXT_ONEAPI_NATIVE_MATH 1

namespace sycl::ext::oneapi::experimental {

/// C's printf, which also takes half. Kernels may call `::printf` directly as well.
template <class Char, class... Arguments> int printf(const Char *format, Arguments... arguments) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  return __builtin_printf(
      format, static_cast<std::conditional_t<std::is_same_v<Arguments, half>, float, Arguments>>(
                  arguments)...);
#pragma GCC diagnostic pop
}

namespace native {
using sycl::tanh;
using sycl::native::exp2;
} // namespace native

} // namespace sycl::ext::oneapi::experimental
