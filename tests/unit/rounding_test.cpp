#include "devicelib/math/rounding.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace {

using namespace sheaf;

template <class T> void expect_same(T found, T expected) {
  if (std::isnan(expected))
    ASSERT_TRUE(std::isnan(found));
  else
    ASSERT_EQ(std::bit_cast<math::bits<T>>(found), std::bit_cast<math::bits<T>>(expected));
}

template <class T> void check_fma() {
  std::mt19937_64 random(20);
  // Few set bits make ties, and a nearly opposite addend makes cancellation.
  const auto any = [&] {
    const std::uint64_t kept =
        random() % 2 == 0 ? ~0ULL : ~0ULL << random() % math::fraction_bits<T>;
    return std::bit_cast<T>(static_cast<math::bits<T>>(random() & kept));
  };
  for (int round = 0; round < 300'000 && !testing::Test::HasFailure(); ++round) {
    const T x = any(), y = any();
    for (const T z : {any(), -x * y, std::ldexp(x * y, int(random() % 240) - 120), T(0), T(-0.0)})
      expect_same(math::fma_by_integers(x, y, z), std::fma(x, y, z));
  }
}

TEST(rounding, fma_of_floats_rounds_once) { check_fma<float>(); }
TEST(rounding, fma_of_doubles_rounds_once) { check_fma<double>(); }

TEST(rounding, every_half_and_every_tie_converts) {
  for (unsigned pattern = 0; pattern <= 0xffff && !HasFailure(); ++pattern) {
    const auto half = static_cast<std::uint16_t>(pattern);
    const float value = std::bit_cast<_Float16>(half);
    expect_same(math::from_half_bits(half), value);
    if (std::isnan(value)) continue;
    const double next = std::bit_cast<_Float16>(static_cast<std::uint16_t>(half + 1));
    const double tie = std::isfinite(next) ? (value + next) / 2 : std::copysign(65520.0, value);
    for (const double x :
         {double{value}, tie, std::nextafter(tie, 0), std::nextafter(tie, 2 * tie)})
      ASSERT_EQ(math::to_half_bits(x), std::bit_cast<std::uint16_t>(static_cast<_Float16>(x))) << x;
  }
}

} // namespace
