// sycl_ext_oneapi_group_load_store: a group moves a block between memory and its work-items.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/span.hpp>

#define SYCL_EXT_ONEAPI_GROUP_LOAD_STORE 1

namespace sycl::ext::oneapi::experimental {

enum class data_placement_enum { blocked, striped };
SHEAF_PROPERTY(data_placement, data_placement_enum)
inline constexpr data_placement_key::value_t<data_placement_enum::blocked> data_placement_blocked{};
inline constexpr data_placement_key::value_t<data_placement_enum::striped> data_placement_striped{};

// Promises, which change nothing here.
SHEAF_FLAG_PROPERTY(contiguous_memory)
SHEAF_FLAG_PROPERTY(full_group)
SHEAF_PROPERTY(alignment, int)

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// Calls `move(i, position)` for each of this work-item's elements. The barriers let a group read
/// what it has just stored in another placement.
template <std::size_t Count, class Properties, class Group, class Move>
void move_block(Group g, Move move) {
  static_assert(Count != dynamic_extent, "the span must have a fixed extent");
  using key = ext::oneapi::experimental::data_placement_key;
  std::size_t item_step = Count, element_step = 1;
  if constexpr (Properties::template has_property<key>())
    if (Properties::template get_property<key>() ==
        ext::oneapi::experimental::data_placement_striped) {
      item_step = 1;
      element_step = g.get_local_linear_range();
    }
  sycl::group_barrier(g);
  for_each_index<Count>(
      [&](int i) { move(i, g.get_local_linear_id() * item_step + i * element_step); });
  sycl::group_barrier(g);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Group, class In, class T, std::size_t N, class Properties = empty_properties_t>
sycl::detail::if_group<Group, void> group_load(Group g, In from, span<T, N> to, Properties = {}) {
  sycl::detail::move_block<N, Properties>(g, [&](int i, std::size_t at) { to[i] = from[at]; });
}
template <class Group, class In, class T, int N, class Properties = empty_properties_t>
sycl::detail::if_group<Group, void> group_load(Group g, In from, vec<T, N> &to, Properties = {}) {
  sycl::detail::move_block<N, Properties>(g, [&](int i, std::size_t at) { to[i] = from[at]; });
}
template <class Group, class In, class T, class Properties = empty_properties_t>
sycl::detail::if_group<Group, void> group_load(Group g, In from, T &to, Properties = {}) {
  sycl::detail::move_block<1, Properties>(g, [&](int, std::size_t at) { to = from[at]; });
}

template <class Group, class T, std::size_t N, class Out, class Properties = empty_properties_t>
sycl::detail::if_group<Group, void> group_store(Group g, span<T, N> from, Out to, Properties = {}) {
  sycl::detail::move_block<N, Properties>(g, [&](int i, std::size_t at) { to[at] = from[i]; });
}
template <class Group, class T, int N, class Out, class Properties = empty_properties_t>
sycl::detail::if_group<Group, void> group_store(Group g, const vec<T, N> &from, Out to,
                                                Properties = {}) {
  sycl::detail::move_block<N, Properties>(g, [&](int i, std::size_t at) { to[at] = from[i]; });
}
template <class Group, class T, class Out, class Properties = empty_properties_t>
sycl::detail::if_group<Group, void> group_store(Group g, const T &from, Out to, Properties = {}) {
  sycl::detail::move_block<1, Properties>(g, [&](int, std::size_t at) { to[at] = from; });
}

} // namespace sycl::ext::oneapi::experimental
