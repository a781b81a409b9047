#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const matvec problem(session.size());
  const int rows = problem.rows, columns = problem.columns;
  const float *matrix = session.upload(problem.matrix), *x = session.upload(problem.x);
  float *y = session.output<float>(rows);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(rows, matvec::group_size),
                               [=](sycl::nd_item<1> item) {
                                 const int row = item.get_global_id(0);
                                 if (row >= rows) return;
                                 float sum = 0;
                                 for (int i = 0; i < columns; ++i)
                                   sum += matrix[row * columns + i] * x[i];
                                 y[row] = sum;
                               });
  });
  problem.check(session.download(y, rows));
}
