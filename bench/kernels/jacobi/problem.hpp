// Small launches: 100 sweeps of Poisson's equation on accessors, over a grid that fits the cache.
#pragma once

#include "support/problem.hpp"

#include <utility>

struct jacobi {
  static constexpr int sweeps = 100;

  explicit jacobi(bench::scale size)
      : n(bench::pick(size, 130, 514)), cells(n * n),
        charge(bench::random_vector<float>(cells, 0, 1, 1)) {}

  bench::work work() const {
    return {2.0 * cells * sizeof(float), 5.0 * sweeps * (n - 2) * (n - 2)};
  }

  /// The potential starts at zero, and stays so on the edge.
  void check(const std::vector<float> &potential) const {
    std::vector<double> now(cells), next(cells);
    for (int sweep = 0; sweep < sweeps; ++sweep, std::swap(now, next))
      for (int y = 1; y < n - 1; ++y)
        for (int i = y * n + 1; i < (y + 1) * n - 1; ++i)
          next[i] = (now[i - n] + now[i + n] + now[i - 1] + now[i + 1] + charge[i]) / 4;
    bench::expect_all("potential", potential, 1e-3, [&](std::size_t i) { return now[i]; });
  }

  int n, cells;
  std::vector<float> charge;
};
