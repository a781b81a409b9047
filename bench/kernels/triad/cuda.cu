#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void scale_and_add(double *__restrict__ a, const double *__restrict__ b,
                              const double *__restrict__ c, double scalar, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + scalar * c[i];
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const triad problem(session.size());
  const int n = problem.n, block = 256;
  const double *b = session.upload(problem.b), *c = session.upload(problem.c);
  double *a = session.output<double>(n);

  session.measure(problem.work(), [&] {
    scale_and_add<<<bench::groups_for(n, block), block, 0, session.stream>>>(a, b, c,
                                                                             problem.scalar, n);
  });
  problem.check(session.download(a, n));
}
