// The launch benchmarks run one tiny kernel, which counts its launches so that none can be lost.
#pragma once

#include "support/problem.hpp"

struct launch_counter {
  static constexpr int group_size = 32;
  static constexpr int graph_nodes = 100;

  void check(const std::vector<int> &count) const {
    bench::expect_near("count", 0, count[0], launches, 0);
  }

  int launches = 0;
};
