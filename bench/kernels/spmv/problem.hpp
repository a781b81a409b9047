// Sparse: a CSR matrix times a vector, one work-item to a row, with rows of very unequal length.
#pragma once

#include "support/problem.hpp"

struct spmv {
  static constexpr int group_size = 128;
  static constexpr int longest_row = 200, half_band = 5000;

  explicit spmv(bench::scale size)
      : rows(bench::pick(size, 400'000, 8'000'000)),
        x(bench::random_vector<float>(rows, -1, 1, 1)) {
    bench::random_source random(2);
    row_start.push_back(0);
    for (int row = 0; row < rows; ++row) {
      // A power law, as in graphs: most rows have a few entries and some have hundreds.
      const int length = static_cast<int>(3 / random.between(3.0 / longest_row, 1));
      const int low = std::max(row - half_band, 0), high = std::min(row + half_band, rows);
      for (int i = 0; i < length; ++i)
        columns.push_back(static_cast<int>(random.between(low, high)));
      std::sort(columns.end() - length, columns.end());
      row_start.push_back(row_start.back() + length);
    }
    entries = bench::random_vector<float>(columns.size(), -1, 1, 3);
  }

  bench::work work() const {
    return {8.0 * row_start.back() + 12.0 * rows, 2.0 * row_start.back()};
  }

  void check(const std::vector<float> &y) const {
    bench::expect_all("y", y, 1e-4, [&](std::size_t row) {
      double sum = 0;
      for (int i = row_start[row]; i < row_start[row + 1]; ++i) sum += entries[i] * x[columns[i]];
      return sum;
    });
  }

  int rows;
  std::vector<float> x, entries;
  std::vector<int> row_start, columns;
};
