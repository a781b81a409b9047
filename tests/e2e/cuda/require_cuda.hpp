#pragma once

#include "check.hpp"

namespace test {

inline constexpr auto cuda = sycl::backend::ext_oneapi_cuda;

/// Ends the test as unsupported unless it is being run on an NVIDIA GPU.
inline sycl::device cuda_device() {
  const sycl::device device;
  if (device.get_backend() != cuda) std::_Exit(77);
  return device;
}

} // namespace test
