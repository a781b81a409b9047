// sycl_ext_intel_grf_size: a kernel's wish for an Intel GPU's registers, which no back end passes
// on.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>

namespace sycl::ext::intel::experimental {

using oneapi::experimental::property_value;
SHEAF_PROPERTY(grf_size, unsigned)
SHEAF_FLAG_PROPERTY(grf_size_automatic)

} // namespace sycl::ext::intel::experimental
