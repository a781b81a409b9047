// Prefix sum: three launches scan each work-group, scan their totals, and add the offsets.
#pragma once

#include "support/problem.hpp"

struct scan {
  static constexpr int group_size = 256;

  explicit scan(bench::scale size)
      : n(bench::pick(size, 4'000'000, 60'000'000)), groups(bench::groups_for(n, group_size)),
        values(bench::random_vector<int>(n, 0, 16, 1)) {}

  bench::work work() const { return {2.0 * n * sizeof(int), 1.0 * n}; }

  void check(const std::vector<int> &sums) const {
    int running = 0;
    bench::expect_all("sums", sums, 0, [&](std::size_t i) { return running += values[i]; });
  }

  int n, groups;
  std::vector<int> values;
};
