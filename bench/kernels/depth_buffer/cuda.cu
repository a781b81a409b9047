#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int block = depth_buffer::group_size;

__global__ void keep_nearest(const splat *__restrict__ points, unsigned *nearest, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicMin(&nearest[points[i].pixel], points[i].depth);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const depth_buffer problem(session.size());
  const splat *points = session.upload(problem.points);
  auto *nearest = session.output<unsigned>(problem.pixels);

  session.measure(problem.work(), [&] {
    cudaMemsetAsync(nearest, 0xff, problem.pixels * sizeof(unsigned), session.stream);
    keep_nearest<<<bench::groups_for(problem.n, block), block, 0, session.stream>>>(points, nearest,
                                                                                    problem.n);
  });
  problem.check(session.download(nearest, problem.pixels));
}
