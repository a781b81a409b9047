#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int block = tree_sum::group_size;

__global__ void sum_blocks(const float *__restrict__ values, float *__restrict__ sums, int n) {
  __shared__ float partial[block];
  const int local = threadIdx.x;
  const int i = blockIdx.x * tree_sum::per_group + local;
  float sum = i < n ? values[i] : 0.0f;
  if (i + block < n) sum += values[i + block];
  partial[local] = sum;
  for (int stride = block / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (local < stride) partial[local] += partial[local + stride];
  }
  if (local == 0) sums[blockIdx.x] = partial[0];
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const tree_sum problem(session.size());
  const float *values = session.upload(problem.values);
  float *sums = session.output<float>(problem.groups);

  session.measure(problem.work(), [&] {
    sum_blocks<<<problem.groups, block, 0, session.stream>>>(values, sums, problem.n);
  });
  problem.check(session.download(sums, problem.groups));
}
