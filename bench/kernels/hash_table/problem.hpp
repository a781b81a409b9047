// Compare-exchange: a divergent loop inserts keys into a table, with linear probing.
#pragma once

#include "support/problem.hpp"

struct hash_table {
  static constexpr int group_size = 256;
  static constexpr unsigned empty = 0;

  explicit hash_table(bench::scale size)
      : slots(bench::pick(size, 1 << 19, 1 << 24)), n(slots / 2),
        keys(bench::random_vector<unsigned>(n, 1, 4.0 * n, 1)) {}

  BENCH_HOST_DEVICE static unsigned hash(unsigned key) {
    key = (key ^ key >> 16) * 0x85ebca6bU;
    key = (key ^ key >> 13) * 0xc2b2ae35U;
    return key ^ key >> 16;
  }

  bench::work work() const { return {4.0 * (n + slots), 9.0 * n}; }

  /// Each key can be found, and the table holds nothing else.
  void check(const std::vector<unsigned> &table) const {
    std::vector<bool> found(slots);
    for (int i = 0; i < n; ++i) {
      unsigned slot = hash(keys[i]) % slots;
      for (int probes = 0; probes < slots && table[slot] != keys[i] && table[slot] != empty;
           ++probes)
        slot = (slot + 1) % slots;
      bench::expect_near("key", i, table[slot], keys[i], 0);
      found[slot] = true;
    }
    bench::expect_all("table", table, 0,
                      [&](std::size_t slot) { return found[slot] ? table[slot] : empty; });
  }

  int slots, n;
  std::vector<unsigned> keys;
};
