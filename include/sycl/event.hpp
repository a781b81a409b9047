#pragma once

#include <sycl/device.hpp>

#include <memory>
#include <utility>

namespace sycl {
namespace detail {
struct event_access;
} // namespace detail

class SHEAF_EXPORT event : public detail::compared_by_impl<event> {
public:
  /// An event that is complete from the start.
  event();
  event(const event &other) noexcept;
  event(event &&other) noexcept
      : m_impl(std::exchange(other.m_impl, nullptr)), m_wait_list(std::move(other.m_wait_list)) {}
  event &operator=(event other) noexcept {
    std::swap(m_impl, other.m_impl);
    m_wait_list.swap(other.m_wait_list);
    return *this;
  }
  ~event() {
    if (m_impl) release();
  }

  backend get_backend() const noexcept;
  /// Leaves out dependencies that are complete.
  std::vector<event> get_wait_list() const;

  void wait() const;
  /// Also delivers the errors of the queues that this event's queue has waited for.
  void wait_and_throw() const;
  static void wait(const std::vector<event> &events);
  static void wait_and_throw(const std::vector<event> &events);

  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return detail::backend_info(get_device(), Param());
  }
  template <class Param> typename Param::return_type get_profiling_info() const;

private:
  friend detail::impl_access;
  friend detail::event_access;
  /// Takes over a count that the command already holds for this event.
  event(sheaf::core::command *impl, std::shared_ptr<const void> wait_list) noexcept
      : m_impl(impl), m_wait_list(std::move(wait_list)) {}

  void release() noexcept;
  device get_device() const;

  /// Null only after a move.
  sheaf::core::command *m_impl;
  /// Kept here and not in the command, or each command would keep all before it alive.
  std::shared_ptr<const void> m_wait_list;
};

} // namespace sycl

template <> struct std::hash<sycl::event> : sycl::detail::handle_hash<sycl::event> {};
