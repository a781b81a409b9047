#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void multiply(const float2 *__restrict__ matrix, const float2 *__restrict__ x,
                         float *__restrict__ y, int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float real = 0, imaginary = 0;
  for (int i = 0; i < columns; ++i) {
    const float2 a = matrix[row * columns + i], b = x[i];
    real += a.x * b.x - a.y * b.y;
    imaginary += a.x * b.y + a.y * b.x;
  }
  y[2 * row] = real;
  y[2 * row + 1] = imaginary;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const complex_matvec problem(session.size());
  const int rows = problem.rows, columns = problem.columns;
  const auto *matrix = reinterpret_cast<const float2 *>(session.upload(problem.matrix));
  const auto *x = reinterpret_cast<const float2 *>(session.upload(problem.x));
  float *y = session.output<float>(2 * rows);

  session.measure(problem.work(), [&] {
    multiply<<<(rows + 127) / 128, 128, 0, session.stream>>>(matrix, x, y, rows, columns);
  });
  problem.check(session.download(y, 2 * rows));
}
