// Transpose: a padded tile of local memory is written by rows and read by columns.
#pragma once

#include "support/problem.hpp"

struct transpose {
  static constexpr int tile = 32, group_rows = 8;

  explicit transpose(bench::scale size)
      : rows(bench::pick(size, 2400, 9600)), columns(bench::pick(size, 3200, 12800)),
        elements(rows * columns), in(bench::random_vector<float>(elements, -1, 1, 1)) {}

  bench::work work() const { return {2.0 * elements * sizeof(float), 0}; }

  void check(const std::vector<float> &out) const {
    bench::expect_all("out", out, 0, [&](int i) { return in[i % rows * columns + i / rows]; });
  }

  int rows, columns, elements;
  std::vector<float> in;
};
