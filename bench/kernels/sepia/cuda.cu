#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void tint(const rgb *__restrict__ image, rgb *__restrict__ tinted, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) tinted[i] = sepia::tint(image[i]);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const sepia problem(session.size());
  const int n = problem.n, block = 256;
  const rgb *image = session.upload(problem.image);
  auto *tinted = session.output<rgb>(n);

  session.measure(problem.work(), [&] {
    tint<<<bench::groups_for(n, block), block, 0, session.stream>>>(image, tinted, n);
  });
  problem.check(session.download(tinted, n));
}
