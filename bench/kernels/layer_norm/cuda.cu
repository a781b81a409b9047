#include "support/cuda_session.cuh"

#include "problem.hpp"

#include <cub/block/block_reduce.cuh>

constexpr int block = layer_norm::group_size;

__device__ float average(float part, int columns) {
  using reduce = cub::BlockReduce<float, block>;
  __shared__ reduce::TempStorage storage;
  __shared__ float total;
  const float sum = reduce(storage).Sum(part);
  if (threadIdx.x == 0) total = sum;
  __syncthreads();
  return total / static_cast<float>(columns);
}

__global__ void normalise(const float *__restrict__ values, const float *__restrict__ gain,
                          float *__restrict__ normalised, int columns) {
  const int local = threadIdx.x, first = blockIdx.x * columns;
  float sum = 0, squares = 0;
  for (int i = local; i < columns; i += block) sum += values[first + i];
  const float mean = average(sum, columns);
  for (int i = local; i < columns; i += block)
    squares += (values[first + i] - mean) * (values[first + i] - mean);
  const float scale = rsqrtf(average(squares, columns) + layer_norm::epsilon);
  for (int i = local; i < columns; i += block)
    normalised[first + i] = (values[first + i] - mean) * scale * gain[i];
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const layer_norm problem(session.size());
  const float *values = session.upload(problem.values), *gain = session.upload(problem.gain);
  float *normalised = session.output<float>(problem.elements);

  session.measure(problem.work(), [&] {
    normalise<<<problem.rows, block, 0, session.stream>>>(values, gain, normalised,
                                                          problem.columns);
  });
  problem.check(session.download(normalised, problem.elements));
}
