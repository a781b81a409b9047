#pragma once

#include <sycl/half_type.hpp>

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

} // namespace sycl::ext::oneapi::experimental
