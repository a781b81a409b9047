#include "runtime/core/mailbox.hpp"

#include "runtime/core/host_threads.hpp"
#include "runtime/core/timeline.hpp"
#include "support/process_wide.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace sheaf::core {
namespace {

bool is_loss(const fault &cause) { return cause && cause->kind() == backend::failure::device_lost; }

/// The registry's lock is taken before any mailbox's lock.
struct registry : process_wide<registry> {
  std::mutex mutex;
  std::set<mailbox *> alive;
};

} // namespace

fault current_fault(const std::string &context) {
  try {
    throw;
  } catch (const backend::error &problem) {
    return std::make_shared<backend::error>(problem.after(context));
  } catch (const std::bad_alloc &) {
    return std::make_shared<backend::error>(backend::failure::out_of_memory,
                                            context + "the host is out of memory");
  } catch (const std::exception &problem) {
    return std::make_shared<backend::error>(backend::failure::runtime, context + problem.what());
  }
}

mailbox::mailbox(handler deliver_to, std::shared_ptr<mailbox> heir)
    : m_handler(std::move(deliver_to)), m_heir(std::move(heir)) {
  if (m_heir) m_heir->m_is_heir.store(true);
  const std::lock_guard lock(registry::get().mutex);
  registry::get().alive.insert(this);
}

mailbox::~mailbox() {
  {
    const std::lock_guard lock(registry::get().mutex);
    registry::get().alive.erase(this);
    if (m_letters.empty()) return;
    if (m_heir) m_heir->add_letters(take_letters());
  }
  for (const letter &unread : m_letters)
    report_unheard("an asynchronous error came after its queue was destroyed", unread.error);
  // Delivers on another thread, since this thread may hold the scheduler's locks.
  if (m_heir && m_heir->m_is_closed.load())
    run_on_host_thread([heir = m_heir] { heir->deliver_without_throwing(); });
}

std::vector<mailbox::letter> mailbox::take_letters() {
  const std::lock_guard lock(m_mutex);
  m_holds_fault.store(false);
  return std::exchange(m_letters, {});
}

void mailbox::add_letters(std::vector<letter> inherited) {
  const std::lock_guard lock(m_mutex);
  std::ranges::move(inherited, std::back_inserter(m_letters));
}

void mailbox::close() noexcept {
  m_is_closed.store(true);
  if (m_is_heir.load() && postmark::in_use.load() != 0) {
    const std::lock_guard lock(registry::get().mutex);
    for (mailbox *const each : registry::get().alive)
      if (each->m_heir.get() == this) add_letters(each->take_letters());
  }
  deliver_without_throwing();
  // Nobody will ask again. The last of these calls finds every check due.
  const std::lock_guard lock(m_checks_mutex);
  for (const pending_check &each : m_checks)
    each.end->watch([self = shared_from_this(), kept = each.end] { self->run_oldest_checks(); });
}

void mailbox::check_after(std::shared_ptr<milestone> end, std::function<void()> check) {
  run_oldest_checks(); // They must not pile up in a program that never asks for errors.
  const std::lock_guard lock(m_checks_mutex);
  m_checks.push_back({std::move(end), std::move(check)});
}

void mailbox::run_oldest_checks() {
  const std::lock_guard lock(m_checks_mutex);
  for (; !m_checks.empty() && m_checks.front().end->poll(); m_checks.pop_front())
    run(m_checks.front());
}

void mailbox::run(const pending_check &due) noexcept try {
  if (!due.end->failure()) due.call();
} catch (...) {
  report(std::current_exception());
}

mailbox::check_list mailbox::run_due_checks() {
  check_list done;
  const std::lock_guard lock(m_checks_mutex);
  for (auto next = m_checks.begin(); next != m_checks.end();)
    if (const auto each = next++; each->end->poll()) {
      run(*each);
      done.splice(done.end(), m_checks, each);
    }
  return done;
}

void mailbox::deliver_without_throwing() noexcept {
  try {
    deliver();
  } catch (...) {
    print_error("an async_handler threw while its queue or context was being destroyed",
                std::current_exception());
  }
}

void mailbox::run_all_due_checks() {
  check_list done;
  const std::lock_guard lock(registry::get().mutex);
  for (mailbox *const each : registry::get().alive) done.splice(done.end(), each->run_due_checks());
}

void mailbox::report_all_unheard() {
  // An exception may hold the last reference to a context, so none is destroyed under the lock.
  std::vector<letter> unread;
  {
    const std::lock_guard lock(registry::get().mutex);
    for (mailbox *const each : registry::get().alive)
      std::ranges::move(each->take_letters(), std::back_inserter(unread));
  }
  for (const letter &each : unread)
    report_unheard("the program ended with an asynchronous error that it never asked for",
                   each.error);
}

void mailbox::report(std::exception_ptr thrown) {
  const std::lock_guard lock(m_mutex);
  m_letters.push_back({std::move(thrown), nullptr});
}

void mailbox::post(const fault &cause, const std::string &consequence) {
  m_letters.push_back({std::make_exception_ptr(cause->after(consequence)), cause});
  m_holds_fault.store(true);
  if (is_loss(cause)) m_last_lost_device = cause->lost_device();
}

void mailbox::report(const fault &cause, const std::string &consequence) {
  const std::lock_guard lock(m_mutex);
  if (std::ranges::none_of(m_letters, [&](const letter &waiting) {
        return waiting.cause == cause || (is_loss(cause) && is_loss(waiting.cause));
      }))
    post(cause, consequence);
}

void mailbox::report_lost_device(const fault &cause, const char *last_command) {
  const std::lock_guard lock(m_mutex);
  if (std::exchange(m_knows_own_device_is_lost, true)) return;
  // A command's failure may have reported this loss already, or only another device's loss.
  if (m_last_lost_device != cause->lost_device())
    post(cause, "the " + std::string(last_command) + ", or a command before it, failed: ");
}

fault mailbox::undelivered_fault() {
  if (!m_holds_fault.load()) return nullptr;
  const std::lock_guard lock(m_mutex);
  for (const letter &waiting : m_letters)
    if (waiting.cause) return waiting.cause;
  return nullptr;
}

void mailbox::deliver() {
  if (postmark::in_use.load() == 0) return;
  run_due_checks();
  std::vector<std::exception_ptr> errors;
  for (letter &next : take_letters()) errors.push_back(std::move(next.error));
  if (!errors.empty()) m_handler(std::move(errors));
}

void mailbox::follow(const std::shared_ptr<mailbox> &other) {
  const std::lock_guard lock(m_mutex);
  m_followed.emplace(other);
  if (m_followed.size() < m_followed_limit) return;
  std::erase_if(m_followed, [](const std::weak_ptr<mailbox> &each) { return each.expired(); });
  m_followed_limit = 2 * m_followed.size() + 2;
}

void mailbox::deliver_with_followed() {
  if (postmark::in_use.load() == 0) return;
  std::vector<std::shared_ptr<mailbox>> found;
  const auto add_followed_by = [&](mailbox &follower) {
    const std::lock_guard lock(follower.m_mutex);
    for (const std::weak_ptr<mailbox> &link : follower.m_followed)
      if (auto other = link.lock()) found.push_back(std::move(other));
  };
  add_followed_by(*this);
  // A handler may throw, so the errors of the event's own queue go first.
  deliver();
  for (std::set<std::shared_ptr<mailbox>> seen; !found.empty();) {
    const std::shared_ptr<mailbox> next = std::move(found.back());
    found.pop_back();
    if (next.get() == this || !seen.insert(next).second) continue;
    add_followed_by(*next);
    if (!next->m_is_closed.load()) next->deliver();
  }
}

void print_error(const char *heading, const std::exception_ptr &error) noexcept {
  // A command that fails in a loop could otherwise fill a disk.
  constexpr std::size_t most_printed = 100;
  static std::atomic<std::size_t> printed;
  if (const std::size_t earlier = printed++; earlier >= most_printed) {
    if (earlier == most_printed) std::fputs("sheaf: further errors are not shown\n", stderr);
    return;
  }
  try {
    std::rethrow_exception(error);
  } catch (const std::exception &known) {
    std::fprintf(stderr, "sheaf: %s: %s\n", heading, known.what());
  } catch (...) {
    std::fprintf(stderr, "sheaf: %s: an exception that is not a std::exception\n", heading);
  }
}

void report_unheard(const char *heading, const std::exception_ptr &error) noexcept {
  print_error(heading, error);
  has_unheard_error.store(true);
}

} // namespace sheaf::core
