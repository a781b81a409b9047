#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int tile = transpose::tile, block_rows = transpose::group_rows;

__global__ void flip(const float *__restrict__ in, float *__restrict__ out, int rows, int columns) {
  __shared__ float staged[tile][tile + 1];
  const int y = threadIdx.y, x = threadIdx.x;
  const int top = blockIdx.y * tile, left = blockIdx.x * tile;
  for (int i = 0; i < tile; i += block_rows)
    staged[y + i][x] = in[(top + y + i) * columns + left + x];
  __syncthreads();
  for (int i = 0; i < tile; i += block_rows)
    out[(left + y + i) * rows + top + x] = staged[x][y + i];
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const transpose problem(session.size());
  const int rows = problem.rows, columns = problem.columns;
  const float *in = session.upload(problem.in);
  float *out = session.output<float>(problem.elements);
  const dim3 grid(columns / tile, rows / tile), block(tile, block_rows);

  session.measure(problem.work(),
                  [&] { flip<<<grid, block, 0, session.stream>>>(in, out, rows, columns); });
  problem.check(session.download(out, problem.elements));
}
