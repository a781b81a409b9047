// A product on tensor cores, whose tiles come straight from global memory.
#include "support/cuda_session.cuh"

#include "tensor_cores/problem.hpp"

#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int tile = tensor_product::tile, block = tensor_product::block;
constexpr int down = tensor_product::tiles_down, across = tensor_product::tiles_across;
constexpr int teams_across = tensor_product::teams_across, group_size = tensor_product::group_size;

__global__ void multiply(const half *__restrict__ a, const half *__restrict__ b,
                         float *__restrict__ c, int n) {
  const int id = threadIdx.x;
  const int top = blockIdx.y * block, side = blockIdx.x * block;
  const int row = id / 32 / teams_across * down * tile,
            column = id / 32 % teams_across * across * tile;
  wmma::fragment<wmma::accumulator, tile, tile, tile, float> sums[down][across];
  for (int i = 0; i < down; ++i)
    for (int j = 0; j < across; ++j) wmma::fill_fragment(sums[i][j], 0);
  for (int k = 0; k < n; k += tile) {
    wmma::fragment<wmma::matrix_a, tile, tile, tile, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, tile, tile, tile, half, wmma::row_major> right[across];
    for (int j = 0; j < across; ++j)
      wmma::load_matrix_sync(right[j], b + k * n + side + column + j * tile, n);
    for (int i = 0; i < down; ++i) {
      wmma::load_matrix_sync(left, a + (top + row + i * tile) * n + k, n);
      for (int j = 0; j < across; ++j) wmma::mma_sync(sums[i][j], left, right[j], sums[i][j]);
    }
  }
  for (int i = 0; i < down; ++i)
    for (int j = 0; j < across; ++j)
      wmma::store_matrix_sync(c + (top + row + i * tile) * n + side + column + j * tile, sums[i][j],
                              n, wmma::mem_row_major);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const tensor_product problem(session.size());
  const int n = problem.n;
  const half *a = session.upload(std::vector<half>(problem.a.begin(), problem.a.end()));
  const half *b = session.upload(std::vector<half>(problem.b.begin(), problem.b.end()));
  float *c = session.output<float>(problem.elements);

  session.measure(problem.mixed_work(), [&] {
    multiply<<<dim3(n / block, n / block), group_size, 0, session.stream>>>(a, b, c, n);
  });
  problem.check(session.download(c, problem.elements));
}
