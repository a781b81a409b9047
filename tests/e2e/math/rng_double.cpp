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

} // namespace

int main() {
  test::require(sycl::aspect::fp64);
  test::check_real_distributions<double>();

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
