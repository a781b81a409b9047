// For tests that end or spoil their process. Start every child before the first queue is made.
#pragma once

#include "system.hpp"

#include <csignal>

#ifndef _WIN32
#include <sys/prctl.h>
#include <sys/wait.h>
#endif

namespace test {

/// Runs `body` in another process, and leaves that through `exit` with what it returns.
class child {
public:
  explicit child(int (*body)()) { start(body); }

  /// Waits for its end. It must have printed `words`.
  void expect(int status, const char *words = "", const char *file = __builtin_FILE(),
              int line = __builtin_LINE()) const {
    const std::string printed = read_all(m_output);
    const int outcome = finish();
    if (outcome != status || printed.find(words) == printed.npos)
      fail(file, line, "the child's status is " + std::to_string(outcome) + ":\n" + printed);
  }

private:
#ifdef _WIN32
  /// The program runs again, up to the child whose number it is given.
  void start(int (*body)()) {
    static int count = 0;
    static const bool is_child = std::getenv("TEST_CHILD") != nullptr;
    const std::string number = std::to_string(count++);
    if (is_child) {
      if (number == std::getenv("TEST_CHILD")) std::exit(body());
      return;
    }
    set_variable("TEST_CHILD", number.c_str());
    m_output = start_again("");
  }

  int finish() const { return _pclose(m_output); }
#else
  void start(int (*body)()) {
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
    m_output = fdopen(ends[0], "r");
  }

  /// Negative for a signal.
  int finish() const {
    int outcome = 0;
    CHECK(waitpid(m_process, &outcome, 0) == m_process);
    std::fclose(m_output);
    return WIFEXITED(outcome) ? WEXITSTATUS(outcome) : -WTERMSIG(outcome);
  }

  pid_t m_process;
#endif
  std::FILE *m_output = nullptr;
};

} // namespace test
