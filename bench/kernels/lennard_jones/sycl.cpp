#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const lennard_jones problem(session.size());
  const int n = problem.n;
  const triple *atoms = session.upload(problem.atoms);
  const int *list = session.upload(problem.list);
  auto *forces = session.output<triple>(n);
  const sycl::nd_range<1> grid = bench::covering(n, lennard_jones::group_size);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(grid, [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      if (i < n) forces[i] = lennard_jones::force(atoms, list, i, n);
    });
  });
  problem.check(session.download(forces, n));
}
