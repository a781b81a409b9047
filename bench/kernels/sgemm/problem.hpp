// Register-blocked product: each work-item keeps 4 x 4 sums across the barriers of a loop.
#pragma once

#include "kernels/matmul/problem.hpp"

struct sgemm : matmul {
  static constexpr int side = 16, per_item = 4, block = side * per_item, depth = 16;

  explicit sgemm(bench::scale size) : matmul(bench::pick(size, 768, 4096)) {}
};
