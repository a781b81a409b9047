// Table look-up: a binary search and an interpolation in doubles, as in particle transport.
#pragma once

#include "support/problem.hpp"

struct grid_point {
  double energy, cross_section;
};

struct lookup {
  static constexpr int group_size = 256;

  explicit lookup(bench::scale size) : n(bench::pick(size, 400'000, 30'000'000)), table(points) {
    bench::random_source random(1);
    double energy = 0;
    for (grid_point &point : table)
      point = {energy += random.between(0.5, 1.5), random.between(0, 1)};
    energies = bench::random_vector<double>(n, table.front().energy, energy, 2);
  }

  BENCH_HOST_DEVICE static double interpolate(const grid_point *table, int points, double energy) {
    int low = 0, high = points - 1;
    while (high - low > 1) {
      const int middle = low + (high - low) / 2;
      if (table[middle].energy > energy)
        high = middle;
      else
        low = middle;
    }
    const grid_point below = table[low], above = table[high];
    const double share = (energy - below.energy) / (above.energy - below.energy);
    return below.cross_section + share * (above.cross_section - below.cross_section);
  }

  bench::work work() const {
    return {2.0 * n * sizeof(double), bench::in_double((std::log2(points) + 6) * n)};
  }

  void check(const std::vector<double> &found) const {
    bench::for_sample(n, 200'000, [&](std::size_t i) {
      bench::expect_near("found", i, found[i], interpolate(table.data(), points, energies[i]),
                         1e-9);
    });
  }

  int points = 11'000;
  int n;
  std::vector<grid_point> table;
  std::vector<double> energies;
};
