// A process that the program cannot notice: `wait` does not see it, and its end raises no SIGCHLD.
//
// Orphaning it would not do, since a container's first process or a subreaper adopts orphans. Linux
// does hide a child that was cloned with no exit signal, but only until that child calls `exec`. So
// such a clone, the keeper, stays between the program and the child. It shares the program's
// memory, which makes it cheap however large the program is.
#pragma once

#include <functional>
#include <memory>

#include <sys/types.h>

namespace sheaf {

class hidden_child {
public:
  /// Calls `posix_spawn` and returns its result. It must give the child a process group of its own,
  /// and must neither allocate nor lock.
  using spawner = std::function<int(pid_t &child)>;

  /// Throws std::system_error.
  explicit hidden_child(const spawner &spawn);

  /// Kills the child unless it has ended, and returns its status as `waitpid` gives it. The
  /// program's exit does the same, so that no other process has to adopt the child.
  int end() const;

  /// Never returns once the program's exit has begun to end children, unless this thread is the one
  /// that exits. Their loss is then no error to report.
  static void stop_if_exiting();

  struct state;

private:
  std::shared_ptr<state> m_state;
};

} // namespace sheaf
