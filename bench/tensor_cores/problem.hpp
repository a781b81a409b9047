// What both products on tensor cores share: a sub-group keeps 4 x 2 tiles of 16 x 16 sums.
#pragma once

#include "kernels/matmul/problem.hpp"

struct tensor_product : matmul {
  static constexpr int tiles_down = 4, tiles_across = 2;
  static constexpr int teams_across = 4, group_size = 256, block = 128;
  /// Of the copies in local memory. The padding spreads their rows over the banks.
  static constexpr int depth = 32, a_stride = depth + 8, b_stride = block + 8;

  /// The inputs are exact in half precision.
  explicit tensor_product(bench::scale size) : matmul(bench::pick(size, 512, 4096)) {
    for (std::vector<float> *input : {&a, &b})
      for (float &value : *input) value = std::round(value * 64) / 64;
  }

  bench::work mixed_work() const { return {8.0 * elements, work().operations}; }
};
