// sycl_ext_oneapi_work_group_scratch_memory: local memory whose size the launch gives, and that a
// kernel finds without an accessor.
#pragma once

#include <sycl/exception.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl::ext::oneapi::experimental {

struct work_group_scratch_size
    : sycl::detail::run_time_property<work_group_scratch_size,
                                      sycl::detail::property_key_id::work_group_scratch_size> {
  constexpr work_group_scratch_size(std::size_t bytes) : size(bytes) {}

  template <class Extent> void sheaf_prepare(handler &group, const Extent &) const {
    if (sycl::detail::reserve_local_memory(group, size, 1) != 0)
      sycl::detail::throw_error(errc::invalid,
                                "a kernel cannot have both scratch memory and local accessors");
  }

  std::size_t size;
};
using work_group_scratch_size_key = work_group_scratch_size;

inline void *get_work_group_scratch_memory() { return __sheaf_local_memory(); }

} // namespace sycl::ext::oneapi::experimental
