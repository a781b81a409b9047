// The copies and fences that `group` and `nd_item` both offer.
#pragma once

#include <sheaf/abi/hierarchy.hpp>
#include <sycl/detail/geometry.hpp>
#include <sycl/memory_enums.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

/// Each work-item has copied its share by the time it holds the event, so waiting is a barrier.
class device_event {
public:
  constexpr explicit device_event(detail::private_tag) noexcept {}
  void wait() noexcept { __sheaf_group_barrier(sheaf::abi::memory_scope::work_group); }
};

namespace detail {

class group_memory_operations {
public:
  template <class To, class From, access::decorated ToForm, access::decorated FromForm>
  device_event async_work_group_copy(local_ptr<To, ToForm> to, global_ptr<From, FromForm> from,
                                     std::size_t count,
                                     std::size_t from_stride = 1) const noexcept {
    return copy<To>(to.get_raw(), 1, from.get_raw(), from_stride, count);
  }
  template <class To, class From, access::decorated ToForm, access::decorated FromForm>
  device_event async_work_group_copy(global_ptr<To, ToForm> to, local_ptr<From, FromForm> from,
                                     std::size_t count, std::size_t to_stride = 1) const noexcept {
    return copy<To>(to.get_raw(), to_stride, from.get_raw(), 1, count);
  }

  template <class... Events> void wait_for(Events...) const noexcept {
    static_assert((std::is_same_v<Events, device_event> && ...), "wait_for takes device_events");
    device_event(private_tag()).wait();
  }

  /// As in OpenCL 1.2, this orders accesses within the work-group, in every address space.
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __sheaf_fence(sheaf::abi::memory_order::acq_rel, sheaf::abi::memory_scope::work_group);
  }

private:
  template <class T>
  static device_event copy(T *to, std::size_t to_stride, const T *from, std::size_t from_stride,
                           std::size_t count) noexcept {
    // A hierarchical kernel calls this once for the group.
    __sheaf_share(to);
    __sheaf_share(from);
    __sheaf_begin_work_items();
    for (std::size_t base = 0; base < count; base += work_group_size()) {
      const std::size_t i = base + __sheaf_local_linear_id();
      if (i < count) to[i * to_stride] = from[i * from_stride];
    }
    __sheaf_end_work_items();
    return device_event(private_tag());
  }
};

} // namespace detail
} // namespace sycl
