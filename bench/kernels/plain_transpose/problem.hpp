// Transpose without tiles: a side that is a power of two puts a whole column in one set of a cache.
#pragma once

#include "support/problem.hpp"

struct plain_transpose {
  static constexpr int group_side = 16;

  explicit plain_transpose(bench::scale size)
      : side(bench::pick(size, 2048, 8192)),
        in(bench::random_vector<float>(side * side, -1, 1, 1)) {}

  bench::work work() const { return {2.0 * in.size() * sizeof(float), 0}; }

  void check(const std::vector<float> &out) const {
    bench::expect_all("out", out, 0, [&](int i) { return in[i % side * side + i / side]; });
  }

  int side;
  std::vector<float> in;
};
