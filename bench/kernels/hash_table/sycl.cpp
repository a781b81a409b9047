#include "support/sycl_session.hpp"

#include "problem.hpp"

using entry = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device,
                               sycl::access::address_space::global_space>;

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const hash_table problem(session.size());
  const int n = problem.n;
  const unsigned last = problem.slots - 1;
  const unsigned *keys = session.upload(problem.keys);
  auto *table = session.output<unsigned>(problem.slots);
  const sycl::nd_range<1> grid = bench::covering(n, hash_table::group_size);

  session.measure(problem.work(), [&] {
    session.queue.memset(table, 0, problem.slots * sizeof(unsigned));
    session.queue.parallel_for(grid, [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      if (i >= n) return;
      const unsigned key = keys[i];
      for (unsigned slot = hash_table::hash(key) & last;; slot = (slot + 1) & last) {
        unsigned seen = hash_table::empty;
        if (entry(table[slot]).compare_exchange_strong(seen, key) || seen == key) return;
      }
    });
  });
  problem.check(session.download(table, problem.slots));
}
