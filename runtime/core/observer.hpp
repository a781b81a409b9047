// What the scheduler tells a tool that watches it. Calls come from any thread, some under the
// scheduler's locks, so an observer neither blocks nor calls back.
#pragma once

#include "runtime/backend/witness.hpp"
#include "runtime/core/command.hpp"

namespace sheaf::core {

class observer : public backend::witness {
public:
  /// Set at most once, before there is any queue.
  static inline observer *current = nullptr;

  /// Fills in a new command's `stamp`.
  virtual void created(command &) noexcept = 0;
  /// It has been issued or held. `by` is null for a host accessor.
  virtual void admitted(const command &, const queue *by, std::size_t bytes,
                        const dependency_list &) noexcept = 0;
  /// It was held, and is now on its lane.
  virtual void issued(const command &) noexcept = 0;
  virtual void reached(const lane &, std::uint64_t position) noexcept = 0;
  /// `command` is zero for a wait that is not for one command.
  virtual void waited(const char *what, std::uint64_t command, std::uint64_t start) noexcept = 0;

  backend::work_label label_of(const command &subject) noexcept {
    return {this, subject.stamp.number, subject.stamp.name};
  }

protected:
  ~observer() = default;
};

/// Reports its own lifetime as a wait.
class observed_wait {
public:
  explicit observed_wait(const char *what, std::uint64_t command = 0) noexcept
      : m_what(what), m_command(command), m_start(observer::current ? ticks_now() : 0) {}
  observed_wait(const observed_wait &) = delete;
  observed_wait &operator=(const observed_wait &) = delete;
  ~observed_wait() {
    if (observer::current) observer::current->waited(m_what, m_command, m_start);
  }

private:
  const char *m_what;
  std::uint64_t m_command;
  std::uint64_t m_start;
};

} // namespace sheaf::core
