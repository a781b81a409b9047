// Narrow work-groups: the cosine transform of each 8 x 8 block of an image, with barriers.
#pragma once

#include "support/problem.hpp"

struct dct {
  static constexpr int side = 8;

  explicit dct(bench::scale size)
      : width(bench::pick(size, 1600, 12'000)), pixels(width * width),
        image(bench::random_vector<float>(pixels, -128, 128, 1)) {
    for (int frequency = 0; frequency < side; ++frequency)
      for (int at = 0; at < side; ++at)
        basis[at * side + frequency] =
            static_cast<float>(std::sqrt((frequency ? 2.0 : 1.0) / side) *
                               std::cos(std::acos(-1.0) * (at + 0.5) * frequency / side));
  }

  bench::work work() const { return {2.0 * pixels * sizeof(float), 4.0 * side * pixels}; }

  void check(const std::vector<float> &coefficients) const {
    bench::for_sample(pixels, 100'000, [&](int i) {
      const int v = i / width % side, u = i % side, corner = i - v * width - u;
      double want = 0;
      for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
          want += static_cast<double>(image[corner + y * width + x]) * basis[y * side + v] *
                  basis[x * side + u];
      bench::expect_near("coefficients", i, coefficients[i], want, 1e-3);
    });
  }

  int width, pixels;
  std::vector<float> image, basis = std::vector<float>(std::size_t{side} * side);
};
