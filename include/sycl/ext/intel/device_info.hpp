// From sycl_ext_intel_device_info, the queries that make sense beyond Intel's GPUs. Each has an
// aspect, and throws `errc::feature_not_supported` on a device that lacks it.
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
/// Always 1, and needs no aspect.
struct SHEAF_EXPORT max_compute_queue_indices {
  using return_type = std::int32_t;
};

} // namespace sycl::ext::intel::info::device
