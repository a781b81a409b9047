#include "runtime/core/command.hpp"

#include "runtime/core/device.hpp"
#include "runtime/core/hooks.hpp"
#include "runtime/core/host_threads.hpp"

#include <algorithm>
#include <thread>

namespace sheaf::core {
namespace {

/// About what it costs to sleep and be woken.
constexpr std::uint64_t spin_limit = ticks_in_us(30);
/// A hundred times that, at its worst.
constexpr std::uint64_t spin_limit_beside_driver = ticks_in_us(5000);

bool is_let_go(std::uint32_t state) { return (state & (command::issued | command::done)) != 0; }

} // namespace

bool command::is_known_complete() const noexcept {
  const std::uint32_t bits = state();
  return (bits & done) != 0 || ((bits & issued) != 0 && end.is_known_reached());
}

bool command::poll() noexcept {
  const std::uint32_t bits = state();
  return (bits & done) != 0 || ((bits & issued) != 0 && end.poll());
}

bool command::answer_query() noexcept {
  if (poll()) return true;
  hooks::tell<&hook::after_query>(*this);
  if (has(issued))
    end.on()->drain_if_unattended();
  else
    run_stranded_host_job();
  return false;
}

fault command::failure() const {
  const std::uint32_t bits = state();
  if ((bits & done) != 0) return own_failure;
  return (bits & issued) != 0 ? end.failure() : nullptr;
}

template <class Condition>
bool command::wait_until(const Condition &holds, const timespec *limit) noexcept {
  for (spin_budget budget(spin_limit); !holds(state());) {
    if (budget.spin() || run_stranded_host_job()) continue;
    const std::uint32_t seen = m_state.fetch_or(has_sleepers) | has_sleepers;
    if (holds(seen)) break;
    if (const blocked_thread blocked; !futex_wait(m_state, seen, limit)) return false;
  }
  return true;
}

void command::wait_while_held() noexcept {
  hooks::tell<&hook::before_wait>(*this);
  if (is_held() && where && where->properties.waits_by_spinning && !is_up_to_user)
    for (spin_budget budget(spin_limit_beside_driver); is_held() && budget.spin();)
      std::this_thread::yield();
  wait_until(is_let_go);
}

bool command::wait_while_held_for(std::chrono::nanoseconds limit) noexcept {
  hooks::tell<&hook::before_wait>(*this);
  const timespec longest{0, static_cast<long>(limit.count())};
  return wait_until(is_let_go, &longest);
}

void command::wait_until_started() noexcept {
  hooks::tell<&hook::before_wait>(*this);
  wait_until([](std::uint32_t state) { return (state & (running | issued | done)) != 0; });
}

void command::wait_for_results() noexcept {
  wait_while_held();
  if (has(issued)) end.wait();
}

void command::wait_until_clean() noexcept {
  wait_until([](std::uint32_t state) { return (state & has_user_objects) == 0; });
}

bool command::add_state(std::uint32_t bits) noexcept {
  thread_sanitizer::hand_over();
  const std::uint32_t before = m_state.fetch_or(bits);
  // A command stops being held once, and has its place on a timeline by then if it is issued.
  SHEAF_ASSERT(!is_let_go(bits) || !is_let_go(before));
  SHEAF_ASSERT((bits & issued) == 0 || end.on());
  if ((before & has_sleepers) != 0 && (times || (bits & (issued | done)) != 0)) futex_wake(m_state);
  return (before & bits) != bits;
}

void command::mark_clean() noexcept {
  SHEAF_ASSERT(has(is_being_cleaned) && is_known_complete());
  thread_sanitizer::hand_over();
  if ((m_state.fetch_and(~has_user_objects) & has_sleepers) != 0) futex_wake(m_state);
}

bool command::add_waiter(const command_ref &waiter) noexcept {
  SHEAF_ASSERT(waiter.get() != this && waiter->is_held());
  if (!is_held()) return false;
  command_ref counted = waiter;
  thread_sanitizer::hand_over();
  for (command *top = m_waiters.load(); top != this;) {
    waiter->pending->next_waiter = top;
    if (m_waiters.compare_exchange_weak(top, waiter.get())) return counted.detach() != nullptr;
  }
  return false;
}

void command::take_waiters(std::vector<command_ref> &waiters) {
  SHEAF_ASSERT(!is_held() && m_waiters.load() != this);
  const auto first = std::ssize(waiters);
  for (command *next = m_waiters.exchange(this); next; next = next->pending->next_waiter)
    waiters.push_back(command_ref::attach(next));
  std::reverse(waiters.begin() + first, waiters.end());
}

} // namespace sheaf::core
