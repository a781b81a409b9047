#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int block = bitonic::group_size;

__global__ void sort_tiles(const int *__restrict__ keys, int *__restrict__ sorted) {
  __shared__ int tile[block];
  const int local = threadIdx.x, i = blockIdx.x * block + local;
  tile[local] = keys[i];
  __syncthreads();
  for (int run = 2; run <= block; run *= 2) {
    for (int distance = run / 2; distance > 0; distance /= 2) {
      const int partner = local ^ distance;
      if (partner > local) {
        const int low = tile[local], high = tile[partner];
        if ((low > high) == ((local & run) == 0)) {
          tile[local] = high;
          tile[partner] = low;
        }
      }
      __syncthreads();
    }
  }
  sorted[i] = tile[local];
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const bitonic problem(session.size());
  const int *keys = session.upload(problem.keys);
  int *sorted = session.output<int>(problem.n);

  session.measure(problem.work(), [&] {
    sort_tiles<<<problem.n / block, block, 0, session.stream>>>(keys, sorted);
  });
  problem.check(session.download(sorted, problem.n));
}
