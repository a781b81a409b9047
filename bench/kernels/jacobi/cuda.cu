#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void relax(const float *__restrict__ charge, const float *__restrict__ now,
                      float *__restrict__ next, int n) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y + 1,
            x = blockIdx.x * blockDim.x + threadIdx.x + 1;
  if (y >= n - 1 || x >= n - 1) return;
  const int i = y * n + x;
  next[i] = 0.25f * (now[i - n] + now[i + n] + now[i - 1] + now[i + 1] + charge[i]);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const jacobi problem(session.size());
  const int n = problem.n;
  const float *charge = session.upload(problem.charge);
  const std::vector<float> zeros(problem.cells);
  float *grids[] = {session.upload(zeros), session.upload(zeros)};
  const dim3 block(32, 8), grid(bench::groups_for(n - 2, 32), bench::groups_for(n - 2, 8));

  session.measure(problem.work(), [&] {
    cudaMemsetAsync(grids[0], 0, problem.cells * sizeof(float), session.stream);
    for (int sweep = 0; sweep < jacobi::sweeps; ++sweep)
      relax<<<grid, block, 0, session.stream>>>(charge, grids[sweep % 2], grids[1 - sweep % 2], n);
  });
  problem.check(session.download(grids[0], problem.cells));
}
