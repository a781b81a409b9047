#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void attract(const body *__restrict__ bodies, acceleration *__restrict__ result, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const body self = bodies[i];
  acceleration sum = {0, 0, 0};
  for (int j = 0; j < n; ++j) {
    const body other = bodies[j];
    const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + nbody::softening);
    const float pull = other.mass * inverse * inverse * inverse;
    sum.x += dx * pull;
    sum.y += dy * pull;
    sum.z += dz * pull;
  }
  result[i] = sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const nbody problem(session.size());
  const int n = problem.n, block = nbody::group_size;
  const body *bodies = session.upload(problem.bodies);
  auto *result = session.output<acceleration>(n);

  session.measure(problem.work(), [&] {
    attract<<<bench::groups_for(n, block), block, 0, session.stream>>>(bodies, result, n);
  });
  problem.check(session.download(result, n));
}
