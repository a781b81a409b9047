// sycl_ext_oneapi_root_group: all of a launch's work-items as one group, with a barrier.
#pragma once

#include <sycl/detail/library.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/nd_item.hpp>

#define SYCL_EXT_ONEAPI_ROOT_GROUP 1

namespace sycl::detail {

/// The group's kernel will have all its work-groups running at once, or be refused.
SHEAF_EXPORT void require_root_sync(handler &group);

/// One work-item of each of the `groups` calls this. The barrier's word counts the arrivals, and
/// then, with `open` set, those that have yet to leave. So it ends as zero, as launch scratch must.
inline void meet_other_groups(std::uint32_t groups) {
  constexpr std::uint32_t open = 1U << 31;
  constexpr memory_scope scope = memory_scope::device;
  // Reductions use the first word.
  auto *const word = static_cast<std::uint32_t *>(__sheaf_launch_scratch()) + 1;
  const auto add = [&](std::uint32_t amount) {
    return update_on_device<atomic_op::add>(word, amount, memory_order::acq_rel, scope);
  };
  const auto is_open = [&] {
    return (load_atomically(word, memory_order::acquire, scope) & open) != 0;
  };

  while (is_open()) {
  }
  if (add(1) + 1 == groups) add(open);
  while (!is_open()) {
  }
  if (add(-1U) == (open | 1)) add(open);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

struct use_root_sync_key
    : sycl::detail::property_key<sycl::detail::property_key_id::use_root_sync> {
  using value_t = property_value<use_root_sync_key>;
};
template <> struct property_value<use_root_sync_key> {
  using key_t = use_root_sync_key;
  template <class Extent> void sheaf_prepare(handler &group, const Extent &) const {
    sycl::detail::require_root_sync(group);
  }
};
inline constexpr use_root_sync_key::value_t use_root_sync{};

template <int Dimensions> class root_group {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  constexpr explicit root_group(sycl::detail::private_tag tag) noexcept : m_item(tag) {}

  id_type get_group_id() const noexcept { return {}; }
  id_type get_local_id() const noexcept { return m_item.get_global_id(); }
  range_type get_group_range() const noexcept { return get_local_range() * 0 + 1; }
  range_type get_local_range() const noexcept { return m_item.get_global_range(); }
  range_type get_max_local_range() const noexcept { return get_local_range(); }

  std::size_t get_group_linear_id() const noexcept { return 0; }
  std::size_t get_local_linear_id() const noexcept { return m_item.get_global_linear_id(); }
  std::size_t get_group_linear_range() const noexcept { return 1; }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

private:
  nd_item<Dimensions> m_item;
};

namespace this_work_item {
template <int Dimensions> root_group<Dimensions> get_root_group() {
  return root_group<Dimensions>(sycl::detail::private_tag());
}
} // namespace this_work_item

// The earlier name.
namespace this_kernel {
using this_work_item::get_root_group;
} // namespace this_kernel

} // namespace sycl::ext::oneapi::experimental

namespace sycl {

/// Only in a kernel that has the property `use_root_sync`.
template <int Dimensions>
void group_barrier(ext::oneapi::experimental::root_group<Dimensions>,
                   memory_scope fence = memory_scope::device) {
  const group<Dimensions> own{detail::private_tag()};
  if (fence < memory_scope::device) fence = memory_scope::device;
  sycl::group_barrier(own, fence);
  const auto groups = static_cast<std::uint32_t>(own.get_group_linear_range());
  if (own.leader() && groups != 1) detail::meet_other_groups(groups);
  sycl::group_barrier(own, fence);
}

} // namespace sycl
