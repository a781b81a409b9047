// A range of N × 1: the projection of each column of a matrix on one vector, as in Gram-Schmidt.
#pragma once

#include "support/problem.hpp"

struct projection {
  explicit projection(bench::scale size)
      : columns(bench::pick(size, 2000, 100'000)),
        matrix(bench::random_vector<float>(rows * columns, -1, 1, 1)),
        direction(bench::random_vector<float>(rows, -1, 1, 2)) {}

  bench::work work() const { return {1.0 * matrix.size() * sizeof(float), 2.0 * matrix.size()}; }

  void check(const std::vector<float> &lengths) const {
    bench::expect_all("lengths", lengths, 1e-3, [&](int column) {
      double sum = 0;
      for (int row = 0; row < rows; ++row)
        sum += 1.0 * direction[row] * matrix[row * columns + column];
      return sum;
    });
  }

  int rows = 1000;
  int columns;
  std::vector<float> matrix, direction;
};
