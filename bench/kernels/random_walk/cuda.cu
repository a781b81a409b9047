#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void walk(int *farthest, int walkers, int steps) {
  const int walker = blockIdx.x * blockDim.x + threadIdx.x;
  if (walker >= walkers) return;
  const int distance = random_walk::walk(walker, steps);
  int *best = &farthest[walker % random_walk::bins];
  for (int seen = *static_cast<volatile int *>(best); seen < distance;) {
    const int before = atomicCAS(best, seen, distance);
    if (before == seen) break;
    seen = before;
  }
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const random_walk problem(session.size());
  const int walkers = problem.walkers, steps = problem.steps;
  int *farthest = session.output<int>(random_walk::bins);

  session.measure(problem.work(), [&] {
    bench::succeed(cudaMemsetAsync(farthest, 0, random_walk::bins * sizeof(int), session.stream));
    walk<<<(walkers + 127) / 128, 128, 0, session.stream>>>(farthest, walkers, steps);
  });
  problem.check(session.download(farthest, random_walk::bins));
}
