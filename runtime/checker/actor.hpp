// Who touches memory: a command, a host thread, or a host task, which is both.
#pragma once

#include "runtime/checker/clock.hpp"
#include "runtime/checker/sites.hpp"

#include <sheaf/abi/kernel.hpp>

#include <memory>

namespace sheaf::checker {

struct command_facts {
  /// "kernel 'blur'", "copy", "fill" or "host task". The string is never destroyed.
  const char *name = "";
  /// Where the command group was submitted, and where the group was given its command.
  site_number submitted = unknown_site;
  site_number described = unknown_site;
  /// Counts all submissions.
  std::uint64_t sequence = 0;
  /// The line of the thread that submitted the command.
  std::uint64_t submitter = 0;
  /// The step's chain is chosen when the command starts.
  epoch step;

  /// Zero unless the command is a kernel with work-items.
  std::uint32_t dimensions = 0;
  bool has_groups = false;
  abi::launch_geometry geometry{};

  /// The "command" is an MPI operation, and `name` is the function that started it.
  bool is_message = false;
  bool is_from_host_task = false;

  /// The command co-owns its host memory, which the user may therefore drop at any time.
  bool owns_memory = false;
  /// One of the command's work-items has released something.
  std::atomic<bool> has_released = false;
};

struct actor {
  std::shared_ptr<command_facts> command;
  epoch thread;

  bool is_host() const { return thread.line != 0; }
  bool is_message() const { return command && command->is_message; }
  bool is_known_to(const clock &knowledge) const {
    return (is_host() && knowledge.knows(thread)) || (command && knowledge.knows(command->step));
  }
  bool operator==(const actor &) const = default;
};

} // namespace sheaf::checker
