// A row for each work-item: a dense matrix times a vector, where neighbouring lanes read far apart.
#pragma once

#include "support/problem.hpp"

struct matvec {
  static constexpr int group_size = 128;

  explicit matvec(bench::scale size)
      : rows(bench::pick(size, 6000, 100'000)), elements(rows * columns),
        matrix(bench::random_vector<float>(elements, -1, 1, 1)),
        x(bench::random_vector<float>(columns, -1, 1, 2)) {}

  bench::work work() const { return {1.0 * elements * sizeof(float), 2.0 * elements}; }

  void check(const std::vector<float> &y) const {
    bench::expect_all("y", y, 1e-3, [&](int row) {
      double sum = 0;
      for (int i = 0; i < columns; ++i)
        sum += static_cast<double>(matrix[row * columns + i]) * x[i];
      return sum;
    });
  }

  int columns = 1500;
  int rows, elements;
  std::vector<float> matrix, x;
};
