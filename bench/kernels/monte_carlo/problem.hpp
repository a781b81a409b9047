// Monte Carlo: each work-item walks a price at random, and work-groups sum the pay-offs.
#pragma once

#include "support/problem.hpp"

struct monte_carlo {
  static constexpr int group_size = 128;
  static constexpr float drift = -0.0005f, volatility = 0.04f, two_pi = 6.2831853f;

  explicit monte_carlo(bench::scale size)
      : groups(bench::pick(size, 400, 60'000)), paths(groups * group_size) {}

  /// In (0, 1), from a 64-bit congruential generator.
  BENCH_HOST_DEVICE static float uniform(std::uint64_t &state) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return (static_cast<float>(static_cast<int>(state >> 41)) + 0.5f) * 0x1p-23f;
  }

  BENCH_HOST_DEVICE static std::uint64_t seed(int path) { return path * 0x9e3779b97f4a7c15; }

  bench::work work() const { return {1.0 * groups * sizeof(float), 24.0 * days * paths}; }

  void check(const std::vector<float> &payoffs) const {
    bench::for_sample(groups, 50, [&](int group) {
      double want = 0;
      for (int path = group * group_size; path < (group + 1) * group_size; ++path) {
        std::uint64_t state = seed(path);
        double price = 1, total = 0;
        for (int day = 0; day < days; ++day) {
          const double radius = std::sqrt(-2 * std::log(static_cast<double>(uniform(state))));
          price *= std::exp(drift + volatility * radius *
                                        std::cos(static_cast<double>(two_pi) * uniform(state)));
          total += price;
        }
        want += std::max(total / days - 1, 0.0);
      }
      bench::expect_near("payoffs", group, payoffs[group], want, 1e-3);
    });
  }

  int days = 64;
  int groups, paths;
};
