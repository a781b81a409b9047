// What a library, such as Sheaf's own math library, can tell the runtime about its commands.
#pragma once

#include <sycl/detail/library.hpp>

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

/// Calls `body(first, end)`, which must not throw, for ranges that cover `count`. In a described
/// native command on the CPU the device's workers help, and elsewhere the caller does it all.
SHEAF_EXPORT void share_among_workers(std::size_t count,
                                      const std::function<void(std::size_t, std::size_t)> &body);

} // namespace sheaf
