// Tree reduction: each work-group sums in local memory, with a barrier at each level.
#pragma once

#include "support/problem.hpp"

#include <numeric>

struct tree_sum {
  static constexpr int group_size = 256;
  static constexpr int per_group = 2 * group_size;

  explicit tree_sum(bench::scale size)
      : n(bench::pick(size, 4'000'000, 250'000'000)), groups(bench::groups_for(n, per_group)),
        values(bench::random_vector<float>(n, 1, 2, 1)) {}

  bench::work work() const { return {1.0 * n * sizeof(float), 1.0 * n}; }

  void check(const std::vector<float> &sums) const {
    bench::expect_all("sums", sums, 1e-3, [&](int group) {
      const int first = group * per_group, last = std::min(first + per_group, n);
      return std::accumulate(values.begin() + first, values.begin() + last, 0.0);
    });
  }

  int n, groups;
  std::vector<float> values;
};
