// Group algorithms: each work-group normalises one row, with two reductions.
#pragma once

#include "support/problem.hpp"

struct layer_norm {
  static constexpr int group_size = 256;
  static constexpr float epsilon = 1e-5f;

  explicit layer_norm(bench::scale size)
      : rows(bench::pick(size, 8000, 200'000)), elements(rows * columns),
        values(bench::random_vector<float>(elements, -1, 3, 1)),
        gain(bench::random_vector<float>(columns, 0.5, 2, 2)) {}

  bench::work work() const { return {2.0 * elements * sizeof(float), 7.0 * elements}; }

  void check(const std::vector<float> &normalised) const {
    for (int first = 0; first < elements; first += columns) {
      double mean = 0, variance = 0;
      for (int i = 0; i < columns; ++i) mean += values[first + i];
      mean /= columns;
      for (int i = 0; i < columns; ++i) variance += std::pow(values[first + i] - mean, 2);
      const double scale = 1 / std::sqrt(variance / columns + epsilon);
      for (int i = 0; i < columns; ++i)
        bench::expect_near("normalised", first + i, normalised[first + i],
                           (values[first + i] - mean) * scale * gain[i], 1e-4);
    }
  }

  int columns = 768;
  int rows, elements;
  std::vector<float> values, gain;
};
