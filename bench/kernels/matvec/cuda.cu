#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void multiply(const float *__restrict__ matrix, const float *__restrict__ x,
                         float *__restrict__ y, int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int i = 0; i < columns; ++i) sum += matrix[row * columns + i] * x[i];
  y[row] = sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const matvec problem(session.size());
  const int rows = problem.rows, block = matvec::group_size;
  const float *matrix = session.upload(problem.matrix), *x = session.upload(problem.x);
  float *y = session.output<float>(rows);

  session.measure(problem.work(), [&] {
    multiply<<<bench::groups_for(rows, block), block, 0, session.stream>>>(matrix, x, y, rows,
                                                                           problem.columns);
  });
  problem.check(session.download(y, rows));
}
