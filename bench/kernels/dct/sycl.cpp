#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const dct problem(session.size());
  constexpr int side = dct::side;
  const int width = problem.width;
  const float *image = session.upload(problem.image), *basis = session.upload(problem.basis);
  float *coefficients = session.output<float>(problem.pixels);
  const sycl::range<2> shape(side, side);
  const sycl::nd_range<2> grid(sycl::range<2>(width, width), shape);

  session.measure(problem.work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float, 2> block(shape, handler), rows(shape, handler);
      handler.parallel_for(grid, [=](sycl::nd_item<2> item) {
        const int y = item.get_local_id(0), x = item.get_local_id(1);
        const int i = item.get_global_id(0) * width + item.get_global_id(1);
        block[y][x] = image[i];
        sycl::group_barrier(item.get_group());
        float sum = 0;
        for (int k = 0; k < side; ++k) sum += block[y][k] * basis[k * side + x];
        rows[y][x] = sum;
        sycl::group_barrier(item.get_group());
        sum = 0;
        for (int k = 0; k < side; ++k) sum += rows[k][x] * basis[k * side + y];
        coefficients[i] = sum;
      });
    });
  });
  problem.check(session.download(coefficients, problem.pixels));
}
