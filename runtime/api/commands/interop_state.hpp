// What an interop_handle refers to, while the user's callable runs.
#pragma once

#include "runtime/api/commands/task_accessors.hpp"
#include "runtime/core/queue.hpp"

namespace sycl::detail {

struct interop_state {
  device_impl &where(backend expected) const {
    require_backend(expected, device.owner.id);
    return device;
  }

  device_impl &device;
  /// A native command on the CPU may outlive it, and so only compares it.
  core::queue *owner;
  accessor_addresses &addresses;
  /// Set in a native command.
  std::optional<native_handle> stream{};
  /// Set once the task has asked for its native queue.
  core::timeline *native_timeline = nullptr;
  /// Set while a native command is being recorded into a driver's graph.
  sheaf::backend::native_recorder *recorder = nullptr;
};

} // namespace sycl::detail
