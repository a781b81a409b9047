// What a library, such as Sheaf's own math library, can tell the runtime about its commands.
#pragma once

#include <sycl/event.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace sheaf {

/// `rows` runs of bytes that a command reads or writes.
struct memory_use {
  const void *first;
  std::size_t row_bytes, rows, pitch_bytes;
  bool writes;
};

struct library_command {
  /// For messages and traces. The string is never destroyed.
  const char *name;
  /// All that the command touches, if that is known. Only needed if `commands_are_observed()`.
  std::optional<std::vector<memory_use>> uses{};
  /// Otherwise a native command's callable may be destroyed once it has been called, which is
  /// cheaper.
  bool needs_callable_until_complete = false;
};

/// Whether the trace or the checker is on.
SHEAF_EXPORT bool commands_are_observed() noexcept;

/// Describes the host task or native command that `group` has just been given. It promises to end
/// without help from the program. On the CPU such a native command runs as a kernel does, on
/// whichever thread has the stream, so it must call no SYCL function.
SHEAF_EXPORT void describe_command(sycl::handler &group, library_command facts);

/// Is given a `CUcontext` and a `CUstream`.
using stream_work = std::function<void(std::uintptr_t context, std::uintptr_t stream)>;

/// A described native command with no accessors or dependencies, at less cost: `work` is called
/// before this returns, so it may refer to the caller's variables. Does nothing, and gives no
/// event, unless the queue is NVIDIA's and can take work right now.
SHEAF_EXPORT std::optional<sycl::event> try_call_at_once(const sycl::queue &target,
                                                         const char *name, const stream_work &work);

/// Calls `check` after `done` is complete and before its queue's errors are next delivered, unless
/// the command fails. What `check` throws is an asynchronous error. It must be brief, and call no
/// SYCL function. Unlike a host task, it holds no later command back. Does nothing, and returns
/// false, if the command is not yet on a stream.
SHEAF_EXPORT bool try_check_after(const sycl::event &done, std::function<void()> check);

/// Calls `body(first, end)`, which must not throw, for ranges that cover `count`. In a described
/// native command on the CPU the device's workers help, and elsewhere the caller does it all.
SHEAF_EXPORT void share_among_workers(std::size_t count,
                                      const std::function<void(std::size_t, std::size_t)> &body);

} // namespace sheaf
