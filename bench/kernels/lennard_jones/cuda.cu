#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void sum_forces(const triple *__restrict__ atoms, const int *__restrict__ list,
                           triple *__restrict__ forces, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) forces[i] = lennard_jones::force(atoms, list, i, n);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const lennard_jones problem(session.size());
  const int n = problem.n, block = lennard_jones::group_size;
  const triple *atoms = session.upload(problem.atoms);
  const int *list = session.upload(problem.list);
  auto *forces = session.output<triple>(n);

  session.measure(problem.work(), [&] {
    sum_forces<<<bench::groups_for(n, block), block, 0, session.stream>>>(atoms, list, forces, n);
  });
  problem.check(session.download(forces, n));
}
