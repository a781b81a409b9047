// sycl_ext_oneapi_composite_device. No device of Sheaf's is a composite or a component.
#pragma once

#include <sycl/device.hpp>

#define SYCL_EXT_ONEAPI_COMPOSITE_DEVICE 1

namespace sycl::ext::oneapi::experimental {

inline std::vector<device> get_composite_devices() { return {}; }

namespace info::device {
struct SHEAF_EXPORT component_devices {
  using return_type = std::vector<sycl::device>;
};
/// Throws errc::invalid, as for any device that is no component.
struct SHEAF_EXPORT composite_device {
  using return_type = sycl::device;
};
} // namespace info::device

} // namespace sycl::ext::oneapi::experimental
