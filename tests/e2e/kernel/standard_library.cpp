// The parts of the C and C++ libraries that kernels use: <cmath>, complex, printf and assert.
// BUILD: -O2
// BUILD: -O0
#include "expect.hpp"
#include "system.hpp"

#include <complex>
#include <set>

namespace {

using test::queue;

bool near(double got, double want) { return std::abs(got - want) <= 1e-5 * std::abs(want); }

template <class T> void math(int &failed_line, int one) {
  const T x = T(0.5) * one;
  EXPECT(near(std::sin(x), 0.479425539) && near(std::cos(x), 0.877582562));
  EXPECT(near(std::exp(x), 1.648721271) && near(std::log2(x), -1) && near(std::pow(x, 3), 0.125));
  EXPECT(std::isnan(x * std::nan("")) && std::isnan(x * std::nanf("")));
  EXPECT(near(std::atan2(x, x), 0.785398163) && near(std::erf(x), 0.520499878));
  EXPECT(near(std::tgamma(x), 1.772453851) && near(std::hypot(6 * x, T(4)), 5));
  EXPECT(std::nearbyint(5 * x) == 2 && std::lround(5 * x) == 3 && std::lrint(7 * x) == 4);
  EXPECT(std::fmod(7 * x, T(2)) == T(1.5) && std::scalbn(x, 3) == 4 && std::nextafter(x, T(1)) > x);
  EXPECT(std::isnan(std::sqrt(-x)) && std::isinf(1 / (x - x * one)) &&
         std::fpclassify(x) == FP_NORMAL);
  int exponent = 0;
  T whole = 0;
  EXPECT(std::frexp(12 * x, &exponent) == T(0.75) && exponent == 3);
  EXPECT(std::modf(5 * x, &whole) == x && whole == 2);
  EXPECT(std::remquo(14 * x, T(2), &exponent) == -1 && exponent % 8 == 4);
  EXPECT(near(::sqrtf(8 * x), 2) && near(::cosf(x), 0.877582562) && ::fabs(-x) == x &&
         ::abs(-one) == 1);

  const std::complex<T> z(3 * one, 4);
  EXPECT(z * z == std::complex<T>(-7, 24) && near((z / std::conj(z)).imag(), 0.96));
  EXPECT(near(std::abs(z), 5) && near(std::arg(z), 0.927295218) && near(std::norm(z), 25));
  EXPECT(near(std::exp(z).real(), -13.12878308) && near(std::sqrt(z).real(), 2));
}

void utilities(int &failed_line, int one) {
  std::array<int, 4> values = {3, one, 4, 2};
  std::swap(values[0], values[one]);
  const auto [low, high] = std::minmax({values[0], values[2], values[3]});
  EXPECT(low == 1 && high == 4 && std::accumulate(values.begin(), values.end(), 0) == 10);
  EXPECT(std::make_tuple(one, 2) < std::make_tuple(1, 3) && std::clamp(7 * one, 0, 5) == 5);
  struct counter {
    int count;
    int twice() const { return 2 * count; }
  };
  EXPECT(std::invoke(&counter::twice, counter{one}) == 2);
  int copy[4];
  std::memset(copy, 0, sizeof copy);
  std::memcpy(copy, values.data(), 2 * one * sizeof(int));
  assert(copy[0] == one);
  EXPECT(copy[1] == 3 && copy[2] == 0);
}

void print_from_kernel() {
  queue()
      .parallel_for(40,
                    [](int i) {
                      if (i % 16 == 3) printf("%d %s %.2f %zu\n", i, "items", i / 4.0F, sizeof i);
                      if (i == 20) printf("plain\n");
                      if (i == 39)
                        sycl::ext::oneapi::experimental::printf("%g %c\n", sycl::half(1.5F), 'x');
                    })
      .wait();
}

constexpr int flood_lines = 100'000;

/// More than any driver's buffer holds, and nobody waits for it.
void flood() {
  queue().parallel_for(flood_lines, [](int i) { printf("%63d\n", i); });
}

void fail_assertion() {
  queue().single_task([] { printf("last words\n"); }).wait();
  queue().parallel_for(40, [](int i) { assert(i != 33); }).wait_and_throw();
}

} // namespace

int main(int count, char **arguments) {
  if (count > 1) {
    const std::string part = arguments[1];
    (part == "print" ? print_from_kernel : part == "flood" ? flood : fail_assertion)();
    return 0;
  }
  test::require(sycl::aspect::fp64);
  RUN_ON_HOST_AND_DEVICE(math<float>);
  RUN_ON_HOST_AND_DEVICE(math<double>);
  RUN_ON_HOST_AND_DEVICE(utilities);

  const sycl::backend used = queue().get_backend();
  const bool has_spirv =
      used == sycl::backend::opencl || used == sycl::backend::ext_oneapi_level_zero;
  // Under Wine, those drivers are Linux's, and print past the child's pipe.
  if (test::is_windows && has_spirv) return 0;

  const auto [printed, text] = test::run_again("print");
  std::multiset<std::string> lines;
  std::istringstream reader(text);
  for (std::string line; std::getline(reader, line);) lines.insert(line);
  CHECK(printed);
  CHECK(lines == std::multiset<std::string>{"3 items 0.75 4", "19 items 4.75 4", "35 items 8.75 4",
                                            "plain", "1.5 x"});

  auto [flooded, all] = test::run_again("flood");
  // On a busy machine, the runtime says that it is still waiting.
  if (const std::size_t notice = all.find("sheaf: the program has ended"); notice != all.npos)
    all.erase(notice, all.find('\n', notice) + 1 - notice);
  // Only drivers of SPIR-V have a limit, which is then reported.
  CHECK(flooded);
  if (!has_spirv)
    CHECK_EQ(all.size(), flood_lines * 64U);
  else
    CHECK(all.size() == flood_lines * 64U || all.find("the rest is lost") != std::string::npos);

  const auto [survived, message] = test::run_again("assert");
  CHECK(!survived && message.find("i != 33") != std::string::npos);
  CHECK(message.find("last words") != std::string::npos);
}
