#include "runtime/core/scheduler.hpp"

#include "runtime/core/deadlock.hpp"
#include "runtime/core/hooks.hpp"
#include "runtime/core/host_threads.hpp"
#include "runtime/core/outstanding.hpp"
#include "runtime/core/queue.hpp"

#include <algorithm>

namespace sheaf::core {
namespace {

using command_list = std::vector<command_ref>;

constexpr std::uint64_t lingering_time = ticks_in_us(100);

thread_local const command *t_own_command = nullptr;

class acting_for {
public:
  explicit acting_for(const command &subject) : m_outer(std::exchange(t_own_command, &subject)) {}
  acting_for(const acting_for &) = delete;
  acting_for &operator=(const acting_for &) = delete;
  ~acting_for() { t_own_command = m_outer; }

private:
  const command *m_outer;
};

[[maybe_unused]] bool are_complete(const dependency_list &dependencies) {
  return std::ranges::all_of(
      dependencies, [](const dependency &earlier) { return earlier.on->is_known_complete(); });
}

void drop_backlog(command &subject) {
  const std::unique_ptr<backlog> pending = std::move(subject.pending);
  if (pending->owner) pending->owner->forget(pending->serial);
  // Whichever thread lets go of the queue last frees it.
  thread_sanitizer::hand_over();
}

/// The first thread to arrive cleans up: a waiting thread, or one of the runtime's threads.
void clean_up(command &complete) {
  if (!complete.add_state(command::is_being_cleaned)) return;
  {
    const acting_for scope(complete);
    complete.pending->work.reset();
  }
  complete.mark_clean();
  drop_backlog(complete);
}

void clean_up_elsewhere(const command_ref &complete) {
  if (!complete->has(command::is_being_cleaned))
    run_on_host_thread([complete] { clean_up(*complete); });
}

/// Ends the holding of a command. Returns whether it still has user objects to destroy.
bool settle(const command_ref &subject, command::state_bit outcome, command_list &ready) {
  const bool needs_cleaning = subject->has(command::has_user_objects);
  SHEAF_ASSERT(outcome == command::issued || are_complete(subject->pending->dependencies));
  subject->pending->dependencies = {};
  // Once the command has its outcome, a thread that waits may clean it up and drop the backlog.
  const moment noted = subject->pending->noted;
  subject->add_state(outcome);
  subject->take_waiters(ready);
  if (noted != 0) forget_held(noted);
  if (!needs_cleaning) drop_backlog(*subject);
  return needs_cleaning;
}

void fail_with_current_exception(command &subject) {
  subject.own_failure = current_fault(subject.pending->work->describe() + " failed: ");
  if (subject.errors) subject.errors->report(subject.own_failure);
  hooks::tell<&hook::failed>(subject);
}

void inherit_failure(command &subject, fault cause) {
  if (subject.errors)
    subject.errors->report(cause, subject.pending->work->describe() +
                                      " was not run, because an earlier command failed: ");
  subject.own_failure = std::move(cause);
  hooks::tell<&hook::failed>(subject);
}

void run_on_this_thread(command &subject) {
  SHEAF_ASSERT(are_complete(subject.pending->dependencies));
  const acting_for scope(subject);
  const observed_span traced("run", subject.stamp.name);
  const std::uint64_t start = ticks_now();
  try {
    if (subject.times) subject.times->start_ns = subject.where->driver.now_ns();
    subject.add_state(command::running);
    subject.pending->work->run(*subject.pending->owner);
    if (subject.times) subject.times->end_ns = subject.where->driver.now_ns();
  } catch (const std::exception &) {
    fail_with_current_exception(subject);
  }
  if (hooks::any()) hooks::tell<&hook::ran>(hooks::label_of(subject), start, ticks_now());
}

/// False if the command must wait, in which case another thread may already have taken it over.
bool meets_dependencies(const command_ref &subject) {
  backlog &pending = *subject->pending;
  while (pending.next_dependency < pending.dependencies.size()) {
    // A copy, since the list goes with the command.
    const auto [earlier, needs] = pending.dependencies[pending.next_dependency];
    if (earlier->add_waiter(subject)) return false;

    const bool device_keeps_order = !subject->own_failure && pending.work &&
                                    pending.work->runs_on == operation::place::stream &&
                                    earlier->where == subject->where;
    if (!device_keeps_order && !earlier->poll()) {
      earlier->end.watch([subject] { advance(subject); });
      return false;
    }
    ++pending.next_dependency;
    if (needs == need::order || subject->own_failure) continue;
    if (fault cause = earlier->failure()) {
      inherit_failure(*subject, std::move(cause));
      pending.next_dependency = 0; // No stream will order the failed command.
    }
  }
  return true;
}

void advance_all(command_list ready);

void step(const command_ref &subject, command_list &ready) {
  thread_sanitizer::take_over();
  SHEAF_ASSERT(subject->is_held() && subject->pending);
  if (!meets_dependencies(subject)) return;
  backlog &pending = *subject->pending;

  if (pending.work && !subject->own_failure) switch (pending.work->runs_on) {
    case operation::place::stream: try { pending.owner->issue_held(*subject);
      } catch (const std::exception &) {
        fail_with_current_exception(*subject);
        pending.next_dependency = 0;
        return ready.push_back(subject);
      }
      if (settle(subject, command::issued, ready)) clean_up_when_complete(subject);
      return;
    case operation::place::any_thread: run_on_this_thread(*subject); break;
    case operation::place::host_thread:
      return run_on_host_thread([subject] {
        run_on_this_thread(*subject);
        command_list freed;
        const bool needs_cleaning = settle(subject, command::done, freed);
        // The freed commands go first, because a destructor may wait for them: the closure may hold
        // a buffer.
        advance_all(std::move(freed));
        if (needs_cleaning) clean_up(*subject);
      });
    }
  if (settle(subject, command::done, ready)) clean_up_elsewhere(subject);
}

void advance_all(command_list ready) {
  for (command_list next; !ready.empty(); ready.swap(next), next.clear())
    for (const command_ref &subject : ready) step(subject, next);
}

} // namespace

void advance(command_ref held) {
  command_list freed;
  step(held, freed);
  advance_all(std::move(freed));
}

void linger_for_dependencies(command &held) {
  const backlog &pending = *held.pending;
  const auto is_held = [](const dependency &earlier) { return earlier.on->is_held(); };
  if (pending.work->runs_on != operation::place::any_thread ||
      std::ranges::any_of(pending.dependencies, is_held))
    return;
  spin_budget patience(lingering_time);
  for (const dependency &earlier : pending.dependencies)
    while (!earlier.on->poll())
      if (!patience.spin()) return;
}

void clean_up_when_complete(const command_ref &issued) {
  issued->end.watch([issued] { clean_up_elsewhere(issued); });
}

const command *running_command() noexcept { return t_own_command; }

void wait_for(command &subject) {
  if (&subject == t_own_command) return;
  refuse_deadlock(subject);
  subject.wait_for_results();
  if (!subject.has(command::has_user_objects)) return;
  clean_up(subject);
  // Two destructors that each wait for their queue would otherwise wait for each other.
  if (!t_own_command) subject.wait_until_clean();
}

} // namespace sheaf::core
