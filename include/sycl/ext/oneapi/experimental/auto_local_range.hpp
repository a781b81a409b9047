// sycl_ext_oneapi_auto_local_range: an nd_range whose work-group size the runtime chooses.
#pragma once

#include <sycl/detail/geometry.hpp>

#define SYCL_EXT_ONEAPI_AUTO_LOCAL_RANGE 1

namespace sycl::ext::oneapi::experimental {

template <int Dimensions> range<Dimensions> auto_range() {
  range<Dimensions> sizes;
  for (int d = 0; d < Dimensions; ++d) sizes[d] = sycl::detail::automatic_group_size;
  return sizes;
}

} // namespace sycl::ext::oneapi::experimental
