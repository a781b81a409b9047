#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const spmv problem(session.size());
  const int rows = problem.rows;
  const int *row_start = session.upload(problem.row_start),
            *columns = session.upload(problem.columns);
  const float *entries = session.upload(problem.entries), *x = session.upload(problem.x);
  float *y = session.output<float>(rows);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(rows, spmv::group_size), [=](sycl::nd_item<1> item) {
      const int row = item.get_global_id(0);
      if (row >= rows) return;
      float sum = 0;
      for (int i = row_start[row]; i < row_start[row + 1]; ++i) sum += entries[i] * x[columns[i]];
      y[row] = sum;
    });
  });
  problem.check(session.download(y, rows));
}
