#include "libraries/math/blas/host_library.hpp"

#include "support/settings.hpp"
#include "support/system/process_limits.hpp"
#include "support/system/threads.hpp"

#include <algorithm>
#include <cstdlib>
#include <list>
#include <vector>

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

namespace sheaf::math {
namespace {

unsigned thread_count() {
  if (is_sequential()) return 1;
  if (const unsigned chosen = settings::current().cpu_threads) return chosen;
  const unsigned cores = process_cores().size();
  return std::min(cores, cgroup_limits::current().cores.value_or(cores));
}

/// OpenBLAS's settings, for as long as it takes to load it. `setenv` could free the list that
/// another thread is searching, so this shows a longer copy, which is never freed.
class openblas_settings {
public:
  openblas_settings() {
    // Static, so that a leak checker still sees them.
    static auto &lists = *new std::list<std::vector<char *>>;
    static auto &texts = *new std::list<std::string>;
    std::vector<char *> &list = lists.emplace_back();
    for (char **each = environ; each && *each; ++each) list.push_back(*each);
    const auto add = [&](const std::string &setting) {
      list.push_back(texts.emplace_back(setting).data());
    };
    // An idle thread spins for 2 to this power of cycles, which spans the gap between two calls.
    // OpenBLAS's own default would take the cores from the kernels that follow a call.
    if (!std::getenv("OPENBLAS_THREAD_TIMEOUT")) add("OPENBLAS_THREAD_TIMEOUT=21");
    if (!std::getenv("OPENBLAS_NUM_THREADS"))
      add("OPENBLAS_NUM_THREADS=" + std::to_string(thread_count()));
    list.push_back(nullptr);
    environ = m_shown = list.data();
  }
  openblas_settings(const openblas_settings &) = delete;
  openblas_settings &operator=(const openblas_settings &) = delete;
  ~openblas_settings() {
    if (environ == m_shown) environ = m_before;
  }

private:
  char **const m_before = environ;
  char **m_shown;
};

/// The library's threads inherit the cores of the thread that loads it, which may be pinned.
class unpinned {
public:
  unpinned() {
    cpu_set_t all{};
    for (const unsigned core : process_cores()) CPU_SET(core, &all);
    m_has_changed = sched_getaffinity(0, sizeof m_before, &m_before) == 0 &&
                    sched_setaffinity(0, sizeof all, &all) == 0;
  }
  unpinned(const unpinned &) = delete;
  unpinned &operator=(const unpinned &) = delete;
  ~unpinned() {
    if (m_has_changed) sched_setaffinity(0, sizeof m_before, &m_before);
  }

private:
  cpu_set_t m_before{};
  bool m_has_changed;
};

} // namespace

// The driver defines this symbol.
bool is_sequential() { return dlsym(RTLD_DEFAULT, "sheaf_mkl_sequential") != nullptr; }

// A library that the program has loaded already does not start again, and so stays as it is.
const vendor_library &host_blas() {
  static const vendor_library &library = *[] {
    const signals_blocked guest;
    const unpinned everywhere;
    const openblas_settings tuned;
    return new vendor_library("The CPU's BLAS",
                              {"libopenblas.so.0", "libcblas.so.3", "libblas.so.3"},
                              "install Debian's libopenblas0-pthread");
  }();
  return library;
}

} // namespace sheaf::math
