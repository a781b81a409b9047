#include "runtime/backends/cpu/match.hpp"

#include <gtest/gtest.h>

#include <random>

namespace {

using sheaf::backend::cpu::match;
using verdict = match::verdict;

/// Each timing varies by up to `noise` either way.
int wins_of_1000(double rivals_time, double noise) {
  std::mt19937 bits(1); // NOLINT(bugprone-random-generator-seed): the same matches in every run
  const auto timing = [&](double mean) {
    return static_cast<std::uint64_t>(1e5 * mean * (1 + noise * (bits() / 0x1p31 - 1)));
  };
  int wins = 0;
  for (int round = 0; round < 1000; ++round) {
    match game(1'000'000);
    verdict outcome = verdict::open;
    while (outcome == verdict::open) {
      const std::uint64_t holders = timing(1);
      outcome = game.add(holders, timing(rivals_time));
    }
    wins += outcome == verdict::rival_wins;
  }
  return wins;
}

TEST(match, a_quicker_rival_wins) {
  EXPECT_EQ(wins_of_1000(0.85, 0.02), 1000);
  EXPECT_GT(wins_of_1000(0.5, 0.5), 950);
}

TEST(match, uneven_work_does_not_let_a_slower_rival_win) {
  EXPECT_EQ(wins_of_1000(0.98, 0.02), 0);
  EXPECT_LT(wins_of_1000(1.2, 0.9), 5);
}

TEST(match, winning_only_the_cheap_pairs_is_not_enough) {
  match game(1'000'000);
  verdict outcome = game.add(10'000, 15'000);
  while (outcome == verdict::open) outcome = game.add(100, 50);
  EXPECT_EQ(outcome, verdict::rival_loses);
}

TEST(match, a_far_slower_rival_loses_at_once) {
  EXPECT_EQ(match(1000).add(1000, 5000), verdict::rival_loses);
  EXPECT_EQ(match(10'000).add(1000, 5000), verdict::open);
}

} // namespace
