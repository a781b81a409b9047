#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int side = dct::side;

__global__ void transform(const float *__restrict__ image, const float *__restrict__ basis,
                          float *__restrict__ coefficients, int width) {
  __shared__ float block[side][side], rows[side][side];
  const int y = threadIdx.y, x = threadIdx.x;
  const int i = (blockIdx.y * side + y) * width + blockIdx.x * side + x;
  block[y][x] = image[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += block[y][k] * basis[k * side + x];
  rows[y][x] = sum;
  __syncthreads();
  sum = 0;
  for (int k = 0; k < side; ++k) sum += rows[k][x] * basis[k * side + y];
  coefficients[i] = sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const dct problem(session.size());
  const int width = problem.width;
  const float *image = session.upload(problem.image), *basis = session.upload(problem.basis);
  float *coefficients = session.output<float>(problem.pixels);
  const dim3 block(side, side), grid(width / side, width / side);

  session.measure(problem.work(), [&] {
    transform<<<grid, block, 0, session.stream>>>(image, basis, coefficients, width);
  });
  problem.check(session.download(coefficients, problem.pixels));
}
