// sycl_ext_intel_event_mode: a hint for `submit_with_event`, which no back end acts on.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>

#define SYCL_EXT_INTEL_EVENT_MODE 1

namespace sycl::ext::oneapi::experimental {

enum class event_mode_enum { none, low_power };
SHEAF_VALUE_PROPERTY(event_mode, event_mode_enum)

} // namespace sycl::ext::oneapi::experimental
