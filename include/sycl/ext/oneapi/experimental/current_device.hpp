// sycl_ext_oneapi_current_device: a device that each thread remembers. Nothing else reads it.
#pragma once

#include <sycl/device.hpp>

#define SYCL_EXT_ONEAPI_CURRENT_DEVICE 1

namespace sycl::ext::oneapi::experimental::this_thread {

/// The default device, until the thread sets another.
SHEAF_EXPORT device get_current_device();
SHEAF_EXPORT void set_current_device(device chosen);

} // namespace sycl::ext::oneapi::experimental::this_thread
