// What the runtime tells the checker of -fsanitize=sycl, which is a library of its own. The checker
// is told of the order that SYCL guarantees, whereas other hooks see what the scheduler did.
#pragma once

#include "runtime/backends/interface/device.hpp"
#include "runtime/core/hooks.hpp"
#include "support/system/host_memory.hpp"

#include <functional>
#include <memory>
#include <vector>

namespace sheaf::core {

/// What the checker keeps about a queue or a command, for as long as the queue or command lives.
using checker_note = std::shared_ptr<void>;

struct checked_buffer_use {
  /// Identifies the buffer. A sub-buffer has the same value as its parent.
  const void *storage;
  /// Where the used part starts in the storage, and in memory.
  std::size_t offset;
  const std::byte *first;
  std::size_t bytes;
  bool writes;
};

/// A command group, as far as the checker follows it while it is described.
struct checked_group {
  /// Where each local accessor starts, and its size.
  std::vector<std::pair<std::size_t, std::size_t>> local_arrays;
  /// Where in the source the group was given its command.
  std::uint32_t site = 0;
};

struct checked_submission {
  backend::device &where;
  checker_note &queue;
  bool is_in_order;
  bool holds_back_later_commands;
  bool waits_for_earlier_commands;
  const checked_group &group;
  std::vector<checker_note> events;
  std::vector<checked_buffer_use> buffers;
  /// The program's mutexes, which the command holds while it runs.
  std::vector<const void *> mutexes;
};

/// Thread-safe. The checker also provides all host memory, to put guards round it.
class checker : public hook, public host_allocator {
public:
  checker *as_checker() final { return this; }

  /// Each of these calls `admit`, which fixes the command's place in its queue and among the users
  /// of its buffers. `work` has by then been replaced by an operation that the checker watches.
  virtual void submit(const checked_submission &, std::unique_ptr<operation> &work,
                      const std::function<void(checker_note)> &admit) = 0;
  virtual void request_host_access(const checked_buffer_use &,
                                   const std::function<void(checker_note)> &admit) = 0;

  virtual void note_command(checked_group &) noexcept = 0;
  /// Returns the array's offset.
  virtual std::size_t reserve_local_array(checked_group &, std::size_t bytes) = 0;

  /// Calls `is_done`, which waits for the queue's commands or polls them, and returns its result.
  virtual bool watch_queue(checker_note &queue, const std::function<bool()> &is_done) = 0;

  /// False if the call would free nothing, which has then been reported to the user.
  virtual bool free_usm(const void *first, std::uint64_t context) noexcept = 0;

protected:
  ~checker() = default;
};

} // namespace sheaf::core

/// How the checker's library, which is built with this library, announces itself.
extern "C" [[gnu::visibility("default")]] void
sheaf_attach_checker(sheaf::core::checker *) noexcept;
