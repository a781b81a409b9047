// Streaming: a = b + scalar * c over arrays far larger than any cache.
#pragma once

#include "support/problem.hpp"

struct triad {
  explicit triad(bench::scale size)
      : n(bench::pick(size, 1 << 23, 1 << 27)), b(bench::random_vector<double>(n, 0, 1, 1)),
        c(bench::random_vector<double>(n, 0, 1, 2)) {}

  bench::work work() const { return {3.0 * n * sizeof(double), bench::in_double(2.0 * n)}; }

  void check(const std::vector<double> &a) const {
    bench::expect_all("a", a, 1e-15, [&](std::size_t i) { return b[i] + scalar * c[i]; });
  }

  int n;
  double scalar = 0.4;
  std::vector<double> b, c;
};
