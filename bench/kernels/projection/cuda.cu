#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void project(const float *__restrict__ matrix, const float *__restrict__ direction,
                        float *__restrict__ lengths, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += direction[row] * matrix[row * columns + column];
  lengths[column] = sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const projection problem(session.size());
  const int rows = problem.rows, columns = problem.columns;
  const float *matrix = session.upload(problem.matrix),
              *direction = session.upload(problem.direction);
  float *lengths = session.output<float>(columns);

  session.measure(problem.work(), [&] {
    project<<<(columns + 255) / 256, 256, 0, session.stream>>>(matrix, direction, lengths, rows,
                                                               columns);
  });
  problem.check(session.download(lengths, columns));
}
