#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const multiply_add problem(session.size());
  float *sums = session.output<float>(problem.n);
  const sycl::nd_range<1> grid = bench::covering(problem.n, multiply_add::group_size);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(grid, [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      sums[i] = multiply_add::run(i, problem.rounds, problem.factor);
    });
  });
  problem.check(session.download(sums, problem.n));
}
