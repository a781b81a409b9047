// The memory that a launch works in, which is reserved as it is enqueued.
#pragma once

#include "runtime/backends/cpu/kernel.hpp"
#include "runtime/backends/cpu/work_queue.hpp"

namespace sheaf::backend::cpu {

/// A thread's block of `group_bytes` holds the kernel's own stack, if the kernel needs one, and
/// then the local memory and the frames.
struct launch_memory {
  std::byte *scratch;
  /// For the thread that owns the launch, if it cannot get its own block.
  std::byte *spare_for_groups;
  std::size_t frames_offset;
  std::size_t group_bytes;
};

/// Makes the queue's blocks large enough for its next task, or throws.
launch_memory reserve_for(work_queue &queue, const kernel_launch &launch,
                          const abi::cpu_image &image);

/// The distance between the blocks of a cooperative launch's groups.
std::size_t stride_of(const launch_memory &memory);

[[noreturn]] void refuse_for_room(std::size_t bytes);

} // namespace sheaf::backend::cpu
