// Library reduction: a dot product through sycl::reduction.
#pragma once

#include "support/problem.hpp"

struct dot_product {
  explicit dot_product(bench::scale size)
      : n(bench::pick(size, 1 << 23, 1 << 27)), a(bench::random_vector<double>(n, -2, 2, 1)),
        b(bench::random_vector<double>(n, -2, 2, 2)) {}

  bench::work work() const { return {2.0 * n * sizeof(double), bench::in_double(2.0 * n)}; }

  void check(const std::vector<double> &sum) const {
    long double want = 0;
    for (int i = 0; i < n; ++i) want += a[i] * b[i];
    bench::expect_near("sum", 0, sum[0], static_cast<double>(want), 1e-6);
  }

  int n;
  std::vector<double> a, b;
};
