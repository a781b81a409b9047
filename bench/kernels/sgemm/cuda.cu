#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int side = sgemm::side, per_item = sgemm::per_item;
constexpr int block = sgemm::block, depth = sgemm::depth;

__global__ void multiply(const float *__restrict__ a, const float *__restrict__ b,
                         float *__restrict__ c, int n) {
  __shared__ float a_tile[block][depth], b_tile[depth][block];
  const int y = threadIdx.y, x = threadIdx.x;
  const int row = blockIdx.y * block + y, column = blockIdx.x * block + x;
  float sums[per_item][per_item] = {};
  for (int start = 0; start < n; start += depth) {
    for (int i = 0; i < per_item; ++i) {
      a_tile[y + i * side][x] = a[(row + i * side) * n + start + x];
      b_tile[y][x + i * side] = b[(start + y) * n + column + i * side];
    }
    __syncthreads();
    for (int k = 0; k < depth; ++k)
      for (int i = 0; i < per_item; ++i)
        for (int j = 0; j < per_item; ++j)
          sums[i][j] += a_tile[y + i * side][k] * b_tile[k][x + j * side];
    __syncthreads();
  }
  for (int i = 0; i < per_item; ++i)
    for (int j = 0; j < per_item; ++j) c[(row + i * side) * n + column + j * side] = sums[i][j];
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const sgemm problem(session.size());
  const int n = problem.n;
  const float *a = session.upload(problem.a), *b = session.upload(problem.b);
  float *c = session.output<float>(problem.elements);

  session.measure(problem.work(), [&] {
    multiply<<<dim3(n / block, n / block), dim3(side, side), 0, session.stream>>>(a, b, c, n);
  });
  problem.check(session.download(c, problem.elements));
}
