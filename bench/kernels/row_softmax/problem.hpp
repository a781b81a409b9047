// A softmax for each work-item: three passes along a row, with an exponential in two of them.
#pragma once

#include "support/problem.hpp"

struct row_softmax {
  explicit row_softmax(bench::scale size)
      : rows(bench::pick(size, 3000, 100'000)),
        in(bench::random_vector<float>(rows * columns, -4, 4, 1)) {}

  bench::work work() const { return {2.0 * in.size() * sizeof(float), 7.0 * in.size()}; }

  void check(const std::vector<float> &out) const {
    bench::for_sample(rows, 200, [&](std::size_t row) {
      const std::size_t first = row * columns;
      double sum = 0;
      for (std::size_t i = first; i < first + columns; ++i) sum += std::exp(1.0 * in[i]);
      for (std::size_t i = first; i < first + columns; ++i)
        bench::expect_near("out", i, out[i], std::exp(1.0 * in[i]) / sum, 1e-6);
    });
  }

  int columns = 500;
  int rows;
  std::vector<float> in;
};
