#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void iterate(float *sums, int rounds, float factor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  sums[i] = multiply_add::run(i, rounds, factor);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const multiply_add problem(session.size());
  const int block = multiply_add::group_size;
  float *sums = session.output<float>(problem.n);

  session.measure(problem.work(), [&] {
    iterate<<<problem.n / block, block, 0, session.stream>>>(sums, problem.rounds, problem.factor);
  });
  problem.check(session.download(sums, problem.n));
}
