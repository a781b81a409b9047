// Stencil: one seven-point step of heat diffusion in a cube, whose faces stay as they are.
#pragma once

#include "support/problem.hpp"

struct stencil {
  static constexpr int group_x = 32, group_y = 4, group_z = 2;
  static constexpr float centre = 0.4f, neighbour = 0.1f;

  explicit stencil(bench::scale size)
      : n(bench::pick(size, 192, 512)), cells(n * n * n),
        heat(bench::random_vector<float>(cells, 0, 1, 1)) {}

  bench::work work() const { return {2.0 * cells * sizeof(float), 8.0 * cells}; }

  void check(const std::vector<float> &next) const {
    bench::expect_all("next", next, 1e-6, [&](int i) {
      double around = 0;
      for (const int stride : {1, n, n * n}) {
        const int position = i / stride % n;
        if (position == 0 || position == n - 1) return static_cast<double>(heat[i]);
        around += static_cast<double>(heat[i - stride]) + heat[i + stride];
      }
      return centre * heat[i] + neighbour * around;
    });
  }

  int n, cells;
  std::vector<float> heat;
};
