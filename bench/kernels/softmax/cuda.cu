#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int lanes = softmax::lanes;

__global__ void normalise_rows(const float *__restrict__ scores, float *__restrict__ shares,
                               int rows, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / lanes, lane = threadIdx.x % lanes;
  if (row >= rows) return;
  const float *in = scores + row * columns;
  float *out = shares + row * columns;

  float top = -INFINITY;
  for (int i = lane; i < columns; i += lanes) top = fmaxf(top, in[i]);
  for (int mask = lanes / 2; mask > 0; mask /= 2)
    top = fmaxf(top, __shfl_xor_sync(bench::whole_warp, top, mask));
  float sum = 0;
  for (int i = lane; i < columns; i += lanes) sum += expf(in[i] - top);
  for (int mask = lanes / 2; mask > 0; mask /= 2)
    sum += __shfl_xor_sync(bench::whole_warp, sum, mask);
  const float scale = 1.0f / sum;
  for (int i = lane; i < columns; i += lanes) out[i] = expf(in[i] - top) * scale;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const softmax problem(session.size());
  const int rows = problem.rows, block = softmax::group_size;
  const float *scores = session.upload(problem.scores);
  float *shares = session.output<float>(problem.elements);

  session.measure(problem.work(), [&] {
    normalise_rows<<<bench::groups_for(rows * lanes, block), block, 0, session.stream>>>(
        scores, shares, rows, problem.columns);
  });
  problem.check(session.download(shares, problem.elements));
}
