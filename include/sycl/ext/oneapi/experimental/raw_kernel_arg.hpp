// sycl_ext_oneapi_raw_kernel_arg: a native kernel's argument, as bytes.
#pragma once

#include <sycl/handler.hpp>

#define SYCL_EXT_ONEAPI_RAW_KERNEL_ARG 1

namespace sycl::ext::oneapi::experimental {

class raw_kernel_arg {
public:
  /// The bytes are copied when the argument is set.
  raw_kernel_arg(const void *bytes, std::size_t count) : m_bytes(bytes), m_count(count) {}

private:
  friend handler;

  const void *m_bytes;
  std::size_t m_count;
};

} // namespace sycl::ext::oneapi::experimental
