// A program that blocks a signal in its own threads gets it from sigwait.
// BUILD: -O1
// NOT ON x86_64-w64-mingw32: Windows has no signal masks
#include "check.hpp"
#include "gate.hpp"

#include <csignal>

#include <unistd.h>

int main() {
  sycl::queue queue;
  constexpr std::size_t count = 1 << 20;
  int *const data = sycl::malloc_device<int>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { data[i] = 1; }).wait();
  test::gate running_task(queue);

  for (const int number : {SIGTERM, SIGINT, SIGUSR1, SIGALRM}) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, number);
    pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
    kill(getpid(), number);
    int got = 0;
    CHECK(sigwait(&wanted, &got) == 0 && got == number);
  }
  running_task.open();
  queue.wait();
  sycl::free(data, queue);
}
