#include "support/sycl_session.hpp"

#include "problem.hpp"

using record = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const random_walk problem(session.size());
  const int walkers = problem.walkers, steps = problem.steps;
  int *farthest = session.output<int>(random_walk::bins);

  session.measure(problem.work(), [&] {
    session.queue.memset(farthest, 0, random_walk::bins * sizeof(int));
    session.queue.parallel_for(bench::covering(walkers, 128), [=](sycl::nd_item<1> item) {
      const int walker = item.get_global_id(0);
      if (walker >= walkers) return;
      const int distance = random_walk::walk(walker, steps);
      const record best(farthest[walker % random_walk::bins]);
      int seen = best.load();
      while (seen < distance && !best.compare_exchange_weak(seen, distance)) {
      }
    });
  });
  problem.check(session.download(farthest, random_walk::bins));
}
