#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int radius = convolution::radius, taps = convolution::taps;

__global__ void apply_filter(const float *__restrict__ image, const float *__restrict__ filter,
                             float *__restrict__ out, int height, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const int row = min(max(y + dy, 0), height - 1), column = min(max(x + dx, 0), width - 1);
      sum += filter[(dy + radius) * taps + dx + radius] * image[row * width + column];
    }
  }
  out[y * width + x] = sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const convolution problem(session.size());
  const int height = problem.height, width = problem.width;
  const float *image = session.upload(problem.image), *filter = session.upload(problem.filter);
  float *filtered = session.output<float>(problem.pixels);
  const dim3 block(32, 8),
      grid(bench::groups_for(width, block.x), bench::groups_for(height, block.y));

  session.measure(problem.work(), [&] {
    apply_filter<<<grid, block, 0, session.stream>>>(image, filter, filtered, height, width);
  });
  problem.check(session.download(filtered, problem.pixels));
}
