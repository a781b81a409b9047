// The SPIR-V instructions that code for DPC++ calls by name in a device pass, on every device.
//
// <sycl/sycl.hpp> includes this file. A precompiled header was made for the host's pass, so a
// device pass also includes this file after any such header, which may or may not hold SYCL.
#if defined(SYCL_FEATURE_SET_FULL) && !defined(SHEAF_SPIRV_BUILTINS)
#define SHEAF_SPIRV_BUILTINS
#pragma clang system_header

#include <sheaf/device_pass/spirv_atomics.hpp>
#include <sheaf/device_pass/spirv_groups.hpp>
#include <sheaf/device_pass/spirv_queries.hpp>

template <class... Arguments> int __spirv_ocl_printf(const char *format, Arguments... arguments) {
  return sycl::ext::oneapi::experimental::printf(format, arguments...);
}

#endif
