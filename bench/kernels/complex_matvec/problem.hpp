// Complex numbers: a dense matrix of pairs times a vector, with a row for each work-item.
#pragma once

#include "support/problem.hpp"

struct complex_matvec {
  explicit complex_matvec(bench::scale size)
      : rows(bench::pick(size, 3000, 100'000)),
        matrix(bench::random_vector<float>(2 * rows * columns, -1, 1, 1)),
        x(bench::random_vector<float>(2 * columns, -1, 1, 2)) {}

  bench::work work() const { return {1.0 * matrix.size() * sizeof(float), 4.0 * matrix.size()}; }

  void check(const std::vector<float> &y) const {
    bench::expect_all("y", y, 1e-3, [&](int part) {
      const float *row = &matrix[part / 2 * 2 * columns];
      double sum = 0;
      for (int i = 0; i < 2 * columns; i += 2)
        sum += part % 2 == 0 ? 1.0 * row[i] * x[i] - 1.0 * row[i + 1] * x[i + 1]
                             : 1.0 * row[i] * x[i + 1] + 1.0 * row[i + 1] * x[i];
      return sum;
    });
  }

  int columns = 700;
  int rows;
  /// Each real part is followed by its imaginary part.
  std::vector<float> matrix, x;
};
