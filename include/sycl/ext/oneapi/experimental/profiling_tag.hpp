// sycl_ext_oneapi_profiling_tag: a time from a queue that does not profile its other commands.
#pragma once

#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_PROFILING_TAG 1

namespace sycl::ext::oneapi::experimental {

/// Submits a barrier whose event answers `get_profiling_info`.
SHEAF_EXPORT event submit_profiling_tag(const queue &target);

} // namespace sycl::ext::oneapi::experimental
