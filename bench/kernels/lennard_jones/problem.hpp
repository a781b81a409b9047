// Molecular dynamics: forces from a neighbour list, which gathers structs and tests a cut-off.
#pragma once

#include "support/problem.hpp"

struct alignas(16) triple {
  float x, y, z;
};

struct lennard_jones {
  static constexpr int group_size = 128, neighbours = 26;

  /// Atoms near the points of a cubic grid. Each lists the 26 around it, starting from any of them.
  explicit lennard_jones(bench::scale size)
      : side(bench::pick(size, 48, 160)), n(side * side * side), atoms(n),
        list(neighbours * static_cast<std::size_t>(n)) {
    bench::random_source random(1);
    const auto around = [&](int point) {
      return static_cast<float>(point) + random.single(-0.1, 0.1);
    };
    for (int i = 0; i < n; ++i) {
      atoms[i] = {around(i % side), around(i / side % side), around(i / side / side)};
      const int first = static_cast<int>(random.between(0, neighbours));
      for (int j = 0; j < neighbours; ++j) {
        const int place = (first + j) % neighbours, cell = place + (place >= neighbours / 2);
        const int offset = ((cell / 9 - 1) * side + cell / 3 % 3 - 1) * side + cell % 3 - 1;
        list[j * n + i] = (i + offset + n) % n;
      }
    }
  }

  BENCH_HOST_DEVICE static triple force(const triple *atoms, const int *list, int i, int n) {
    // The force fades to nothing here, so rounding cannot make it jump.
    constexpr float cutoff_squared = 2.25f;
    const triple self = atoms[i];
    triple sum = {0, 0, 0};
    for (int j = 0; j < neighbours; ++j) {
      const triple other = atoms[list[j * n + i]];
      const float dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
      const float squared = dx * dx + dy * dy + dz * dz;
      if (squared < cutoff_squared) {
        const float inverse = 1 / squared, sixth = inverse * inverse * inverse;
        const float push = inverse * sixth * (2 * sixth - 1) * (cutoff_squared - squared);
        sum.x += dx * push;
        sum.y += dy * push;
        sum.z += dz * push;
      }
    }
    return sum;
  }

  bench::work work() const {
    return {n * (2.0 * sizeof(triple) + neighbours * sizeof(int)), 23.0 * neighbours * n};
  }

  void check(const std::vector<triple> &forces) const {
    bench::for_sample(n, 100'000, [&](int i) {
      const triple want = force(atoms.data(), list.data(), i, n);
      bench::expect_near("x", i, forces[i].x, want.x, 1e-3);
      bench::expect_near("y", i, forces[i].y, want.y, 1e-3);
      bench::expect_near("z", i, forces[i].z, want.z, 1e-3);
    });
  }

  int side, n;
  std::vector<triple> atoms;
  std::vector<int> list;
};
