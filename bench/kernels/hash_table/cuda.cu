#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void insert(const unsigned *__restrict__ keys, unsigned *table, int n, unsigned last) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const unsigned key = keys[i];
  for (unsigned slot = hash_table::hash(key) & last;; slot = (slot + 1) & last) {
    const unsigned seen = atomicCAS(&table[slot], hash_table::empty, key);
    if (seen == hash_table::empty || seen == key) return;
  }
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const hash_table problem(session.size());
  const int n = problem.n, block = hash_table::group_size;
  const unsigned *keys = session.upload(problem.keys);
  auto *table = session.output<unsigned>(problem.slots);

  session.measure(problem.work(), [&] {
    cudaMemsetAsync(table, 0, problem.slots * sizeof(unsigned), session.stream);
    insert<<<bench::groups_for(n, block), block, 0, session.stream>>>(keys, table, n,
                                                                      problem.slots - 1);
  });
  problem.check(session.download(table, problem.slots));
}
