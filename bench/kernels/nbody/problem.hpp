// N-body: all pairs, with a long uniform loop over an array of structs.
#pragma once

#include "support/problem.hpp"

struct alignas(16) body {
  float x, y, z, mass;
};

struct acceleration {
  float x, y, z;
};

struct nbody {
  static constexpr int group_size = 128;
  static constexpr float softening = 0.01f;

  explicit nbody(bench::scale size) : n(bench::pick(size, 4000, 100'000)), bodies(n) {
    bench::random_source random(1);
    for (body &each : bodies)
      each = {random.single(-1, 1), random.single(-1, 1), random.single(-1, 1),
              random.single(1.0 / n, 2.0 / n)};
  }

  bench::work work() const {
    return {1.0 * n * (sizeof(body) + sizeof(acceleration)), 19.0 * n * n};
  }

  void check(const std::vector<acceleration> &got) const {
    bench::for_sample(n, 4000, [&](std::size_t i) {
      double x = 0, y = 0, z = 0;
      for (const body &other : bodies) {
        const double dx = other.x - bodies[i].x, dy = other.y - bodies[i].y,
                     dz = other.z - bodies[i].z;
        const double squared = dx * dx + dy * dy + dz * dz + softening;
        const double pull = other.mass / (squared * std::sqrt(squared));
        x += dx * pull;
        y += dy * pull;
        z += dz * pull;
      }
      bench::expect_near("x", i, got[i].x, x, 1e-4);
      bench::expect_near("y", i, got[i].y, y, 1e-4);
      bench::expect_near("z", i, got[i].z, z, 1e-4);
    });
  }

  int n;
  std::vector<body> bodies;
};
