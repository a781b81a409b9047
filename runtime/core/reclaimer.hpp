// Memory that has been given up while work may still use it. Giving it up never blocks; it is
// released by a later wait, allocation or release that finds the work done.
#pragma once

#include "runtime/core/device.hpp"

#include "runtime/core/command.hpp"

namespace sheaf::core {

/// Releases `memory` once the work now in flight on the devices of `family` is done; on all
/// devices if that is null.
void release_after_work(std::shared_ptr<void> memory, std::size_t bytes,
                        const backend::platform *family);
/// Releases `memory` once `users` are complete.
void release_after(std::shared_ptr<void> memory, std::size_t bytes, std::vector<command_ref> users);

void reclaim_unused();

/// Calls `allocate`, which returns null if memory is short. Waits for work only if that frees
/// memory that is needed, or a large part of `capacity`.
void *allocate_reclaiming(std::uint64_t capacity, const std::function<void *()> &allocate);

} // namespace sheaf::core
