#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const lattice problem(session.size());
  const int height = problem.height, width = problem.width;
  const double *before = session.upload(problem.before);
  auto *after = session.output<double>(problem.values);
  const sycl::nd_range<2> grid(sycl::range<2>(height, width),
                               sycl::range<2>(lattice::group_y, lattice::group_x));

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(grid, [=](sycl::nd_item<2> item) {
      lattice::step(before, after, item.get_global_id(0), item.get_global_id(1), height, width);
    });
  });
  problem.check(session.download(after, problem.values));
}
