// An array far larger than any cache, for the programs that measure bandwidth.
#pragma once

#include "support/problem.hpp"

#include <numeric>

struct stream_of_words {
  static constexpr int parts = 4;
  static constexpr unsigned wanted = 12'345'678;

  explicit stream_of_words(bench::scale size)
      : n(bench::pick(size, 60'000, 250'000) * 256 * parts), words(n) {
    std::iota(words.begin(), words.end(), 0);
  }

  double bytes() const { return 1.0 * n * sizeof(unsigned); }

  /// Reads word `i` of every part. Only one work-item stores anything.
  BENCH_HOST_DEVICE static void search(const unsigned *words, int part, int i, unsigned *match) {
    unsigned sum = 0;
    for (int each = 0; each < parts; ++each) sum += words[each * part + i] - each * part;
    if (sum == wanted * parts) *match = i;
  }

  static void check_match(const std::vector<unsigned> &match) {
    bench::expect_near("match", 0, match[0], wanted, 0);
  }

  void check_copy(const std::vector<unsigned> &copy) const {
    bench::expect_all("copy", copy, 0, [&](std::size_t i) { return words[i]; });
  }

  int n;
  std::vector<unsigned> words;
};
