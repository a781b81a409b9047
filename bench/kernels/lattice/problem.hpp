// Lattice Boltzmann: one D2Q9 step of a periodic fluid, in 18 streams of doubles.
#pragma once

#include "support/problem.hpp"

struct lattice {
  static constexpr int directions = 9, group_x = 64, group_y = 2;

  explicit lattice(bench::scale size)
      : height(bench::pick(size, 750, 3000)), width(bench::pick(size, 960, 4032)),
        values(directions * height * width),
        before(bench::random_vector<double>(values, 0.1, 0.2, 1)) {}

  /// Pulls what flows into a cell, and relaxes it toward equilibrium.
  BENCH_HOST_DEVICE static void step(const double *from, double *to, int y, int x, int height,
                                     int width) {
    constexpr double relaxation = 1.2;
    double flow[directions], density = 0, u = 0, v = 0;
    for (int d = 0; d < directions; ++d) {
      const int dx = d % 3 - 1, dy = d / 3 - 1;
      flow[d] = from[(d * height + (y - dy + height) % height) * width + (x - dx + width) % width];
      density += flow[d];
      u += dx * flow[d];
      v += dy * flow[d];
    }
    u /= density;
    v /= density;
    for (int d = 0; d < directions; ++d) {
      const int dx = d % 3 - 1, dy = d / 3 - 1;
      const double weight = (dx ? 1.0 / 6 : 2.0 / 3) * (dy ? 1.0 / 6 : 2.0 / 3);
      const double along = 3 * (dx * u + dy * v);
      const double settled =
          weight * density * (1 + along + 0.5 * along * along - 1.5 * (u * u + v * v));
      to[(d * height + y) * width + x] = flow[d] + relaxation * (settled - flow[d]);
    }
  }

  bench::work work() const {
    return {2.0 * values * sizeof(double), bench::in_double(15.0 * values)};
  }

  void check(const std::vector<double> &after) const {
    std::vector<double> want(values);
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x) step(before.data(), want.data(), y, x, height, width);
    bench::expect_all("after", after, 1e-12, [&](std::size_t i) { return want[i]; });
  }

  int height, width, values;
  std::vector<double> before;
};
