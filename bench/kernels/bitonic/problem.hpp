// Sorting network: each work-group sorts a tile in local memory, with a barrier after every stage.
#pragma once

#include "support/problem.hpp"

struct bitonic {
  static constexpr int group_size = 256, stages = 8 * 9 / 2;

  explicit bitonic(bench::scale size)
      : n(bench::pick(size, 1 << 19, 1 << 25)), keys(bench::random_vector<int>(n, 0, 1e9, 1)) {}

  bench::work work() const { return {2.0 * n * sizeof(int), 1.0 * stages * n}; }

  void check(const std::vector<int> &sorted) const {
    bench::for_sample(n / group_size, 4000, [&](std::size_t group) {
      const std::size_t first = group * group_size;
      std::vector<int> want(keys.data() + first, keys.data() + first + group_size);
      std::sort(want.begin(), want.end());
      for (int i = 0; i < group_size; ++i)
        bench::expect_near("sorted", first + i, sorted[first + i], want[i], 0);
    });
  }

  int n;
  std::vector<int> keys;
};
