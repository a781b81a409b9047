// The running work-item's place by axis, in a launch of any number of dimensions.
#pragma once

#include <sycl/ext/oneapi/free_function_queries.hpp>

namespace syclcompat {

using sycl::ext::oneapi::this_work_item::get_nd_item;

inline void wg_barrier() { get_nd_item<3>().barrier(); }

#define SHEAF_AXES(name, builtin)                                                                  \
  namespace name {                                                                                 \
  inline std::size_t x() { return builtin(0); }                                                    \
  inline std::size_t y() { return builtin(1); }                                                    \
  inline std::size_t z() { return builtin(2); }                                                    \
  }
SHEAF_AXES(local_id, __sheaf_local_id)
SHEAF_AXES(local_range, __sheaf_local_size)
SHEAF_AXES(work_group_id, __sheaf_group_id)
SHEAF_AXES(work_group_range, __sheaf_group_count)
SHEAF_AXES(global_id, __sheaf_global_id)
SHEAF_AXES(global_range, __sheaf_global_size)
#undef SHEAF_AXES

} // namespace syclcompat
