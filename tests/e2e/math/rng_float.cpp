// The distributions that need no fp64, against their laws.
#include "statistics.hpp"

namespace {

using test::check_distribution;

template <class Int, class Method = rng::uniform_method::standard,
          class Engine = rng::philox4x32x10>
void uniform(Int a, Int b) {
  const double low = a, size = double(b) - low;
  check_distribution<Engine>(test::text_of("uniform from ", +a, " to ", +b),
                             rng::uniform<Int, Method>(a, b),
                             {[=](double x) { return (x + 1 - low) / size; }, low + (size - 1) / 2,
                              (size * size - 1) / 12, low, low + size - 1});
}

void integers() {
  using standard = rng::uniform_method::standard;
  using accurate = rng::uniform_method::accurate;
  uniform<int>(-3, 4);
  uniform<int>(INT_MIN, INT_MAX);
  uniform<int, standard, rng::mrg32k3a>(-3, 4);
  uniform<int, standard, rng::mcg59>(-3, 4);
  uniform<unsigned, accurate>(5, 11);
  uniform<std::int8_t>(-128, 127);
  uniform<std::int64_t>(INT64_MIN, INT64_MAX / 2);

  // With this range, scaling one word makes every third number twice as likely.
  rng::philox4x32x10 engine(test::queue(), 3);
  auto rests = test::take(rng::uniform<unsigned, accurate>(0, 3U << 30), engine, test::sample_size);
  for (unsigned &each : rests) each %= 3;
  test::check_law("remainders", rests, {[](double x) { return (x + 1) / 3; }, 1, 2 / 3.0});

  check_distribution("bernoulli", rng::bernoulli(0.25F),
                     {[](double x) { return x < 0   ? 0
                                            : x < 1 ? 0.75
                                                    : 1; }, 0.25, 0.1875, 0, 1});
  for (const float p : {0.75F, 0.1F, 1e-6F})
    check_distribution(test::text_of("geometric ", p), rng::geometric(p),
                       {[=](double x) { return 1 - std::pow(1.0 - p, x + 1); }, (1.0 - p) / p,
                        (1.0 - p) / p / p, 0});
  CHECK_EQ(test::take(rng::geometric(1e-30F), engine, 1)[0], INT_MAX);
}

/// MRG32k3a's first word is `word`: that of x is 1403580 * x[1], and that of y is 0.
template <class Distribution> auto result_for(std::uint32_t word, Distribution distribution) {
  constexpr std::uint64_t modulus = 4294967087;
  std::uint64_t x = word, base = 1403580;
  for (std::uint64_t power = modulus - 2; power != 0; power /= 2, base = base * base % modulus)
    if (power % 2) x = x * base % modulus;
  rng::mrg32k3a engine(test::queue(), {0, std::uint32_t(x), 1, 0, 1, 0});
  return test::take(distribution, engine, 1)[0];
}

void extreme_words() {
  constexpr std::uint32_t last = 4294967086;
  CHECK_EQ(result_for(last, rng::bits()), last);
  CHECK_EQ(result_for(0, rng::uniform<float>(-2, 6)), -2);
  CHECK_EQ(result_for(last, rng::uniform<float>()), std::nextafter(1.0F, 0.0F));
  CHECK_EQ(result_for(last, rng::uniform<float>(-101, -100)), std::nextafter(-100.0F, -101.0F));
  CHECK_EQ(result_for(last, rng::uniform<int>(-3, 4)), 3);
  CHECK_EQ(result_for(0, rng::bernoulli(0.0F)), 0);
  CHECK_EQ(result_for(last, rng::bernoulli(1.0F)), 1);
  for (const std::uint32_t word : {0U, last}) {
    CHECK(std::isfinite(result_for(word, rng::gaussian<float>())));
    CHECK(std::isfinite(result_for(word, rng::gumbel<float>())));
    CHECK(std::isfinite(result_for(word, rng::cauchy<float>())));
    const float far = result_for(word, rng::gaussian<float, rng::gaussian_method::icdf>());
    CHECK(std::abs(far - (word == 0 ? -6.338F : 6.230F)) < 0.001F);
  }
}

template <class Distribution>
void check_start(const Distribution &distribution, std::array<double, 3> want) {
  rng::philox4x32x10 engine(test::queue(), 777);
  const auto got = test::take(distribution, engine, 3);
  for (int i = 0; i < 3; ++i)
    if (!(std::abs(got[i] - want[i]) < 1e-4)) FAIL("got ", got[i], ", want ", want[i]);
}

/// What the VSL functions of Intel's oneMKL 2026.1 give.
void intels_answers() {
  namespace method = rng::gaussian_method;
  check_start(rng::uniform<float>(-2, 6), {4.823771, -0.591733, 2.838021});
  check_start(rng::uniform<int>(-3, 1000), {852, 173, 603});
  check_start(rng::gaussian<float>(1, 2), {2.008300, 1.505535, 2.478681});
  check_start(rng::gaussian<float, method::box_muller>(1, 2), {2.008300, 2.478681, 1.896214});
  check_start(rng::gaussian<float, method::icdf>(1, 2), {3.098525, -0.861176, 1.531337});
  check_start(rng::lognormal<float>(1, 0.5, 2, 3), {12.492779, 11.253447, 13.802158});
  check_start(rng::exponential<float>(1, 2), {1.318059, 4.474164, 2.005871});
  check_start(rng::rayleigh<float>(1, 2), {1.797570, 3.635968, 2.418359});
  check_start(rng::gumbel<float>(1, 2), {-2.677333, 2.104413, -0.374586});
  check_start(rng::cauchy<float>(1, 2), {5.017495, -2.240046, 1.683017});
  check_start(rng::laplace<float>(1, 2), {1.318059, 2.005871, 1.201765});
  check_start(rng::weibull<float>(1.5, 1, 2), {1.587059, 3.890082, 2.264848});
  check_start(rng::bernoulli(0.25F), {0, 1, 0});
  check_start(rng::geometric(0.125F), {1, 13, 3});
}

} // namespace

int main() {
  intels_answers();
  test::check_real_distributions<float>();
  integers();
  extreme_words();
}
