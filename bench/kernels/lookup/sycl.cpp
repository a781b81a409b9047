#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const lookup problem(session.size());
  const int n = problem.n, points = problem.points;
  const grid_point *table = session.upload(problem.table);
  const double *energies = session.upload(problem.energies);
  auto *found = session.output<double>(n);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(n, lookup::group_size), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      if (i < n) found[i] = lookup::interpolate(table, points, energies[i]);
    });
  });
  problem.check(session.download(found, n));
}
