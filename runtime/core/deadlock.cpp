#include "runtime/core/deadlock.hpp"

#include "runtime/core/host_threads.hpp"
#include "runtime/core/outstanding.hpp"
#include "support/system/thread_stack.hpp"
#include "support/system/thread_states.hpp"

namespace sheaf::core {
namespace {

/// These threads wake by the clock, but no other thread waits for them while they sleep.
bool is_housekeeper(std::string_view name) {
  return name == "sheaf-pages" || name == "sheaf-memory" || name == "sheaf-keeper";
}

/// NVIDIA's threads never sleep for good, so they are left out. They could yet wake a host task
/// that waits for work of its own on the card, so such a task gets more time.
bool is_nvidias(std::string_view name) {
  return name.starts_with("cuda0") || name == "cuda-EvtHandlr";
}
constexpr std::chrono::seconds time_for_native_work{5};

/// Another thread could still reach into this thread's stack, so it gets time to do that.
constexpr std::chrono::seconds time_for_other_threads{3};

bool is_own_local_variable(const host_accessor_origin &accessor) {
  return accessor.is_alive.load() && accessor.thread == std::this_thread::get_id() &&
         accessor.copies_before == host_accessor_copies &&
         thread_stack::of_this_thread().holds(accessor.address);
}

} // namespace

std::optional<deadlock_watch::sleepers> deadlock_watch::find_sleepers() {
  const std::vector<thread_id> threads = thread_ids();
  if (threads.empty() || has_unaided_work()) return std::nullopt;
  sleepers found;
  for (const thread_id thread : threads) {
    const std::string name = name_of_thread(thread);
    found.beside_driver = found.beside_driver || is_nvidias(name);
    if (thread == this_thread_id() || is_nvidias(name) || is_idle_host_thread(thread)) continue;
    if (is_housekeeper(name) && is_resting(thread)) continue;
    const std::optional<std::string> sleep = endless_sleep_of(thread);
    if (!sleep) return std::nullopt;
    found.sleeps += std::to_string(thread) + ' ' + *sleep + '\n';
  }
  return found;
}

bool deadlock_watch::is_certain() {
  const auto now = std::chrono::steady_clock::now();
  if (now - m_last_look < interval) return false;
  m_last_look = now;
  const std::optional<sleepers> before = std::exchange(m_sleepers, find_sleepers());
  if (!before || before != m_sleepers) {
    m_last_change = now;
    return false;
  }
  return !before->beside_driver || !host_threads_are_busy() ||
         now - m_last_change >= time_for_native_work;
}

void refuse_deadlock(command &awaited, waiter who) {
  if (!awaited.behind_accessor) return;
  const auto start = std::chrono::steady_clock::now();
  for (deadlock_watch watch; host_accessors_alive.load() != 0;) {
    if (awaited.wait_while_held_for(deadlock_watch::interval)) return;
    const bool waits_for_itself =
        who == waiter::host_accessor &&
        std::chrono::steady_clock::now() - start > time_for_other_threads &&
        is_own_local_variable(*awaited.behind_accessor);
    if ((waits_for_itself || watch.is_certain()) && awaited.is_held())
      throw backend::error(backend::failure::runtime,
                           "this would wait for ever: a host accessor holds its buffer, and no "
                           "other thread is going to destroy it. End the accessor's scope first");
  }
}

} // namespace sheaf::core
