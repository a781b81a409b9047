// The running work-item's place in its launch, in SYCL's order of dimensions.
//
// Builtins need constant axes, so each query fetches every dimension. The unused ones fold away.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/id.hpp>

namespace sycl::detail {

#define SHEAF_GEOMETRY_QUERY(Type, name)                                                           \
  template <int Dimensions> Type<Dimensions> name() noexcept {                                     \
    if constexpr (Dimensions == 1)                                                                 \
      return {__sheaf_##name(0)};                                                                  \
    else if constexpr (Dimensions == 2)                                                            \
      return {__sheaf_##name(1), __sheaf_##name(0)};                                               \
    else                                                                                           \
      return {__sheaf_##name(2), __sheaf_##name(1), __sheaf_##name(0)};                            \
  }
SHEAF_GEOMETRY_QUERY(id, global_id)
SHEAF_GEOMETRY_QUERY(range, global_size)
SHEAF_GEOMETRY_QUERY(id, global_offset)
SHEAF_GEOMETRY_QUERY(id, local_id)
SHEAF_GEOMETRY_QUERY(range, local_size)
SHEAF_GEOMETRY_QUERY(id, group_id)
SHEAF_GEOMETRY_QUERY(range, group_count)
#undef SHEAF_GEOMETRY_QUERY

/// Work-items in this work-group, for callers that do not know its dimensions.
inline std::uint32_t work_group_size() noexcept {
  return static_cast<std::uint32_t>(__sheaf_local_size(0) * __sheaf_local_size(1) *
                                    __sheaf_local_size(2));
}

/// Stands in every dimension of a work-group size that the runtime is to choose.
inline constexpr std::size_t automatic_group_size = ~std::size_t{0};

} // namespace sycl::detail
