// Sub-group shuffles: each sub-group of 32 takes the softmax of one row.
#pragma once

#include "support/problem.hpp"

struct softmax {
  static constexpr int lanes = 32, group_size = 128;

  explicit softmax(bench::scale size)
      : rows(bench::pick(size, 20'000, 500'000)), elements(rows * columns),
        scores(bench::random_vector<float>(elements, -4, 4, 1)) {}

  bench::work work() const { return {2.0 * elements * sizeof(float), 7.0 * elements}; }

  void check(const std::vector<float> &shares) const {
    std::vector<double> weights(columns);
    for (int first = 0; first < elements; first += columns) {
      double sum = 0;
      for (int i = 0; i < columns; ++i) sum += weights[i] = std::exp(scores[first + i]);
      for (int i = 0; i < columns; ++i) {
        const double want = weights[i] / sum;
        bench::expect_near("shares", first + i, shares[first + i], want, 1e-5 * want);
      }
    }
  }

  int columns = 200;
  int rows, elements;
  std::vector<float> scores;
};
