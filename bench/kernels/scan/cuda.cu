#include "support/cuda_session.cuh"

#include "problem.hpp"

#include <cub/block/block_scan.cuh>

constexpr int block = scan::group_size;
using block_scan = cub::BlockScan<int, block, cub::BLOCK_SCAN_WARP_SCANS>;

__global__ void scan_blocks(const int *__restrict__ values, int *__restrict__ sums,
                            int *__restrict__ totals, int n) {
  __shared__ block_scan::TempStorage storage;
  const int i = blockIdx.x * block + threadIdx.x;
  int sum;
  block_scan(storage).InclusiveSum(i < n ? values[i] : 0, sum);
  if (i < n) sums[i] = sum;
  if (threadIdx.x == block - 1) totals[blockIdx.x] = sum;
}

__global__ void scan_totals(int *totals, int blocks) {
  __shared__ block_scan::TempStorage storage;
  int carry = 0;
  for (int start = 0; start < blocks; start += block) {
    const int i = start + threadIdx.x;
    int sum, total;
    block_scan(storage).InclusiveSum(i < blocks ? totals[i] : 0, sum, total);
    if (i < blocks) totals[i] = carry + sum;
    carry += total;
    __syncthreads();
  }
}

__global__ void add_offsets(int *__restrict__ sums, const int *__restrict__ totals, int n) {
  const int i = blockIdx.x * block + threadIdx.x;
  if (blockIdx.x > 0 && i < n) sums[i] += totals[blockIdx.x - 1];
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const scan problem(session.size());
  const int n = problem.n, blocks = problem.groups;
  const int *values = session.upload(problem.values);
  int *sums = session.output<int>(n), *totals = session.output<int>(blocks);

  session.measure(problem.work(), [&] {
    scan_blocks<<<blocks, block, 0, session.stream>>>(values, sums, totals, n);
    scan_totals<<<1, block, 0, session.stream>>>(totals, blocks);
    add_offsets<<<blocks, block, 0, session.stream>>>(sums, totals, n);
  });
  problem.check(session.download(sums, n));
}
