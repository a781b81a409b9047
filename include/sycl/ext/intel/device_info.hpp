// Queries from sycl_ext_intel_device_info. Each has an aspect, and throws
// `errc::feature_not_supported` on a device that lacks it.
#pragma once

#include <sycl/detail/library.hpp>

#include <array>
#include <cstdint>
#include <string>

namespace sycl::ext::intel::info::device {

struct SHEAF_EXPORT uuid {
  using return_type = std::array<unsigned char, 16>;
};
/// The model's number on the PCI bus, among its vendor's.
struct SHEAF_EXPORT device_id {
  using return_type = std::uint32_t;
};
/// "domain:bus:device.function" in hexadecimal, as in "0000:3a:00.0".
struct SHEAF_EXPORT pci_address {
  using return_type = std::string;
};
/// In bytes.
struct SHEAF_EXPORT free_memory {
  using return_type = std::uint64_t;
};
/// In MHz.
struct SHEAF_EXPORT memory_clock_rate {
  using return_type = std::uint32_t;
};
/// In bits.
struct SHEAF_EXPORT memory_bus_width {
  using return_type = std::uint32_t;
};
// How an Intel GPU is built. Not every slice or sub-slice need be full.
struct SHEAF_EXPORT gpu_eu_count {
  using return_type = std::uint32_t;
};
struct SHEAF_EXPORT gpu_eu_simd_width {
  using return_type = std::uint32_t;
};
struct SHEAF_EXPORT gpu_slices {
  using return_type = std::uint32_t;
};
struct SHEAF_EXPORT gpu_subslices_per_slice {
  using return_type = std::uint32_t;
};
struct SHEAF_EXPORT gpu_eu_count_per_subslice {
  using return_type = std::uint32_t;
};
struct SHEAF_EXPORT gpu_hw_threads_per_eu {
  using return_type = std::uint32_t;
};
/// Always 1, and needs no aspect.
struct SHEAF_EXPORT max_compute_queue_indices {
  using return_type = std::int32_t;
};

} // namespace sycl::ext::intel::info::device
