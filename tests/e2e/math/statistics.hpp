// Compares samples with the laws that they should follow.
#pragma once

#include "numbers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace test {

inline constexpr std::size_t sample_size = 100'000;

struct law {
  /// P(X <= x).
  std::function<double(double)> cdf;
  /// The variance is 0 for a law that has no moments.
  double mean, variance;
  double least = -1e300, most = 1e300;
};

template <class T> void check_law(const std::string &name, std::vector<T> sample, const law &want) {
  const double n = sample.size();
  if (want.variance != 0) {
    double sum = 0, squares = 0, fourths = 0, neighbours = 0, previous = 0;
    for (const T each : sample) {
      const double z = (double(each) - want.mean) / std::sqrt(want.variance);
      sum += z, squares += z * z, fourths += z * z * z * z, neighbours += z * previous;
      previous = z;
    }
    // Five standard errors each.
    if (!(std::abs(sum) < 5 * std::sqrt(n))) FAIL(name, ": the mean is off by ", sum / n);
    if (!(std::abs(squares - n) < 5 * std::sqrt(fourths - squares * squares / n)))
      FAIL(name, ": the variance is ", squares / n, " times too large");
    if (!(std::abs(neighbours) < 5 * std::sqrt(n)))
      FAIL(name, ": neighbours correlate by ", neighbours / n);
  }

  for (const T each : sample)
    if (!(each >= want.least && each <= want.most)) FAIL(name, ": ", +each, " is out of range");

  // Kolmogorov and Smirnov's distance, which chance puts over this bound once in 100,000 times.
  std::sort(sample.begin(), sample.end());
  for (auto run = sample.begin(); run != sample.end();) {
    const auto next = std::upper_bound(run, sample.end(), *run);
    const double x = *run, before = std::is_integral_v<T> ? x - 1 : x;
    const double distance = std::max(std::abs((next - sample.begin()) / n - want.cdf(x)),
                                     std::abs((run - sample.begin()) / n - want.cdf(before)));
    if (!(distance < 2.47 / std::sqrt(n))) FAIL(name, ": off by ", distance, " at ", x);
    run = next;
  }
}

/// The sample must follow the law, and be the same when it is asked for in pieces.
template <class Engine = rng::philox4x32x10, class Distribution>
void check_distribution(const std::string &name, const Distribution &distribution,
                        const law &want) {
  Engine whole(queue(), 2024), pieces = whole;
  const auto sample = take(distribution, whole, sample_size);
  check_law(name, sample, want);
  auto place = sample.begin();
  for (const std::size_t count : {1, 1, 3, 0, 2, 15, 16, 601, 7}) {
    if (take(distribution, pieces, count) != decltype(sample)(place, place + count))
      FAIL(name, ": a piece of ", count, " differs");
    place += count;
  }
}

inline double normal_cdf(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }

/// The regularised lower incomplete gamma function, by its series.
inline double gamma_cdf(double shape, double x) {
  if (x <= 0) return 0;
  double sum = 0, term = 1;
  for (int k = 1; term > 1e-12 * sum; ++k) sum += term, term *= x / (shape + k);
  return sum * std::exp(shape * std::log(x) - x - std::lgamma(shape + 1));
}

template <class Real> void check_real_distributions() {
  constexpr double pi = 3.141592653589793, euler = 0.5772156649015329;
  const law flat{[](double x) { return (x + 2) / 8; }, 2, 64 / 12.0, -2, std::nextafter(6.0, 0)};
  check_distribution("uniform", rng::uniform<Real>(-2, 6), flat);
  check_distribution<rng::mrg32k3a>("uniform, mrg32k3a", rng::uniform<Real>(-2, 6), flat);
  check_distribution<rng::mcg31m1>("uniform, mcg31m1", rng::uniform<Real>(-2, 6), flat);
  check_distribution<rng::mcg59>("uniform, mcg59",
                                 rng::uniform<Real, rng::uniform_method::accurate>(-2, 6), flat);

  namespace method = rng::gaussian_method;
  const law bell{[](double x) { return normal_cdf((x - 3) / 2); }, 3, 4};
  check_distribution("box_muller2", rng::gaussian<Real>(3, 2), bell);
  check_distribution("box_muller", rng::gaussian<Real, method::box_muller>(3, 2), bell);
  check_distribution<rng::mcg59>("icdf", rng::gaussian<Real, method::icdf>(3, 2), bell);

  const law skewed{[](double x) { return normal_cdf((std::log((x - 2) / 3) - 1) / 0.5); },
                   2 + 3 * std::exp(1.125), 9 * std::expm1(0.25) * std::exp(2.25), 2};
  check_distribution("lognormal", rng::lognormal<Real>(1, 0.5, 2, 3), skewed);
  check_distribution("lognormal, icdf",
                     rng::lognormal<Real, rng::lognormal_method::icdf>(1, 0.5, 2, 3), skewed);

  // Each of these is moved by 1 and stretched by 2.
  const auto placed = [](const law &plain) {
    return law{[plain](double x) { return plain.cdf((x - 1) / 2); }, 1 + 2 * plain.mean,
               4 * plain.variance, 1 + 2 * plain.least, 1 + 2 * plain.most};
  };
  check_distribution("exponential", rng::exponential<Real>(1, 2),
                     placed({[](double x) { return 1 - std::exp(-x); }, 1, 1, 0}));
  check_distribution(
      "rayleigh", rng::rayleigh<Real>(1, 2),
      placed({[](double x) { return 1 - std::exp(-x * x); }, std::sqrt(pi) / 2, 1 - pi / 4, 0}));
  check_distribution(
      "gumbel", rng::gumbel<Real>(1, 2),
      placed({[](double x) { return 1 - std::exp(-std::exp(x)); }, -euler, pi * pi / 6}));
  check_distribution("cauchy", rng::cauchy<Real>(1, 2),
                     placed({[](double x) { return 0.5 + std::atan(x) / pi; }, 0, 0}));
  check_distribution(
      "laplace", rng::laplace<Real>(1, 2),
      placed({[](double x) { return x < 0 ? std::exp(x) / 2 : 1 - std::exp(-x) / 2; }, 0, 2}));
  check_distribution("weibull", rng::weibull<Real>(0.5, 1, 2),
                     placed({[](double x) { return 1 - std::exp(-std::sqrt(x)); }, 2, 20, 0}));
  for (const double shape : {0.5, 1.0, 3.5, 400.0})
    check_distribution(text_of("gamma ", shape), rng::gamma<Real>(shape, 1, 2),
                       placed({[=](double x) { return gamma_cdf(shape, x); }, shape, shape, 0}));
  check_distribution(
      "beta 2, 3", rng::beta<Real>(2, 3, 1, 2),
      placed({[](double x) { return x * x * (6 - 8 * x + 3 * x * x); }, 0.4, 0.04, 0, 1}));
  check_distribution("beta 0.5, 1", rng::beta<Real>(0.5, 1, 1, 2),
                     placed({[](double x) { return std::sqrt(x); }, 1 / 3.0, 4 / 45.0, 0, 1}));
  check_distribution<rng::mcg31m1>("chi_square", rng::chi_square<Real>(3),
                                   {[](double x) { return gamma_cdf(1.5, x / 2); }, 3, 6, 0});

  rng::philox4x32x10 engine(queue(), 1);
  // Both gamma numbers underflow, but their ratio must not be lost.
  const auto ends = take(rng::beta<Real>(0.001, 0.003, 0, 1), engine, sample_size);
  double sum = 0;
  for (const Real each : ends) sum += each;
  CHECK(std::abs(sum / sample_size - 0.25) < 0.007);

  // Half of these would round to the excluded end.
  const Real next = std::nextafter(Real(1), Real(2)), most = std::numeric_limits<Real>::max();
  for (const Real each : take(rng::uniform<Real>(1, next), engine, 100)) CHECK_EQ(each, 1);
  auto wide = take(rng::uniform<Real>(-most, most), engine, sample_size);
  for (Real &each : wide) each = each / most * 4 + 2;
  check_law("the widest uniform", wide, {flat.cdf, flat.mean, flat.variance, -2, 6});

  // The inverse must undo the distribution function, to the precision of its type.
  rng::mcg59 for_normals(queue(), 9), for_words = for_normals;
  const auto normals = take(rng::gaussian<Real, method::icdf>(), for_normals, sample_size);
  const auto words = take(rng::bits<std::uint64_t>(), for_words, sample_size);
  for (std::size_t i = 0; i < sample_size; ++i) {
    const double tail = std::ldexp(std::min(words[i], (std::uint64_t(1) << 59) - words[i]), -59);
    const double error = normal_cdf(-std::abs(normals[i])) / tail - 1;
    CHECK(std::abs(error) < 100 * std::numeric_limits<Real>::epsilon());
  }
}

} // namespace test
