// Integer arithmetic: ChaCha's adds, xors and rotations on a private array, used as a hash.
#pragma once

#include "support/problem.hpp"

struct chacha {
  static constexpr int group_size = 256;

  explicit chacha(bench::scale size)
      : n(bench::pick(size, 500'000, 20'000'000)),
        keys(bench::random_vector<std::uint32_t>(n, 0, 0x1p32, 1)) {}

  BENCH_HOST_DEVICE static std::uint32_t rotate(std::uint32_t x, int bits) {
    return x << bits | x >> (32 - bits);
  }

  BENCH_HOST_DEVICE static void quarter_round(std::uint32_t &a, std::uint32_t &b, std::uint32_t &c,
                                              std::uint32_t &d) {
    a += b;
    d = rotate(d ^ a, 16);
    c += d;
    b = rotate(b ^ c, 12);
    a += b;
    d = rotate(d ^ a, 8);
    c += d;
    b = rotate(b ^ c, 7);
  }

  BENCH_HOST_DEVICE static std::uint32_t hash(std::uint32_t key, int rounds) {
    std::uint32_t x[16];
    for (int i = 0; i < 16; ++i) x[i] = key + 0x9e3779b9U * i;
    for (int round = 0; round < rounds; round += 2) {
      for (int i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
      for (int i = 0; i < 4; ++i)
        quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
    }
    std::uint32_t folded = 0;
    for (const std::uint32_t word : x) folded ^= word;
    return folded;
  }

  bench::work work() const { return {2.0 * n * sizeof(std::uint32_t), (48.0 * rounds + 32) * n}; }

  void check(const std::vector<std::uint32_t> &hashes) const {
    bench::expect_all("hashes", hashes, 0, [&](std::size_t i) { return hash(keys[i], rounds); });
  }

  int n;
  int rounds = 20;
  std::vector<std::uint32_t> keys;
};
