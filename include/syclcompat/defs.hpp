// The macros and error codes that translated programs use.
#pragma once

#include <sycl/exception.hpp>

#include <iostream>
#include <stdexcept>

// Only ever kernel names.
template <class... Args> class syclcompat_kernel_name;
template <int Arg> class syclcompat_kernel_scalar;

#define __syclcompat_align__(bytes) __attribute__((aligned(bytes)))
#define __syclcompat_inline__ inline __attribute__((always_inline))
#define __syclcompat_noinline__ __attribute__((noinline))
#define SYCLCOMPAT_EXPORT __attribute__((visibility("default")))

/// Stands for `__CUDA_ARCH__`.
#define SYCLCOMPAT_COMPATIBILITY_TEMP (900)

#define SYCLCOMPAT_MAJOR_VERSION 0
#define SYCLCOMPAT_MINOR_VERSION 2
#define SYCLCOMPAT_PATCH_VERSION 0
#define SYCLCOMPAT_MAKE_VERSION(major, minor, patch) ((major) * 1000000 + (minor) * 1000 + (patch))
#define SYCLCOMPAT_VERSION                                                                         \
  SYCLCOMPAT_MAKE_VERSION(SYCLCOMPAT_MAJOR_VERSION, SYCLCOMPAT_MINOR_VERSION,                      \
                          SYCLCOMPAT_PATCH_VERSION)

namespace syclcompat {

enum error_code { success = 0, backend_error = 1, default_error = 999 };

inline const char *get_error_string_dummy(int code) {
  switch (code) {
  case success: return "no error";
  case backend_error: return "a SYCL call failed";
  case default_error: return "a run-time error occurred";
  default: return "unknown error code";
  }
}

namespace detail {

template <class Action> error_code error_code_of(Action action) {
  try {
    action();
    return success;
  } catch (const sycl::exception &error) {
    std::cerr << error.what() << '\n';
    return backend_error;
  } catch (const std::runtime_error &error) {
    std::cerr << error.what() << '\n';
    return default_error;
  }
}

} // namespace detail
} // namespace syclcompat

/// Runs a statement. What it throws is printed, and becomes an `error_code`.
#define SYCLCOMPAT_CHECK_ERROR(...) ::syclcompat::detail::error_code_of([&] { __VA_ARGS__; })
