#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const chacha problem(session.size());
  const int n = problem.n, rounds = problem.rounds;
  const std::uint32_t *keys = session.upload(problem.keys);
  auto *hashes = session.output<std::uint32_t>(n);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(n, chacha::group_size), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      if (i < n) hashes[i] = chacha::hash(keys[i], rounds);
    });
  });
  problem.check(session.download(hashes, n));
}
