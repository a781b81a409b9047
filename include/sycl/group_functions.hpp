// Barriers, and the functions that move values between the work-items of a group.
#pragma once

#include <sycl/detail/sub_group_part.hpp>
#include <sycl/detail/work_group_collectives.hpp>
#include <sycl/group.hpp>

namespace sycl {

template <class T> struct is_group : std::false_type {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

namespace detail {

template <class Group>
inline constexpr bool is_sub_group_v = std::is_same_v<std::decay_t<Group>, sub_group>;
template <class Group, class Result>
using if_group = std::enable_if_t<is_group_v<std::decay_t<Group>>, Result>;
template <class Group, class Result>
using if_sub_group = std::enable_if_t<is_sub_group_v<Group>, Result>;

} // namespace detail

template <class Group>
detail::if_group<Group, void> group_barrier([[maybe_unused]] Group g,
                                            memory_scope fence = Group::fence_scope) {
  if constexpr (detail::is_sub_group_v<Group>)
    __sheaf_sub_group_barrier(detail::to_abi(fence));
  else if constexpr (detail::is_sub_group_part_v<Group>)
    barrier_in(g, fence);
  else
    __sheaf_group_barrier(detail::to_abi(fence));
}

template <class Group, class T>
detail::if_group<Group, T> group_broadcast([[maybe_unused]] Group g, T x,
                                           typename Group::linear_id_type source = 0) {
  if constexpr (detail::is_sub_group_v<Group>)
    return detail::shuffle(x, source);
  else if constexpr (detail::is_sub_group_part_v<Group>)
    return shuffle_in(g, x, source);
  else
    return detail::work_group_broadcast(x, g.get_local_linear_id() == source);
}

template <class Group, class T>
detail::if_group<Group, T> group_broadcast(Group g, T x, typename Group::id_type source) {
  return sycl::group_broadcast(g, x, detail::linear_index(source, g.get_local_range()));
}

template <class Group, class T>
detail::if_sub_group<Group, T> select_from_group(Group, T x, typename Group::id_type source) {
  return detail::shuffle(x, static_cast<std::uint32_t>(source[0]));
}

template <class Group, class T>
detail::if_sub_group<Group, T> shift_group_left(Group, T x,
                                                typename Group::linear_id_type delta = 1) {
  return detail::shift_left(x, delta);
}

template <class Group, class T>
detail::if_sub_group<Group, T> shift_group_right(Group, T x,
                                                 typename Group::linear_id_type delta = 1) {
  return detail::shift_right(x, delta);
}

template <class Group, class T>
detail::if_sub_group<Group, T> permute_group_by_xor(Group g, T x,
                                                    typename Group::linear_id_type mask) {
  return detail::shuffle(x, g.get_local_linear_id() ^ mask);
}

} // namespace sycl
