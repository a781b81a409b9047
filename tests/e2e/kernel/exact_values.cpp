// Math functions give the results that C's Annex F fixes exactly, also where they are vectorised.
// BUILD: -O2 -fsheaf-vectorize=always
#include "expect.hpp"

namespace {

void check(int &failed_line, int one) {
  const auto unit = static_cast<float>(one);
  const float zero = unit - 1;
  EXPECT(sycl::cos(zero) == 1 && sycl::cos(-zero) == 1 && sycl::cosh(zero) == 1);
  EXPECT(sycl::sin(zero) == 0 && sycl::signbit(sycl::sin(-zero)) && sycl::tan(zero) == 0);
  EXPECT(sycl::exp(zero) == 1 && sycl::exp2(zero) == 1 && sycl::exp10(zero) == 1);
  EXPECT(sycl::log(unit) == 0 && sycl::log2(unit) == 0 && sycl::log10(unit) == 0);
  EXPECT(sycl::pow(7 * unit, zero) == 1 && sycl::pow(unit, 7.5F * unit) == 1);
  EXPECT(sycl::acos(unit) == 0 && sycl::erf(zero) == 0 && sycl::tanh(zero) == 0);
  float cosine = 0;
  const auto place = sycl::address_space_cast<sycl::access::address_space::private_space,
                                              sycl::access::decorated::no>(&cosine);
  EXPECT(sycl::sincos(zero, place) == 0 && cosine == 1);
}

} // namespace

int main() { RUN_ON_HOST_AND_DEVICE(check); }
