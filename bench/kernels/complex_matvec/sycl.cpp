#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const complex_matvec problem(session.size());
  const int rows = problem.rows, columns = problem.columns;
  const auto *matrix = reinterpret_cast<const sycl::float2 *>(session.upload(problem.matrix));
  const auto *x = reinterpret_cast<const sycl::float2 *>(session.upload(problem.x));
  float *y = session.output<float>(2 * rows);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(rows, 128), [=](sycl::nd_item<1> item) {
      const int row = item.get_global_id(0);
      if (row >= rows) return;
      float real = 0, imaginary = 0;
      for (int i = 0; i < columns; ++i) {
        const sycl::float2 a = matrix[row * columns + i], b = x[i];
        real += a.x() * b.x() - a.y() * b.y();
        imaginary += a.x() * b.y() + a.y() * b.x();
      }
      y[2 * row] = real;
      y[2 * row + 1] = imaginary;
    });
  });
  problem.check(session.download(y, 2 * rows));
}
