// What the handles of platforms, devices, contexts, queues and events point to.
#pragma once

#include "runtime/api/errors.hpp"
#include "runtime/core/queue.hpp"

#include <sycl/queue.hpp>

namespace sycl::detail {

namespace core = sheaf::core;

/// Never destroyed, like its devices.
class platform_impl {
public:
  backend id;
  sheaf::backend::platform facts;
  /// Those that the selector admits.
  std::vector<device> devices;
  std::shared_ptr<context_impl> default_context;
};

class device_impl : public core::device {
public:
  device_impl(sheaf::backend::device &driver, platform_impl &owner, std::size_t index)
      : core::device(driver, owner.facts), owner(owner), index(index) {}

  info::device_type type() const;
  bool has(aspect wanted) const;

  platform_impl &owner;
  /// Among its back end's devices.
  const std::size_t index;
};

class context_impl {
public:
  context_impl(std::vector<device> devices, async_handler on_error, property_list properties);

  /// Throws errc::invalid, with `what` in front, unless the device is one of its own.
  void require_member(const char *what, const device &subject) const;

  const std::vector<device> devices;
  const async_handler on_error;
  const property_list properties;
  /// Never used again, unlike its address.
  const std::uint64_t number;
};

class queue_impl {
public:
  queue_impl(const context &within, const device &where, const async_handler &on_error,
             const property_list &properties, core::lane *adopted = nullptr);
  queue_impl(const queue_impl &) = delete;
  queue_impl &operator=(const queue_impl &) = delete;
  /// Delivers the errors so far, and does not wait.
  ~queue_impl();

  const context within;
  device_impl &where;
  const property_list properties;
  const std::shared_ptr<core::queue> work;
};

struct event_access {
  /// `waited_for` is what `get_wait_list` draws on.
  static event make(core::command_ref subject, core::dependency_list waited_for = {});
  /// A moved-from event has no command.
  static core::command_ref command_of(const event &subject) {
    return core::command_ref(subject.m_impl);
  }
};

inline device_impl &impl_of(const device &handle) { return *impl_access::get(handle); }
inline device handle_of(core::device &impl) {
  return impl_access::make<device>(static_cast<device_impl *>(&impl));
}

} // namespace sycl::detail

/// Defines one `get_info`. The function's body follows.
#define SHEAF_GET_INFO(Class, descriptor)                                                          \
  template <> SHEAF_EXPORT info::descriptor::return_type Class::get_info<info::descriptor>() const
