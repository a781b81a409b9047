#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void stream_and_collide(const double *__restrict__ before, double *__restrict__ after,
                                   int height, int width) {
  lattice::step(before, after, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.x * blockDim.x + threadIdx.x, height, width);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const lattice problem(session.size());
  const int height = problem.height, width = problem.width;
  const double *before = session.upload(problem.before);
  auto *after = session.output<double>(problem.values);
  const dim3 block(lattice::group_x, lattice::group_y), grid(width / block.x, height / block.y);

  session.measure(problem.work(), [&] {
    stream_and_collide<<<grid, block, 0, session.stream>>>(before, after, height, width);
  });
  problem.check(session.download(after, problem.values));
}
