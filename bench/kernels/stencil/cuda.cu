#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void diffuse(const float *__restrict__ heat, float *__restrict__ next, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  const int i = (z * n + y) * n + x;
  if (x == 0 || x == n - 1 || y == 0 || y == n - 1 || z == 0 || z == n - 1) {
    next[i] = heat[i];
    return;
  }
  const float around =
      heat[i - 1] + heat[i + 1] + heat[i - n] + heat[i + n] + heat[i - n * n] + heat[i + n * n];
  next[i] = stencil::centre * heat[i] + stencil::neighbour * around;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const stencil problem(session.size());
  const int n = problem.n;
  const float *heat = session.upload(problem.heat);
  float *next = session.output<float>(problem.cells);
  const dim3 block(stencil::group_x, stencil::group_y, stencil::group_z);
  const dim3 grid(n / block.x, n / block.y, n / block.z);

  session.measure(problem.work(),
                  [&] { diffuse<<<grid, block, 0, session.stream>>>(heat, next, n); });
  problem.check(session.download(next, problem.cells));
}
