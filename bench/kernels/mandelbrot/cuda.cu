#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void draw(int *counts, int n, int limit) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  counts[y * n + x] = mandelbrot::escape_time(x, y, n, limit);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const mandelbrot problem(session.size());
  const int n = problem.n, tile = mandelbrot::tile;
  int *counts = session.output<int>(problem.pixels);

  session.measure(problem.work(), [&] {
    draw<<<dim3(n / tile, n / tile), dim3(tile, tile), 0, session.stream>>>(counts, n,
                                                                            problem.limit);
  });
  problem.check(session.download(counts, problem.pixels));
}
