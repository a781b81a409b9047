#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const mandelbrot problem(session.size());
  const int n = problem.n, limit = problem.limit;
  int *counts = session.output<int>(problem.pixels);
  const sycl::nd_range<2> image(sycl::range<2>(n, n),
                                sycl::range<2>(mandelbrot::tile, mandelbrot::tile));

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(image, [=](sycl::nd_item<2> item) {
      const int y = item.get_global_id(0), x = item.get_global_id(1);
      counts[y * n + x] = mandelbrot::escape_time(x, y, n, limit);
    });
  });
  problem.check(session.download(counts, problem.pixels));
}
