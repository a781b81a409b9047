// Divergent loop: neighbouring work-items leave after different numbers of iterations.
#pragma once

#include "support/problem.hpp"

struct mandelbrot {
  static constexpr int tile = 16;

  explicit mandelbrot(bench::scale size) : n(bench::pick(size, 640, 4096)), pixels(n * n) {}

  BENCH_HOST_DEVICE static int escape_time(int x, int y, int n, int limit) {
    const float pitch = 2.5f / n;
    const float c_real = -1.9f + x * pitch, c_imaginary = -1.25f + y * pitch;
    float real = 0, imaginary = 0;
    int count = 0;
    while (count < limit && real * real + imaginary * imaginary <= 4.0f) {
      const float next_real = real * real - imaginary * imaginary + c_real;
      imaginary = 2.0f * real * imaginary + c_imaginary;
      real = next_real;
      ++count;
    }
    return count;
  }

  /// A pixel takes a quarter of the limit's iterations on average, of 8 operations each.
  bench::work work() const { return {1.0 * pixels * sizeof(int), 2.0 * limit * pixels}; }

  /// Long orbits are chaotic, so fusing a multiply and an add changes a few counts. A short orbit
  /// can only be moved across the threshold, by one iteration.
  void check(const std::vector<int> &counts) const {
    constexpr int short_orbit = 16;
    int different = 0;
    for (int i = 0; i < pixels; ++i) {
      const int want = escape_time(i % n, i / n, n, limit);
      bench::expect_near("counts", i, counts[i], want, want <= short_orbit ? 1 : limit - 1);
      different += counts[i] != want;
    }
    bench::expect_near("pixels that differ", 0, different, 0, 0.005 * pixels);
  }

  int n, pixels;
  int limit = 256;
};
