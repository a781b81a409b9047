// Atomic minima: points fall on pixels, and each pixel keeps the nearest. Most points are hidden.
#pragma once

#include "support/problem.hpp"

struct splat {
  unsigned pixel, depth;
};

struct depth_buffer {
  static constexpr int group_size = 256, points_per_pixel = 64;

  explicit depth_buffer(bench::scale size)
      : n(bench::pick(size, 2'000'000, 64'000'000)), pixels(n / points_per_pixel), points(n) {
    bench::random_source random(1);
    for (splat &point : points) {
      point.pixel = static_cast<unsigned>(random.between(0, pixels));
      point.depth = static_cast<unsigned>(random.between(0, 1 << 24));
    }
  }

  bench::work work() const { return {1.0 * n * sizeof(splat), 1.0 * n}; }

  void check(const std::vector<unsigned> &nearest) const {
    std::vector<unsigned> want(pixels, ~0U);
    for (const splat point : points) want[point.pixel] = std::min(want[point.pixel], point.depth);
    bench::expect_all("nearest", nearest, 0, [&](std::size_t pixel) { return want[pixel]; });
  }

  int n, pixels;
  std::vector<splat> points;
};
