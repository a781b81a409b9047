// sycl_khr_group_interface: groups and their members, with short names for their queries.
#pragma once

#include <sycl/nd_item.hpp>

#define SYCL_KHR_GROUP_INTERFACE 1

namespace sycl::detail {

/// Holds nothing: it stands for the group of the work-item that uses it.
template <class Legacy> class khr_group {
public:
  using id_type = typename Legacy::id_type;
  using linear_id_type = typename Legacy::linear_id_type;
  using range_type = typename Legacy::range_type;
  using size_type = linear_id_type;
  static constexpr int dimensions = Legacy::dimensions;
  static constexpr memory_scope fence_scope = Legacy::fence_scope;

  operator Legacy() const noexcept { return legacy(); }

  id_type id() const noexcept { return legacy().get_group_id(); }
  linear_id_type linear_id() const noexcept { return legacy().get_group_linear_id(); }
  range_type range() const noexcept { return legacy().get_group_range(); }
  size_type size() const noexcept { return legacy().get_local_linear_range(); }

  static Legacy legacy() noexcept { return Legacy(private_tag()); }
};

} // namespace sycl::detail

namespace sycl::khr {

template <int Dimensions = 1> class work_group : public detail::khr_group<group<Dimensions>> {
public:
  work_group(group<Dimensions>) noexcept {}
};

class sub_group : public detail::khr_group<sycl::sub_group> {
public:
  sub_group(sycl::sub_group) noexcept {}
  size_type max_size() const noexcept { return __sheaf_sub_group_max_size(); }
};

template <class ParentGroup> class member_item {
public:
  using id_type = typename ParentGroup::id_type;
  using linear_id_type = typename ParentGroup::linear_id_type;
  using range_type = typename ParentGroup::range_type;
  using size_type = typename ParentGroup::size_type;
  static constexpr int dimensions = ParentGroup::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  constexpr explicit member_item(detail::private_tag) noexcept {}

  id_type id() const noexcept { return ParentGroup::legacy().get_local_id(); }
  linear_id_type linear_id() const noexcept { return ParentGroup::legacy().get_local_linear_id(); }
  range_type range() const noexcept { return ParentGroup::legacy().get_local_range(); }
  constexpr size_type size() const noexcept { return 1; }
};

template <class ParentGroup, class = decltype(ParentGroup::legacy())>
member_item<ParentGroup> get_member_item(ParentGroup) noexcept {
  return member_item<ParentGroup>(detail::private_tag());
}

template <class Group> bool leader_of(Group g) { return khr::get_member_item(g).linear_id() == 0; }

} // namespace sycl::khr
