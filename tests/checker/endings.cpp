// However a process ends, its own faults are reported and give it the status 66.
// RUN: sheaf++ -fsycl -O0 -Xarch_device -fsanitize=address %s -o %t
// RUN: rm -f %t.sarif* && not env SHEAF_CHECK_SARIF=%t.sarif %t > %t.out 2> %t.log
// RUN: FileCheck %s < %t.out
// RUN: grep -c 'error: .*out-of-bounds' %t.log | grep -x 4
// RUN: grep -l out-of-bounds.,.level %t.sarif %t.sarif.* | count 4
// RUN: %if gdb %{ gdb -batch -nx -ex 'set breakpoint pending on' -ex 'break sheaf_check_on_report' \
// RUN:   -ex run -ex backtrace %t 2>&1 | FileCheck %s --check-prefix=GDB %}
// GDB: #0 {{.*}} sheaf_check_on_report
// GDB: #{{.*}}endings.cpp:[[# @LINE + 16]]
#include <sycl/sycl.hpp>

#include <cstdio>

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

void overrun() {
  sycl::queue queue;
  int *const data = sycl::malloc_device<int>(100, queue);
  queue
      .parallel_for(101,
                    [=](std::size_t at) { //
                      data[at] = 1;
                    })
      .wait();
  sycl::free(data, queue);
}

void run_in_child(const char *name, void (*body)()) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    body();
    std::exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  std::printf("%s: %d\n", name, WEXITSTATUS(status));
}

} // namespace

int main() {
  // CHECK: exit: 66
  run_in_child("exit", overrun);
  // CHECK-NEXT: _exit in a library: 66
  run_in_child("_exit in a library", [] {
    overrun();
    reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "_exit"))(0);
  });
  // CHECK-NEXT: abort: 66
  run_in_child("abort", [] {
    overrun();
    std::abort();
  });
  overrun();
  // CHECK-NEXT: after the parent's fault: 3
  run_in_child("after the parent's fault", [] { _exit(3); });
}
