// Clustering, on accessors: each point finds its nearest centre, in loops with run-time bounds.
#pragma once

#include "support/problem.hpp"

struct kmeans {
  static constexpr int group_size = 256;

  explicit kmeans(bench::scale size)
      : n(bench::pick(size, 100'000, 4'000'000)),
        points(bench::random_vector<float>(static_cast<std::size_t>(features) * n, 0, 1, 1)),
        centres(
            bench::random_vector<float>(static_cast<std::size_t>(clusters) * features, 0, 1, 2)) {}

  bench::work work() const { return {4.0 * (features + 1) * n, 3.0 * features * clusters * n}; }

  /// Compares distances, since rounding may choose either of two centres that are as near.
  void check(const std::vector<int> &nearest) const {
    bench::for_sample(n, 20'000, [&](int i) {
      double least = 1e30, chosen = 1e30;
      for (int cluster = 0; cluster < clusters; ++cluster) {
        double distance = 0;
        for (int f = 0; f < features; ++f)
          distance += std::pow(points[f * n + i] - centres[cluster * features + f], 2);
        least = std::min(least, distance);
        if (cluster == nearest[i]) chosen = distance;
      }
      bench::expect_near("distance", i, chosen, least, 1e-5);
    });
  }

  int features = 34, clusters = 24;
  int n;
  std::vector<float> points, centres;
};
