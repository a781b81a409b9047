// For tests that end or spoil their process. Start every child before the first queue is made.
#pragma once

#include "check.hpp"

#include <csignal>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace test {

/// Runs `body` in a forked process, and leaves that through `exit` with what it returns.
class child {
public:
  explicit child(int (*body)()) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    m_process = fork();
    if (m_process == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL); // A test that is ended for hanging leaves nothing behind.
      dup2(ends[1], STDOUT_FILENO);
      dup2(ends[1], STDERR_FILENO);
      std::exit(body());
    }
    close(ends[1]);
    m_output = ends[0];
  }

  /// Waits for its end. It must have printed `words`.
  void expect(int status, const char *words = "", const char *file = __builtin_FILE(),
              int line = __builtin_LINE()) const {
    std::string printed;
    for (char next = 0; read(m_output, &next, 1) == 1;) printed += next;
    int outcome = 0;
    CHECK(waitpid(m_process, &outcome, 0) == m_process);
    if (!WIFEXITED(outcome) || WEXITSTATUS(outcome) != status ||
        printed.find(words) == printed.npos)
      fail(file, line, "the child's wait status is " + std::to_string(outcome) + ":\n" + printed);
  }

private:
  pid_t m_process;
  int m_output;
};

} // namespace test
