#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const stencil problem(session.size());
  const int n = problem.n;
  const float *heat = session.upload(problem.heat);
  float *next = session.output<float>(problem.cells);
  const sycl::nd_range<3> cube(
      sycl::range<3>(n, n, n),
      sycl::range<3>(stencil::group_z, stencil::group_y, stencil::group_x));

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(cube, [=](sycl::nd_item<3> item) {
      const int z = item.get_global_id(0), y = item.get_global_id(1), x = item.get_global_id(2);
      const int i = (z * n + y) * n + x;
      if (x == 0 || x == n - 1 || y == 0 || y == n - 1 || z == 0 || z == n - 1) {
        next[i] = heat[i];
        return;
      }
      const float around =
          heat[i - 1] + heat[i + 1] + heat[i - n] + heat[i + n] + heat[i - n * n] + heat[i + n * n];
      next[i] = stencil::centre * heat[i] + stencil::neighbour * around;
    });
  });
  problem.check(session.download(next, problem.cells));
}
