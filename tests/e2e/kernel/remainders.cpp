// fmod and remainder are exact at every size of quotient, most of all beside the multiples of half
// the divisor, where a rounded quotient misleads. lround and lrint break ties as C says.
// BUILD: -O2
// BUILD: -O2 -fno-math-errno
#include "check.hpp"
#include "shared_array.hpp"

#include <random>

namespace {

constexpr std::size_t count = 1 << 14;

template <class T> struct sample {
  T x, y, truncated, nearest;
  long long away, even;
};

template <class T> bool have_same_bits(T a, T b) {
  return a == b && std::signbit(a) == std::signbit(b);
}

template <class T> T tie(std::size_t i) { return static_cast<T>(i) / 2 - 100; }

template <class T> void check() {
  const auto samples = test::shared_array<sample<T>>(count);
  std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): the same numbers each time
  std::uniform_real_distribution<T> unit(-1, 1);
  for (std::size_t i = 0; i < count; ++i) {
    const T y = std::ldexp(unit(random), static_cast<int>(i % 41) - 20);
    const T x = y * std::round(std::ldexp(unit(random), static_cast<int>(i % 59))) / 2;
    samples[i].x = i % 3 == 0 ? x : std::nextafter(x, i % 3 == 1 ? x * 2 : 0);
    samples[i].y = y;
  }
  test::queue()
      .parallel_for(count,
                    [all = samples.get()](std::size_t i) {
                      sample<T> &own = all[i];
                      own.truncated = sycl::fmod(own.x, own.y);
                      own.nearest = sycl::remainder(own.x, own.y);
                      own.away = std::llround(tie<T>(i));
                      own.even = std::lrint(tie<T>(i));
                    })
      .wait();
  for (std::size_t i = 0; i < count; ++i) {
    const auto &[x, y, truncated, nearest, away, even] = samples[i];
    if (!have_same_bits(truncated, std::fmod(x, y))) FAIL("fmod(", x, ", ", y, ") is ", truncated);
    if (!have_same_bits(nearest, std::remainder(x, y)))
      FAIL("remainder(", x, ", ", y, ") is ", nearest);
    CHECK_EQ(away, std::llround(tie<T>(i)));
    CHECK_EQ(even, std::lrint(tie<T>(i)));
  }
}

} // namespace

int main() {
  check<float>();
  if (test::queue().get_device().has(sycl::aspect::fp64)) check<double>();
}
