// The distributions that need fp64, against their laws.
#include "statistics.hpp"

namespace {

/// Rejection hides most of a wrong constant, so it takes a large sample and each count's own share
/// to see one.
void check_poisson_shares(double mean) {
  constexpr std::size_t size = 4'000'000;
  rng::philox4x32x10 engine(test::queue(), 5);
  std::vector<double> seen(3 * mean + 30);
  for (const int count : test::take(rng::poisson(mean), engine, size)) ++seen.at(count);
  double chi_square = 0, cells = 0, want = size * std::exp(-mean);
  for (std::size_t count = 0; count < seen.size(); want *= mean / ++count)
    if (want > 20) chi_square += std::pow(seen[count] - want, 2) / want, ++cells;
  if (!(chi_square < cells + 6 * std::sqrt(2 * cells)))
    FAIL("poisson ", mean, ": chi-square is ", chi_square, " over ", cells, " cells");
}

double log_choices(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

/// The law is worked out from the logarithm of each count's mass.
template <class Distribution, class Mass>
void check_counts(const char *name, const Distribution &distribution, int least, int most,
                  Mass log_mass) {
  std::vector<double> below(most + 2);
  double mean = 0, squares = 0;
  for (int k = least; k <= most; ++k) {
    const double mass = std::exp(log_mass(k));
    below[k + 1] = below[k] + mass, mean += mass * k, squares += mass * k * k;
  }
  test::check_distribution(name, distribution,
                           {[=](double x) { return below.at(std::size_t(x + 1)); }, mean,
                            squares - mean * mean, double(least), double(most)});
}

void other_counts() {
  for (const int n : {7, 1001})
    check_counts("binomial", rng::binomial(n, 0.3), 0, n, [&](int k) {
      return log_choices(n, k) + k * std::log(0.3) + (n - k) * std::log(0.7);
    });
  check_counts("negative_binomial", rng::negative_binomial(2.5, 0.2), 0, 400, [](int k) {
    return log_choices(1.5 + k, k) + 2.5 * std::log(0.2) + k * std::log(0.8);
  });
  for (const int l : {12, 1000}) {
    const int s = l * 3 / 4, m = l / 2;
    check_counts("hypergeometric", rng::hypergeometric(l, s, m), s + m - l, m, [&](int k) {
      return log_choices(m, k) + log_choices(l - m, s - k) - log_choices(l, s);
    });
  }
}

} // namespace

int main() {
  test::require(sycl::aspect::fp64);
  test::check_real_distributions<double>();

  other_counts();

  // The method changes at 10.
  for (const double mean : {0.01, 0.5, 9.99, 10.0, 27.0, 1000.0}) {
    const auto cdf = [=](double x) { return x < 0 ? 0 : 1 - test::gamma_cdf(x + 1, mean); };
    test::check_distribution(test::text_of("poisson ", mean), rng::poisson(mean),
                             {cdf, mean, mean, 0});
  }
  for (const double mean : {4, 10, 40}) check_poisson_shares(mean);
  constexpr double huge = 4e9;
  test::check_distribution(
      "a huge poisson", rng::poisson<unsigned>(huge),
      {[](double x) { return test::normal_cdf((x + 0.5 - huge) / std::sqrt(huge)); }, huge, huge});
}
