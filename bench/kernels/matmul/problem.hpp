// Tiled matrix product: two barriers in a loop, and an accumulator that lives across them.
#pragma once

#include "support/problem.hpp"

struct matmul {
  static constexpr int tile = 16;

  explicit matmul(bench::scale size) : matmul(bench::pick(size, 480, 2048)) {}

  explicit matmul(int order)
      : n(order), elements(n * n), a(bench::random_vector<float>(elements, -1, 1, 1)),
        b(bench::random_vector<float>(elements, -1, 1, 2)) {}

  bench::work work() const { return {3.0 * elements * sizeof(float), 2.0 * n * elements}; }

  /// Compares c x with a (b x) for a random x, which any wrong element of c disturbs.
  void check(const std::vector<float> &c) const {
    const std::vector<double> x = bench::random_vector<double>(n, 1, 2, 3);
    const std::vector<double> want = times(a, times(b, x));
    bench::expect_all("c x", times(c, x), 1e-5 * n, [&](std::size_t row) { return want[row]; });
  }

  std::vector<double> times(const std::vector<float> &matrix, const std::vector<double> &x) const {
    std::vector<double> product(n);
    for (int row = 0; row < n; ++row)
      for (int column = 0; column < n; ++column)
        product[row] += matrix[row * n + column] * x[column];
    return product;
  }

  int n, elements;
  std::vector<float> a, b;
};
