// Asynchronous errors, from the moment that they happen until their queue's handler gets them.
#pragma once

#include "runtime/backends/interface/error.hpp"

#include <atomic>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

namespace sheaf::core {

class milestone;

/// What went wrong. All the commands that fail because of it share the one object.
using fault = std::shared_ptr<const backend::error>;

/// The exception in flight, with `context` in front of its message.
fault current_fault(const std::string &context);

/// Thread-safe. A queue's mailbox outlives the queue for as long as one of its events does. A
/// context that has a handler has a mailbox too, for the errors of its queues that have gone.
class mailbox : public std::enable_shared_from_this<mailbox> {
public:
  using handler = std::function<void(std::vector<std::exception_ptr>)>;

  explicit mailbox(handler deliver_to, std::shared_ptr<mailbox> heir = nullptr);
  mailbox(const mailbox &) = delete;
  mailbox &operator=(const mailbox &) = delete;
  /// Undelivered errors go to the heir, or to `report_unheard` if there is no heir.
  ~mailbox();

  /// Reports an exception that fails no command, such as one that left a host task.
  void report(std::exception_ptr thrown);
  /// Reports `consequence` and then the cause, unless that cause is already waiting here.
  void report(const fault &cause, const std::string &consequence = {});
  /// All the streams of a lost device find out, and only the first need say so. Drivers do not say
  /// which command was at fault, so the report names the last command that could be.
  void report_lost_device(const fault &cause, const char *last_command);
  /// For an error that shows only in the results of work. No thread waits for that work: `check`
  /// is called when errors are asked for after `end`, and what it throws is reported.
  void check_after(std::shared_ptr<milestone> end, std::function<void()> check);

  /// The cause of a failure that the handler has not yet received, or null.
  fault undelivered_fault();
  /// Calls the handler, if there is anything to tell it.
  void deliver();

  /// Notes that a command of this queue depends on a command of `other`'s queue.
  void follow(const std::shared_ptr<mailbox> &other);
  /// As `deliver`, and also for the surviving queues that this queue follows, directly or not.
  void deliver_with_followed();
  /// Call when the queue or context is being destroyed. Delivers this mailbox's errors, and those
  /// of the mailboxes whose heir it is. Errors inherited later are delivered as they come.
  void close() noexcept;

  const std::shared_ptr<mailbox> &heir() const noexcept { return m_heir; }

  /// At exit, while the drivers still work.
  static void run_all_due_checks();
  /// At exit, for the errors of queues and contexts that were never destroyed.
  static void report_all_unheard();

private:
  /// Counts the letters of the whole process. Nearly always there is none, and so no mailbox to
  /// search.
  struct postmark {
    postmark() noexcept { ++in_use; }
    postmark(const postmark &) noexcept : postmark() {}
    postmark &operator=(const postmark &) = default;
    ~postmark() { --in_use; }

    static inline std::atomic<std::size_t> in_use = 0;
  };

  struct letter {
    std::exception_ptr error;
    fault cause;
    postmark counted{};
  };

  struct pending_check {
    std::shared_ptr<milestone> end;
    std::function<void()> call;
    postmark counted{};
  };
  using check_list = std::list<pending_check>;

  void run(const pending_check &due) noexcept;
  void run_oldest_checks();
  /// Returns them, since their commands may hold the last references to this mailbox.
  check_list run_due_checks();
  void post(const fault &cause, const std::string &consequence);

  std::vector<letter> take_letters();
  void add_letters(std::vector<letter> inherited);
  void deliver_without_throwing() noexcept;

  const handler m_handler;
  const std::shared_ptr<mailbox> m_heir;
  std::mutex m_mutex;
  std::vector<letter> m_letters;
  /// Held while a check runs, so that no delivery misses its error. Taken before `m_mutex`.
  std::mutex m_checks_mutex;
  check_list m_checks;
  std::atomic<bool> m_holds_fault = false;
  const void *m_last_lost_device = nullptr;
  bool m_knows_own_device_is_lost = false;
  std::atomic<bool> m_is_closed = false;
  std::atomic<bool> m_is_heir = false;
  std::set<std::weak_ptr<mailbox>, std::owner_less<>> m_followed;
  /// When `m_followed` reaches this size, its expired entries are removed.
  std::size_t m_followed_limit = 0;
};

/// Writes "sheaf: <heading>: <what>" to the standard error.
void print_error(const char *heading, const std::exception_ptr &error) noexcept;

/// Prints an error that no handler will get. The process then cannot end with status 0.
void report_unheard(const char *heading, const std::exception_ptr &error) noexcept;
inline std::atomic<bool> has_unheard_error = false;

} // namespace sheaf::core
