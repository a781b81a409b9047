// Peak arithmetic: enough independent chains of multiply-adds to fill every pipeline.
#pragma once

#include "support/problem.hpp"

struct multiply_add {
  static constexpr int group_size = 256, chains = 12;

  explicit multiply_add(bench::scale size) : n(bench::pick(size, 128, 16'896) * group_size) {}

  BENCH_HOST_DEVICE static float run(int i, int rounds, float factor) {
    float values[chains], sum = 0;
    for (int chain = 0; chain < chains; ++chain) values[chain] = static_cast<float>(i % 64 + chain);
#pragma unroll 4
    for (int round = 0; round < rounds; ++round)
      for (float &value : values) value = value * factor + factor;
    for (const float value : values) sum += value;
    return sum;
  }

  bench::work work() const { return {0, 2.0 * chains * rounds * n}; }

  void check(const std::vector<float> &sums) const {
    bench::for_sample(n, 1000, [&](int i) {
      bench::expect_near("sums", i, sums[i], run(i, rounds, factor), 0.5);
    });
  }

  int rounds = 1000, n;
  float factor = 0.998f;
};
