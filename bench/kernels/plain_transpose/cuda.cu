#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void transpose(const float *__restrict__ in, float *__restrict__ out, std::size_t side) {
  const std::size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  const std::size_t column = blockIdx.x * blockDim.x + threadIdx.x;
  out[column * side + row] = in[row * side + column];
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const plain_transpose problem(session.size());
  const std::size_t side = problem.side;
  const float *in = session.upload(problem.in);
  float *out = session.output<float>(side * side);
  const dim3 block(plain_transpose::group_side, plain_transpose::group_side);
  const dim3 grid(side / block.x, side / block.y);

  session.measure(problem.work(),
                  [&] { transpose<<<grid, block, 0, session.stream>>>(in, out, side); });
  problem.check(session.download(out, side * side));
}
