// Who touches memory: a command, a host thread, or a host task, which is both.
#pragma once

#include "runtime/checker/clock.hpp"
#include "runtime/checker/sites.hpp"

#include <sheaf/abi/kernel.hpp>

#include <memory>

namespace sheaf::checker {

struct command_facts {
  /// "kernel 'blur'", "copy", "fill" or "host task". It is never destroyed.
  const char *name = "";
  /// Where its group was submitted, and where that was given the command.
  site_number submitted = unknown_site;
  site_number described = unknown_site;
  /// Counts all submissions.
  std::uint64_t sequence = 0;
  /// The line of the thread that submitted it.
  std::uint64_t submitter = 0;
  /// Its chain is chosen when it starts.
  epoch step;

  /// Zero unless it is a kernel with work-items.
  std::uint32_t dimensions = 0;
  bool has_groups = false;
  abi::launch_geometry geometry{};

  /// It holds a share in its host memory, which the user may therefore drop at any time.
  bool owns_memory = false;
  /// One of its work-items has released something.
  std::atomic<bool> has_released = false;
};

struct actor {
  std::shared_ptr<command_facts> command;
  epoch thread;

  bool is_host() const { return thread.line != 0; }
  bool is_known_to(const clock &knowledge) const {
    return (is_host() && knowledge.knows(thread)) || (command && knowledge.knows(command->step));
  }
  bool operator==(const actor &) const = default;
};

} // namespace sheaf::checker
