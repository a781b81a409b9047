// The order that SYCL guarantees between commands.
//
// A command's clock is worked out when it starts, not when it is submitted: a host task or a host
// accessor that it waits for may learn more until then.
#pragma once

#include "runtime/checker/actor.hpp"
#include "runtime/core/checker.hpp"

namespace sheaf::checker {

struct queue_line;

/// Also stands for a host accessor, which has no queue.
struct command {
  std::shared_ptr<command_facts> facts;
  /// What precedes the command. Once the command has finished, this includes the command itself.
  clock knows;

  // The members below are for order.cpp, which drops their contents once they have served.
  std::shared_ptr<queue_line> queue;
  std::vector<std::shared_ptr<command>> after;
  bool waits_for_earlier_commands = false;
  bool has_started = false;
  bool has_finished = false;
};

/// The next `command_facts::sequence`.
std::uint64_t next_sequence() noexcept;

/// `added` holds what its submitter knows. `admit` is called under a lock that keeps the runtime's
/// order the same as the checker's.
void add_command(const std::shared_ptr<command> &added, const core::checked_submission &group,
                 const std::function<void()> &admit);
void add_host_access(const std::shared_ptr<command> &added, const core::checked_buffer_use &use,
                     const std::function<void()> &admit);

/// Any thread may call it, any number of times. `knows` then stays as it is until `finish`.
void start(command &subject, const clock &learnt = {});
void finish(command &subject, const clock &learnt = {});

clock knowledge_after(command &subject);
clock knowledge_after_users_of(const void *storage);
void forget_users_of(const void *storage);

/// How many commands the queue has had.
std::uint64_t count_of(const core::checker_note &queue);
clock knowledge_after_first(const core::checker_note &queue, std::uint64_t count);

} // namespace sheaf::checker
