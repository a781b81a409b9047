// Transcendental functions: prices of European options, from log, exp, erf and sqrt.
#pragma once

#include "support/problem.hpp"

struct black_scholes {
  static constexpr int group_size = 256;
  static constexpr float inverse_root_two = 0.70710678f;

  explicit black_scholes(bench::scale size)
      : n(bench::pick(size, 2'000'000, 50'000'000)), spot(bench::random_vector<float>(n, 5, 30, 1)),
        strike(bench::random_vector<float>(n, 1, 100, 2)),
        years(bench::random_vector<float>(n, 0.25, 10, 3)) {}

  bench::work work() const { return {5.0 * n * sizeof(float), 28.0 * n}; }

  void check(const std::vector<float> &call, const std::vector<float> &put) const {
    const auto normal = [](double x) { return 0.5 * std::erfc(-x / std::sqrt(2.0)); };
    for (int i = 0; i < n; ++i) {
      const double time = years[i], spread = volatility * std::sqrt(time);
      const double discounted = strike[i] * std::exp(-rate * time);
      const double d = std::log(spot[i] / discounted) / spread + spread / 2;
      const double want = spot[i] * normal(d) - discounted * normal(d - spread);
      bench::expect_near("call", i, call[i], want, 2e-4);
      bench::expect_near("put", i, put[i], want - spot[i] + discounted, 2e-4);
    }
  }

  int n;
  float rate = 0.02f, volatility = 0.3f;
  std::vector<float> spot, strike, years;
};
