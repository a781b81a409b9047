// sycl_ext_oneapi_clock: a counter that kernels can time themselves with.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/aspects.hpp>

#include <cstdint>

// Only `sheaf++ -fsycl` knows the attribute and the builtins, and only it compiles kernels.
#ifdef __SYCL_SINGLE_SOURCE__

#define SYCL_EXT_ONEAPI_CLOCK 1

namespace sycl::ext::oneapi::experimental {

enum class clock_scope : int { device = 1, work_group, sub_group };

/// Work-items within the scope read one counter. It counts cycles, except that a GPU's `device`
/// clock counts nanoseconds.
template <clock_scope Scope = clock_scope::sub_group>
[[sycl::device_has(Scope == clock_scope::device ? aspect::ext_oneapi_clock_device
                   : Scope == clock_scope::work_group
                       ? aspect::ext_oneapi_clock_work_group
                       : aspect::ext_oneapi_clock_sub_group)]] std::uint64_t
clock() {
#if __has_builtin(__builtin_readsteadycounter)
  // Each of a GPU's multiprocessors counts its own cycles.
  if (Scope == clock_scope::device && !__sheaf_items_run_in_order())
    return __builtin_readsteadycounter();
#endif
  return __builtin_readcyclecounter();
}

} // namespace sycl::ext::oneapi::experimental

#endif
