#pragma once

#include <sycl/group.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {
namespace ext::oneapi::experimental {
template <int Dimensions> class root_group;
} // namespace ext::oneapi::experimental

/// Holds nothing: it always stands for the work-item that uses it.
template <int Dimensions = 1> class nd_item : public detail::group_memory_operations {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;
  constexpr explicit nd_item(detail::private_tag) noexcept {}

  id<Dimensions> get_global_id() const noexcept { return detail::global_id<Dimensions>(); }
  std::size_t get_global_id(int dimension) const noexcept { return get_global_id()[dimension]; }
  std::size_t get_global_linear_id() const noexcept {
    return detail::linear_index(get_global_id() - get_offset(), get_global_range());
  }
  id<Dimensions> get_local_id() const noexcept { return detail::local_id<Dimensions>(); }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }
  std::size_t get_local_linear_id() const noexcept { return __sheaf_local_linear_id(); }

  group<Dimensions> get_group() const noexcept { return group<Dimensions>(detail::private_tag()); }
  sub_group get_sub_group() const noexcept { return sub_group(detail::private_tag()); }
  ext::oneapi::experimental::root_group<Dimensions> ext_oneapi_get_root_group() const noexcept {
    return ext::oneapi::experimental::root_group<Dimensions>(detail::private_tag());
  }
  std::size_t get_group(int dimension) const noexcept {
    return detail::group_id<Dimensions>()[dimension];
  }
  std::size_t get_group_linear_id() const noexcept {
    return detail::linear_index(detail::group_id<Dimensions>(), get_group_range());
  }

  range<Dimensions> get_group_range() const noexcept { return detail::group_count<Dimensions>(); }
  std::size_t get_group_range(int dimension) const noexcept { return get_group_range()[dimension]; }
  range<Dimensions> get_global_range() const noexcept { return detail::global_size<Dimensions>(); }
  std::size_t get_global_range(int dimension) const noexcept {
    return get_global_range()[dimension];
  }
  range<Dimensions> get_local_range() const noexcept { return detail::local_size<Dimensions>(); }
  std::size_t get_local_range(int dimension) const noexcept { return get_local_range()[dimension]; }
  id<Dimensions> get_offset() const noexcept { return detail::global_offset<Dimensions>(); }
  nd_range<Dimensions> get_nd_range() const noexcept {
    return {get_global_range(), get_local_range(), get_offset()};
  }

  /// SYCL 1.2.1's spelling of `group_barrier`. It orders every address space.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __sheaf_group_barrier(sheaf::abi::memory_scope::work_group);
  }

  friend bool operator==(const nd_item &, const nd_item &) noexcept { return true; }
  friend bool operator!=(const nd_item &, const nd_item &) noexcept { return false; }
};

} // namespace sycl
