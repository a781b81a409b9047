// Random walks: each work-item's end goes into a bin, through a loop that retries an exchange.
#pragma once

#include "support/problem.hpp"

struct random_walk {
  static constexpr int bins = 4096;

  explicit random_walk(bench::scale size) : walkers(bench::pick(size, 40'000, 4'000'000)) {}

  /// The square of the distance that a walker on a grid ends from its start.
  BENCH_HOST_DEVICE static int walk(int walker, int steps) {
    std::uint32_t state = walker * 0x9e3779b9U | 1;
    int x = 0, y = 0;
    for (int step = 0; step < steps; ++step) {
      state ^= state << 13;
      state ^= state >> 17;
      state ^= state << 5;
      const int move = state & 256 ? 1 : -1;
      (state & 512 ? x : y) += move;
    }
    return x * x + y * y;
  }

  bench::work work() const { return {1.0 * bins * sizeof(int), 10.0 * steps * walkers}; }

  void check(const std::vector<int> &farthest) const {
    bench::for_sample(bins, 100, [&](int bin) {
      int want = 0;
      for (int walker = bin; walker < walkers; walker += bins)
        want = std::max(want, walk(walker, steps));
      bench::expect_near("farthest", bin, farthest[bin], want, 0);
    });
  }

  int steps = 300;
  int walkers;
};
