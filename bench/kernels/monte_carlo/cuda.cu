#include "support/cuda_session.cuh"

#include "problem.hpp"

#include <cub/block/block_reduce.cuh>

constexpr int block = monte_carlo::group_size;

__global__ void walk(float *payoffs, int days) {
  using reduce = cub::BlockReduce<float, block>;
  __shared__ reduce::TempStorage storage;
  std::uint64_t state = monte_carlo::seed(blockIdx.x * block + threadIdx.x);
  float price = 1, total = 0;
  for (int day = 0; day < days; ++day) {
    const float radius = sqrtf(-2 * logf(monte_carlo::uniform(state)));
    const float normal = radius * cosf(monte_carlo::two_pi * monte_carlo::uniform(state));
    price *= expf(monte_carlo::drift + monte_carlo::volatility * normal);
    total += price;
  }
  const float sum = reduce(storage).Sum(fmaxf(total / static_cast<float>(days) - 1, 0.0f));
  if (threadIdx.x == 0) payoffs[blockIdx.x] = sum;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const monte_carlo problem(session.size());
  float *payoffs = session.output<float>(problem.groups);

  session.measure(problem.work(), [&] {
    walk<<<problem.groups, block, 0, session.stream>>>(payoffs, problem.days);
  });
  problem.check(session.download(payoffs, problem.groups));
}
