// What the handles of platforms, devices, contexts, queues and events point to.
#pragma once

#include "runtime/api/errors.hpp"
#include "runtime/core/checker.hpp"
#include "runtime/core/queue.hpp"

#include <sycl/queue.hpp>

namespace sycl::detail {

namespace core = sheaf::core;

class device_globals;
class graph_impl;
class usm_pool;

/// Never destroyed, like its devices.
class platform_impl {
public:
  backend id;
  sheaf::backend::platform facts;
  /// The devices that the selector admits.
  std::vector<device> devices;
  std::shared_ptr<context_impl> default_context;
};

class device_impl : public core::device {
public:
  /// `family` is the device's platform, unless the device cannot use that platform's allocations.
  device_impl(sheaf::backend::device &driver, platform_impl &owner, std::size_t index,
              const sheaf::backend::platform *family = nullptr)
      : core::device(driver, family ? *family : owner.facts), owner(owner), index(index) {}

  info::device_type type() const;
  bool has(aspect wanted) const;

  platform_impl &owner;
  /// The position among the back end's devices. A sub-device has its parent's index.
  const std::size_t index;
  /// Differs from `this` only for a twin: the same device, in a context that the user has brought.
  device_impl *shown_as = this;
  /// A CPU that stands in for a missing GPU. The device is then both a CPU and a GPU.
  bool poses_as_gpu = false;
  /// Both null unless this is a sub-device.
  device_impl *parent = nullptr;
  const sheaf::backend::partition_request *made_by = nullptr;
};

class context_impl {
public:
  context_impl(std::vector<device> devices, async_handler on_error, property_list properties);
  context_impl(const context_impl &) = delete;
  context_impl &operator=(const context_impl &) = delete;
  /// Delivers the errors so far.
  ~context_impl();

  /// Whether `subject` is one of `devices`, or descends from one.
  bool admits(const device &subject) const;
  /// Throws errc::invalid, with `what` in front, unless the context admits the device.
  void require_member(const char *what, const device &subject) const;
  /// The device that does a member's work in this context: the member's twin, or else the member.
  device_impl &worker_for(const device &member) const;

  const std::vector<device> devices;
  const async_handler on_error;
  /// Null if `on_error` is empty.
  const std::shared_ptr<core::mailbox> late_errors;
  const property_list properties;
  /// Never reused, unlike the context's address.
  const std::uint64_t number;
  const std::shared_ptr<device_globals> globals;

  // Only for a context that was made from a native context.
  std::vector<device_impl *> twins;
  std::shared_ptr<void> native;

  // Last, so that the pools' memory goes before the native context does.
  std::mutex pools_mutex;
  std::vector<std::shared_ptr<usm_pool>> default_pools;
};

class queue_impl : public std::enable_shared_from_this<queue_impl> {
public:
  queue_impl(const context &within, const device &where, const async_handler &on_error,
             const property_list &properties, core::timeline *adopted = nullptr,
             std::shared_ptr<void> native = {});
  queue_impl(const queue_impl &) = delete;
  queue_impl &operator=(const queue_impl &) = delete;
  /// Delivers the errors so far, and does not wait.
  ~queue_impl();

  const context within;
  device_impl &where;
  const property_list properties;
  const std::shared_ptr<core::queue> work;
  core::checker_note checked;
  /// The graph that takes the queue's commands. It is guarded by `lock_graphs`, so the flag is
  /// there to be tested first.
  std::weak_ptr<graph_impl> recorder;
  std::atomic<bool> is_recording = false;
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
  return impl_access::make<device>(static_cast<device_impl &>(impl).shown_as);
}

} // namespace sycl::detail

/// Defines one `get_info`. The function's body follows.
#define SHEAF_GET_INFO(Class, descriptor)                                                          \
  template <> SHEAF_EXPORT info::descriptor::return_type Class::get_info<info::descriptor>() const
