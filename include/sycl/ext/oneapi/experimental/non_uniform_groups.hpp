// sycl_ext_oneapi_non_uniform_groups: parts of a sub-group, under their present and earlier names.
#pragma once

#include <sycl/detail/sub_group_part.hpp>
#include <sycl/functional.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/nd_item.hpp>

#define SYCL_EXT_ONEAPI_NON_UNIFORM_GROUPS 1
#define SYCL_EXT_ONEAPI_TANGLE 1

namespace sycl {
namespace ext::oneapi::experimental {

template <class ParentGroup> struct fragment : sycl::detail::sub_group_part<0> {
  using sycl::detail::sub_group_part<0>::sub_group_part;
};

template <std::size_t ChunkSize, class ParentGroup>
struct chunk : sycl::detail::sub_group_part<ChunkSize> {
  static_assert(ChunkSize != 0 && ChunkSize <= sycl::detail::widest_sub_group &&
                    (ChunkSize & (ChunkSize - 1)) == 0,
                "a chunk's size must be a power of two, up to the sub-group's");
  using sycl::detail::sub_group_part<ChunkSize>::sub_group_part;

  operator fragment<ParentGroup>() const {
    return {sycl::detail::private_tag(), this->m_members, this->m_index, this->m_siblings};
  }
};

template <class ParentGroup> struct tangle : sycl::detail::sub_group_part<0> {
  using sycl::detail::sub_group_part<0>::sub_group_part;

  operator fragment<ParentGroup>() const {
    return {sycl::detail::private_tag(), m_members, m_index, m_siblings};
  }
};

template <class ParentGroup> tangle<ParentGroup> entangle(ParentGroup) {
  static_assert(sycl::detail::is_sub_group_v<ParentGroup>, "only a sub-group has tangles");
  return {sycl::detail::private_tag(), __sheaf_tangle(), 0, 1};
}

template <class ParentGroup> fragment<ParentGroup> binary_partition(ParentGroup parent, bool side) {
  const auto members_that = [&](bool vote) -> std::uint32_t {
    if constexpr (sycl::detail::is_sub_group_v<ParentGroup>)
      return __sheaf_ballot(vote);
    else
      return reduce_in(parent, std::uint32_t{vote} << __sheaf_sub_group_local_id(), bit_or<>());
  };
  const std::uint32_t ayes = members_that(side), noes = members_that(!side);
  return {sycl::detail::private_tag(), side ? ayes : noes, side, 2};
}

template <std::size_t ChunkSize, class ParentGroup>
chunk<ChunkSize, ParentGroup> chunked_partition(ParentGroup parent) {
  static_assert(!std::is_base_of_v<sycl::detail::sub_group_part<0>, ParentGroup> &&
                    ParentGroup::fence_scope == memory_scope::sub_group,
                "only a sub-group or a chunk can be cut into chunks");
  constexpr std::uint32_t size = ChunkSize;
  const std::uint32_t first = __sheaf_sub_group_local_id() / size * size;
  return {sycl::detail::private_tag(), ~0U >> (32 - size) << first,
          parent.get_local_linear_id() / size, parent.get_local_linear_range() / size};
}

struct opportunistic_group : fragment<sycl::sub_group> {
  using fragment::fragment;
};
namespace this_kernel {
template <class Group = opportunistic_group> Group get_opportunistic_group() {
  return {sycl::detail::private_tag(), __sheaf_active_lanes(), 0, 1};
}
} // namespace this_kernel
namespace this_work_item {
using this_kernel::get_opportunistic_group;
} // namespace this_work_item

template <class ParentGroup> using ballot_group = fragment<ParentGroup>;
template <std::size_t Size, class ParentGroup> using fixed_size_group = chunk<Size, ParentGroup>;
template <class ParentGroup> using tangle_group = tangle<ParentGroup>;
template <class Group> tangle_group<Group> get_tangle_group(Group parent) {
  return experimental::entangle(parent);
}
template <class Group> ballot_group<Group> get_ballot_group(Group parent, bool side) {
  return experimental::binary_partition(parent, side);
}
template <std::size_t Size, class Group>
fixed_size_group<Size, Group> get_fixed_size_group(Group parent) {
  return experimental::chunked_partition<Size>(parent);
}

template <class T>
struct is_user_constructed_group : std::bool_constant<sycl::detail::is_sub_group_part_v<T>> {};
template <class T>
inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;
template <class T>
struct is_fixed_topology_group
    : std::bool_constant<is_group_v<T> && !is_user_constructed_group_v<T>> {};
template <int Dimensions>
struct is_fixed_topology_group<root_group<Dimensions>> : std::true_type {};
template <class T>
inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

} // namespace ext::oneapi::experimental

template <class Parent>
struct is_group<ext::oneapi::experimental::fragment<Parent>> : std::true_type {};
template <> struct is_group<ext::oneapi::experimental::opportunistic_group> : std::true_type {};
template <class Parent>
struct is_group<ext::oneapi::experimental::tangle<Parent>> : std::true_type {};
template <std::size_t Size, class Parent>
struct is_group<ext::oneapi::experimental::chunk<Size, Parent>> : std::true_type {};

template <std::uint32_t Run, class T>
T select_from_group(const detail::sub_group_part<Run> &g, T x, id<1> source) {
  return shuffle_in(g, x, source[0]);
}
template <std::uint32_t Run, class T>
T shift_group_left(const detail::sub_group_part<Run> &g, T x, std::uint32_t delta = 1) {
  return shuffle_in(g, x, g.get_local_linear_id() + delta);
}
template <std::uint32_t Run, class T>
T shift_group_right(const detail::sub_group_part<Run> &g, T x, std::uint32_t delta = 1) {
  return shuffle_in(g, x, g.get_local_linear_id() - delta);
}
template <std::uint32_t Run, class T>
T permute_group_by_xor(const detail::sub_group_part<Run> &g, T x, std::uint32_t mask) {
  return shuffle_in(g, x, g.get_local_linear_id() ^ mask);
}

} // namespace sycl
