// Lets clang 14 read Sheaf's headers, because Debian 12's clangd is built on it. It never compiles
// a kernel.
#pragma once

namespace sycl::detail {
#if defined(__clang__) && !defined(__FLT16_MAX__)
using float16 = __fp16;
#else
using float16 = _Float16;
#endif
} // namespace sycl::detail

// NOLINTBEGIN(bugprone-reserved-identifier): these stand in for builtins
#if !__has_builtin(__builtin_exp10)
extern "C" float __builtin_exp10f(float) noexcept __asm__("exp10f");
extern "C" double __builtin_exp10(double) noexcept __asm__("exp10");
#endif
// NOLINTEND(bugprone-reserved-identifier)
