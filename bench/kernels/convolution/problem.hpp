// Filter, on accessors: 5 by 5 taps over an image, clamped at its edges, on a plain 2D range.
#pragma once

#include "support/problem.hpp"

struct convolution {
  static constexpr int radius = 2, taps = 2 * radius + 1;

  explicit convolution(bench::scale size)
      : height(bench::pick(size, 1080, 4320)), width(bench::pick(size, 1920, 7680)),
        pixels(height * width), image(bench::random_vector<float>(pixels, 0, 1, 1)),
        filter(bench::random_vector<float>(taps * taps, -0.2, 0.2, 2)) {}

  bench::work work() const { return {2.0 * pixels * sizeof(float), 2.0 * taps * taps * pixels}; }

  void check(const std::vector<float> &filtered) const {
    bench::expect_all("filtered", filtered, 1e-5, [&](int i) {
      const int y = i / width, x = i % width;
      double sum = 0;
      for (int tap = 0; tap < taps * taps; ++tap) {
        const int row = std::clamp(y + tap / taps - radius, 0, height - 1);
        const int column = std::clamp(x + tap % taps - radius, 0, width - 1);
        sum += filter[tap] * image[row * width + column];
      }
      return sum;
    });
  }

  int height, width, pixels;
  std::vector<float> image, filter;
};
