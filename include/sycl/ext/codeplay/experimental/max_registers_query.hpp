// sycl_ext_codeplay_max_registers_per_work_group_query.
#pragma once

#include <sycl/detail/library.hpp>

#include <cstdint>

#define SYCL_EXT_CODEPLAY_MAX_REGISTERS_PER_WORK_GROUP_QUERY 1

namespace sycl::ext::codeplay::experimental::info::device {

/// Throws errc::invalid unless the device is an NVIDIA GPU.
struct SHEAF_EXPORT max_registers_per_work_group {
  using return_type = std::uint32_t;
};

} // namespace sycl::ext::codeplay::experimental::info::device
