// Asynchronous errors, from the moment that they happen until their queue's handler gets them.
#pragma once

#include "runtime/backend/error.hpp"

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

namespace sheaf::core {

/// What went wrong. All the commands that fail because of it share the one object.
using fault = std::shared_ptr<const backend::error>;

/// The exception in flight, with `context` in front of its message.
fault current_fault(const std::string &context);

/// Thread-safe. Outlives its queue for as long as an event of that queue does.
class mailbox {
public:
  using handler = std::function<void(std::vector<std::exception_ptr>)>;

  explicit mailbox(handler deliver_to) : m_handler(std::move(deliver_to)) {}
  mailbox(const mailbox &) = delete;
  mailbox &operator=(const mailbox &) = delete;
  /// Prints what was never delivered.
  ~mailbox();

  /// An exception that fails no command, such as one that left a host task.
  void report(std::exception_ptr thrown);
  /// Reports `consequence` and then the cause, unless that cause is already waiting here.
  void report(const fault &cause, const std::string &consequence = {});
  /// All the streams of a lost device find out, and only the first need say so.
  /// Drivers do not say which command was at fault, so this names the last that could be.
  void report_lost_device(const fault &cause, const char *last_command);

  /// Why a command failed, if the handler has yet to hear of one that did.
  fault undelivered_fault();
  /// Calls the handler, if there is anything to tell it.
  void deliver();

  /// Notes that a command of this queue depends on one of `other`'s.
  void follow(const std::shared_ptr<mailbox> &other);
  /// Also for the queues that this one follows, directly or not, as far as they still exist.
  void deliver_with_followed();
  /// Its queue has gone, and so may what the handler refers to.
  void orphan() noexcept { m_is_orphan.store(true); }

private:
  struct letter {
    std::exception_ptr error;
    fault cause;
  };

  void post(const fault &cause, const std::string &consequence);

  const handler m_handler;
  std::mutex m_mutex;
  std::vector<letter> m_letters;
  std::atomic<bool> m_holds_fault = false;
  fault m_last_loss;
  bool m_knows_own_device_is_lost = false;
  std::atomic<bool> m_is_orphan = false;
  std::set<std::weak_ptr<mailbox>, std::owner_less<>> m_followed;
  /// At this size, those that have gone are forgotten.
  std::size_t m_followed_limit = 0;
};

/// Writes "sheaf: <heading>: <what>" to the standard error.
void print_error(const char *heading, const std::exception_ptr &error) noexcept;

} // namespace sheaf::core
