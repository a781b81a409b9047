#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void hash_keys(const std::uint32_t *__restrict__ keys,
                          std::uint32_t *__restrict__ hashes, int rounds, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) hashes[i] = chacha::hash(keys[i], rounds);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const chacha problem(session.size());
  const int n = problem.n, block = chacha::group_size;
  const std::uint32_t *keys = session.upload(problem.keys);
  auto *hashes = session.output<std::uint32_t>(n);

  session.measure(problem.work(), [&] {
    hash_keys<<<bench::groups_for(n, block), block, 0, session.stream>>>(keys, hashes,
                                                                         problem.rounds, n);
  });
  problem.check(session.download(hashes, n));
}
