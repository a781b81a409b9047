#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const projection problem(session.size());
  const int rows = problem.rows, columns = problem.columns;
  const float *matrix = session.upload(problem.matrix),
              *direction = session.upload(problem.direction);
  float *lengths = session.output<float>(columns);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(sycl::range<2>(columns, 1), [=](sycl::item<2> item) {
      const int column = item[0];
      float sum = 0;
      for (int row = 0; row < rows; ++row) sum += direction[row] * matrix[row * columns + column];
      lengths[column] = sum;
    });
  });
  problem.check(session.download(lengths, columns));
}
