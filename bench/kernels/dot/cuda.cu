#include "support/cuda_session.cuh"

#include "problem.hpp"

#include <cub/block/block_reduce.cuh>

constexpr int block = 256;

__global__ void multiply_and_sum(const double *__restrict__ a, const double *__restrict__ b,
                                 double *sum, int n) {
  using reduce = cub::BlockReduce<double, block>;
  __shared__ reduce::TempStorage storage;
  double partial = 0;
  for (int i = blockIdx.x * block + threadIdx.x; i < n; i += gridDim.x * block)
    partial += a[i] * b[i];
  partial = reduce(storage).Sum(partial);
  if (threadIdx.x == 0) atomicAdd(sum, partial);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const dot_product problem(session.size());
  const double *a = session.upload(problem.a), *b = session.upload(problem.b);
  double *sum = session.output<double>(1);
  const int resident_blocks =
      session.device.multiProcessorCount * (session.device.maxThreadsPerMultiProcessor / block);

  session.measure(problem.work(), [&] {
    cudaMemsetAsync(sum, 0, sizeof(double), session.stream);
    multiply_and_sum<<<resident_blocks, block, 0, session.stream>>>(a, b, sum, problem.n);
  });
  problem.check(session.download(sum, 1));
}
