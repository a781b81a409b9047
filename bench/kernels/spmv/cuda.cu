#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void multiply(const int *__restrict__ row_start, const int *__restrict__ columns,
                         const float *__restrict__ entries, const float *__restrict__ x,
                         float *__restrict__ y, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int i = row_start[row]; i < row_start[row + 1]; ++i) sum += entries[i] * x[columns[i]];
  y[row] = sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const spmv problem(session.size());
  const int rows = problem.rows, block = spmv::group_size;
  const int *row_start = session.upload(problem.row_start),
            *columns = session.upload(problem.columns);
  const float *entries = session.upload(problem.entries), *x = session.upload(problem.x);
  float *y = session.output<float>(rows);

  session.measure(problem.work(), [&] {
    multiply<<<bench::groups_for(rows, block), block, 0, session.stream>>>(row_start, columns,
                                                                           entries, x, y, rows);
  });
  problem.check(session.download(y, rows));
}
