// Atomics: each work-group counts bytes in local memory, then adds its counts to the global ones.
#pragma once

#include "support/problem.hpp"

struct histogram {
  static constexpr int bins = 256, group_size = 256, per_group = 64 * group_size;

  explicit histogram(bench::scale size)
      : n(bench::pick(size, 4'000'000, 250'000'000)), groups(bench::groups_for(n, per_group)),
        bytes(n) {
    // Peaked in the middle, as a photograph's levels are, so that some bins are contended.
    bench::random_source random(1);
    for (std::uint8_t &byte : bytes) {
      const double half = random.between(0, 128);
      byte = static_cast<std::uint8_t>(half + random.between(0, 128));
    }
  }

  bench::work work() const { return {1.0 * n, 1.0 * n}; }

  void check(const std::vector<unsigned> &counts) const {
    std::vector<unsigned> want(bins);
    for (const std::uint8_t byte : bytes) ++want[byte];
    bench::expect_all("counts", counts, 0, [&](std::size_t bin) { return want[bin]; });
  }

  int n, groups;
  std::vector<std::uint8_t> bytes;
};
