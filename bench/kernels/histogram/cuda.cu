#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int bins = histogram::bins, block = histogram::group_size;

__global__ void count_bytes(const std::uint8_t *__restrict__ bytes, unsigned *counts, int n) {
  __shared__ unsigned partial[bins];
  const int local = threadIdx.x, first = blockIdx.x * histogram::per_group;
  const int last = min(first + histogram::per_group, n);
  for (int bin = local; bin < bins; bin += block) partial[bin] = 0;
  __syncthreads();
  for (int i = first + local; i < last; i += block) atomicAdd(&partial[bytes[i]], 1);
  __syncthreads();
  for (int bin = local; bin < bins; bin += block) atomicAdd(&counts[bin], partial[bin]);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const histogram problem(session.size());
  const std::uint8_t *bytes = session.upload(problem.bytes);
  auto *counts = session.output<unsigned>(bins);

  session.measure(problem.work(), [&] {
    cudaMemsetAsync(counts, 0, bins * sizeof(unsigned), session.stream);
    count_bytes<<<problem.groups, block, 0, session.stream>>>(bytes, counts, problem.n);
  });
  problem.check(session.download(counts, bins));
}
