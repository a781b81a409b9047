#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void softmax(const float *__restrict__ in, float *__restrict__ out, int rows,
                        int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float largest = in[row * columns], sum = 0;
  for (int i = 0; i < columns; ++i) largest = fmaxf(largest, in[row * columns + i]);
  for (int i = 0; i < columns; ++i) sum += expf(in[row * columns + i] - largest);
  for (int i = 0; i < columns; ++i)
    out[row * columns + i] = expf(in[row * columns + i] - largest) / sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const row_softmax problem(session.size());
  const int rows = problem.rows, columns = problem.columns;
  const float *in = session.upload(problem.in);
  float *out = session.output<float>(problem.in.size());

  session.measure(problem.work(), [&] {
    softmax<<<(rows + 127) / 128, 128, 0, session.stream>>>(in, out, rows, columns);
  });
  problem.check(session.download(out, problem.in.size()));
}
