// The distributions that need fp64, against their laws.
#include "statistics.hpp"

int main() {
  test::require(sycl::aspect::fp64);
  test::check_real_distributions<double>();

  // The method changes at 10.
  for (const double mean : {0.01, 0.5, 9.99, 10.0, 27.0, 1000.0}) {
    const auto cdf = [=](double x) { return x < 0 ? 0 : 1 - test::gamma_cdf(x + 1, mean); };
    test::check_distribution(test::text_of("poisson ", mean), rng::poisson(mean),
                             {cdf, mean, mean, 0});
  }
  constexpr double huge = 4e9;
  test::check_distribution(
      "a huge poisson", rng::poisson<unsigned>(huge),
      {[](double x) { return test::normal_cdf((x + 0.5 - huge) / std::sqrt(huge)); }, huge, huge});
}
