#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/geometry.hpp>
#include <sycl/memory_enums.hpp>

namespace sycl {

/// Holds nothing: a kernel pays for sub-groups only once it calls a member.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;
  constexpr explicit sub_group(detail::private_tag) noexcept {}

  id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_max_local_range() const noexcept { return __sheaf_sub_group_max_size(); }

  std::uint32_t get_group_linear_id() const noexcept { return __sheaf_sub_group_id(); }
  std::uint32_t get_local_linear_id() const noexcept { return __sheaf_sub_group_local_id(); }
  std::uint32_t get_group_linear_range() const noexcept {
    const std::uint32_t full = __sheaf_sub_group_max_size();
    return (detail::work_group_size() + full - 1) / full;
  }
  std::uint32_t get_local_linear_range() const noexcept {
    const std::uint32_t full = __sheaf_sub_group_max_size();
    const std::uint32_t left = detail::work_group_size() - get_group_linear_id() * full;
    return left < full ? left : full;
  }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  /// DPC++'s older spelling of `group_barrier`.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __sheaf_sub_group_barrier(detail::to_abi(fence_scope));
  }

  friend bool operator==(const sub_group &, const sub_group &) noexcept { return true; }
  friend bool operator!=(const sub_group &, const sub_group &) noexcept { return false; }
};

} // namespace sycl
