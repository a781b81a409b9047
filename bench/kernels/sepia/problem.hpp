// Bytes in structs: a colour matrix, applied in fixed point to pixels of three bytes.
#pragma once

#include "support/problem.hpp"

struct rgb {
  std::uint8_t red, green, blue;
};

struct sepia {
  explicit sepia(bench::scale size) : n(bench::pick(size, 8'000'000, 100'000'000)), image(n) {
    bench::random_source random(1);
    for (rgb &pixel : image) {
      const auto bits = static_cast<unsigned>(random.between(0, 1 << 24));
      pixel = {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8),
               static_cast<std::uint8_t>(bits >> 16)};
    }
  }

  BENCH_HOST_DEVICE static std::uint8_t mix(rgb pixel, int red, int green, int blue) {
    const int level = (pixel.red * red + pixel.green * green + pixel.blue * blue + 512) >> 10;
    return static_cast<std::uint8_t>(level > 255 ? 255 : level);
  }

  BENCH_HOST_DEVICE static rgb tint(rgb pixel) {
    return {mix(pixel, 402, 787, 194), mix(pixel, 357, 702, 172), mix(pixel, 279, 547, 134)};
  }

  bench::work work() const { return {2.0 * n * sizeof(rgb), 24.0 * n}; }

  void check(const std::vector<rgb> &tinted) const {
    for (int i = 0; i < n; ++i) {
      const rgb want = tint(image[i]);
      bench::expect_near("red", i, tinted[i].red, want.red, 0);
      bench::expect_near("green", i, tinted[i].green, want.green, 0);
      bench::expect_near("blue", i, tinted[i].blue, want.blue, 0);
    }
  }

  int n;
  std::vector<rgb> image;
};
