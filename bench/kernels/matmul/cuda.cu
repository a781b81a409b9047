#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int tile = matmul::tile;

__global__ void multiply(const float *__restrict__ a, const float *__restrict__ b,
                         float *__restrict__ c, int n) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const int y = threadIdx.y, x = threadIdx.x;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const matmul problem(session.size());
  const int n = problem.n;
  const float *a = session.upload(problem.a), *b = session.upload(problem.b);
  float *c = session.output<float>(problem.elements);

  session.measure(problem.work(), [&] {
    multiply<<<dim3(n / tile, n / tile), dim3(tile, tile), 0, session.stream>>>(a, b, c, n);
  });
  problem.check(session.download(c, problem.elements));
}
