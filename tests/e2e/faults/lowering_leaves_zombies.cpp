// A process that adopts orphans, as a container's first does, gets no child and no SIGCHLD from the
// lowering of its kernels.
// BUILD: -O2 -fsheaf-cpu-levels=1
// BACKENDS: native_cpu
// NOT ON x86_64-w64-mingw32: Windows has no zombies, and no lowering program
// NOT ON aarch64-linux-gnu: QEMU refuses to adopt orphans
#include "check.hpp"
#include "shared_array.hpp"

#include <csignal>

#include <sys/prctl.h>
#include <sys/wait.h>

int main() {
  setenv("SHEAF_CACHE_SIZE", "0", 1);
  setenv("SHEAF_SPECIALIZE", "eager", 1);
  CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  CHECK(sigprocmask(SIG_BLOCK, &signals, nullptr) == 0);

  constexpr int count = 4096;
  sycl::queue queue;
  const auto values = test::shared_array<int>(count);
  int *const out = values.get();
  for (const int step : {3, 3, 5}) {
    queue.parallel_for(count, [=](int i) { out[i] = i * step; }).wait();
    CHECK_EQ(out[100], 100 * step);
  }
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1 && errno == ECHILD);
  CHECK(sigpending(&signals) == 0 && sigismember(&signals, SIGCHLD) == 0);
}
