// Every math function, in float and double, against long double and within SYCL's ULP limits.
// Each runs in a parallel_for, so that the CPU's vector forms are the ones measured, and on the
// host.
#include "check.hpp"
#include "shared_array.hpp"

#include <cfenv>
#include <random>

#ifdef _WIN32
// MinGW's are too inexact for a reference. Clang and GCC pass __float128 differently, so it goes
// as bits. Both types have the same sign and exponent.
long double through_quad(void (*function)(__uint128_t *, const __uint128_t *), long double x) {
  constexpr __uint128_t leading_one = 1ULL << 63;
  __uint128_t bits = 0, result = 0;
  std::memcpy(&bits, &x, 10);
  bits = bits >> 64 << 112 | (bits & (leading_one - 1)) << 49;
  function(&result, &bits);
  std::fesetround(FE_TONEAREST); // `lgammaq` leaves another mode behind.
  bits = result >> 112 << 64 | (result >> 49 & (leading_one - 1));
  if ((result >> 112 & 0x7fff) != 0) bits |= leading_one;
  std::memcpy(&x, &bits, 10);
  return x;
}
#define FROM_QUADMATH(name)                                                                        \
  extern "C" void name##q(__uint128_t *, const __uint128_t *);                                     \
  long double precise_##name(long double x) { return through_quad(name##q, x); }
FROM_QUADMATH(sin)
FROM_QUADMATH(cos)
FROM_QUADMATH(tan)
FROM_QUADMATH(acosh)
FROM_QUADMATH(lgamma)
FROM_QUADMATH(tgamma)
#define sinl precise_sin
#define cosl precise_cos
#define tanl precise_tan
#define acoshl precise_acosh
#define lgammal precise_lgamma
#define tgammal precise_tgamma
#endif

namespace {

using exact = long double;
constexpr exact pi = 3.14159265358979323846264338327950288L;
constexpr exact not_a_number = std::numeric_limits<exact>::quiet_NaN();
/// The limit of a function that must round correctly. The excess allows for the reference's error.
constexpr double rounded = 0.501;

template <class T> struct arguments {
  T x, y, z;
  int n;
};

template <class T> std::vector<arguments<T>> make_arguments() {
  using limits = std::numeric_limits<T>;
  std::vector<T> special = {0,
                            limits::denorm_min(),
                            limits::min(),
                            limits::epsilon(),
                            0.25,
                            0.5,
                            1 - limits::epsilon() / 2,
                            1,
                            1 + limits::epsilon(),
                            1.5,
                            2,
                            2.5,
                            3,
                            100,
                            1 / limits::epsilon() + 1,
                            limits::max(),
                            limits::infinity()};
  for (std::size_t i = 0, count = special.size(); i < count; ++i) special.push_back(-special[i]);
  special.push_back(limits::quiet_NaN());
  const int integers[] = {0, 1, -1, 2, -2, 3, -3, 7, 200, -2000, 500000031, -500000031, INT_MAX};

  std::vector<arguments<T>> all;
  for (const T x : special)
    for (std::size_t j = 0; j < special.size(); ++j)
      all.push_back({x, special[j], special[all.size() * 5 % special.size()], integers[j % 13]});

  std::mt19937_64 random(1);
  const auto draw = [&](int kind) {
    const double unit = static_cast<double>(random() >> 11) * 0x1p-52 - 1;
    if (kind < 4) return static_cast<T>(unit * std::array{1, 4, 30, 800}[kind]);
    const int exponent = static_cast<int>(random() % (2 * limits::max_exponent + limits::digits));
    return static_cast<T>(std::ldexp(unit, limits::max_exponent - exponent));
  };
  for (int i = 0; i < 40000; ++i)
    all.push_back(
        {draw(i % 5), draw(i / 5 % 5), draw(i % 5), static_cast<int>(random() % 41) - 20});
  return all;
}

template <class T> const std::vector<arguments<T>> all_arguments = make_arguments<T>();

template <class T> double ulps_between(T got, exact want) {
  using limits = std::numeric_limits<T>;
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (std::isnan(want) || std::isnan(got)) return std::isnan(want) && std::isnan(got) ? 0 : wrong;
  if (want == 0 || std::isinf(want))
    return got == want && std::signbit(got) == std::signbit(want) ? 0 : wrong;
  if (std::isinf(got) && got == static_cast<T>(want)) return 0;
  const exact finite =
      std::isinf(got) ? std::copysign(std::ldexp(1.0L, limits::max_exponent), got) : got;
  const int exponent = std::max(std::ilogb(want), limits::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(finite - want), limits::digits - 1 - exponent));
}

bool all_passed = true;

/// Returns nothing for arguments where the result is left open.
using reference_function = std::optional<exact>(exact, exact, exact, int);

template <class T>
[[gnu::noinline]] void compare(const char *name, double limit, const T *out,
                               T (*function)(T, T, T, int), reference_function *reference) {
  const std::vector<arguments<T>> &all = all_arguments<T>;
  std::vector<std::optional<exact>> wanted;
  wanted.reserve(all.size());
  for (const auto &[x, y, z, n] : all) wanted.push_back(reference(x, y, z, n));

  for (const bool on_host : {false, true}) {
    double worst = 0;
    std::ostringstream report;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto [x, y, z, n] = all[i];
      const std::optional<exact> &want = wanted[i];
      if (!want) continue;
      const T got = on_host ? function(x, y, z, n) : out[i];
      const double error = ulps_between(got, *want);
      if (error <= worst) continue;
      worst = error;
      report.str("");
      report << std::setprecision(17) << "x=" << x << " y=" << y << " z=" << z << " n=" << n
             << " gives " << got << ", want " << *want;
    }
    if (worst <= limit) continue;
    all_passed = false;
    std::cerr << name << (sizeof(T) == 4 ? " in float" : " in double")
              << (on_host ? " on the host: " : ": ") << worst << " ULP, limit " << limit << "; "
              << report.str() << '\n';
  }
}

template <class T, class Function>
void check(const char *name, double limit, Function function, reference_function *reference) {
  const std::vector<arguments<T>> &all = all_arguments<T>;
  auto in = test::shared_array<arguments<T>>(all.size());
  auto out = test::shared_array<T>(all.size());
  std::copy(all.begin(), all.end(), in.get());
  test::queue()
      .parallel_for(all.size(),
                    [=, from = in.get(), to = out.get()](std::size_t i) {
                      to[i] = function(from[i].x, from[i].y, from[i].z, from[i].n);
                    })
      .wait();
  compare<T>(name, limit, out.get(), function, reference);
}

std::optional<exact> where(bool is_defined, exact value) {
  return is_defined ? std::optional(value) : std::nullopt;
}

exact sin_pi(exact x) {
  exact r = std::remainder(x, 2.0L);
  if (std::abs(r) > 0.5L) r = std::copysign(1.0L, r) - r;
  return r == 0 ? std::copysign(0.0L, x) : std::sin(pi * r);
}
exact cos_pi(exact x) { return std::sin(pi * (0.5L - std::abs(std::remainder(x, 2.0L)))); }

exact pow_of_nonnegative(exact x, exact y) {
  return x < 0 ? not_a_number : std::exp(y * std::log(std::abs(x)));
}

exact root(exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return not_a_number;
  const exact magnitude = std::pow(std::abs(x), 1.0L / n);
  return n % 2 == 0 ? magnitude : std::copysign(magnitude, x);
}

template <class T> exact fraction(exact x) {
  if (x == 0 || std::isnan(x)) return x;
  if (std::isinf(x)) return std::copysign(0.0L, x);
  return std::min<exact>(x - std::floor(x), std::nextafter(T(1), T(0)));
}

exact by_magnitude(exact x, exact y, bool larger) {
  if (std::abs(x) == std::abs(y) || std::isunordered(x, y))
    return larger ? std::fmax(x, y) : std::fmin(x, y);
  return (std::abs(x) > std::abs(y)) == larger ? x : y;
}

} // namespace

#define PARAMETERS(Type)                                                                           \
  [[maybe_unused]] Type x, [[maybe_unused]] Type y, [[maybe_unused]] Type z, [[maybe_unused]] int n
#define CHECK_IN(T, limit, call, ...)                                                              \
  check<T>(                                                                                        \
      #call, limit,                                                                                \
      [](PARAMETERS(T)) -> T {                                                                     \
        [[maybe_unused]] T other = 0;                                                              \
        [[maybe_unused]] int integer = 0;                                                          \
        return call;                                                                               \
      },                                                                                           \
      [](PARAMETERS(exact)) -> std::optional<exact> {                                              \
        using narrow [[maybe_unused]] = T;                                                         \
        return __VA_ARGS__;                                                                        \
      })
#define ULPS(limit, call, ...)                                                                     \
  CHECK_IN(float, limit, call, __VA_ARGS__);                                                       \
  CHECK_IN(double, limit, call, __VA_ARGS__)
#define UNARY(limit, name) ULPS(limit, sycl::name(x), ::name##l(x))
#define BINARY(limit, name) ULPS(limit, sycl::name(x, y), ::name##l(x, y))
#define APPROXIMATE(name, is_defined, reference)                                                   \
  CHECK_IN(float, 8192, sycl::half_precision::name, where(is_defined, reference));                 \
  CHECK_IN(float, 8192, sycl::native::name, where(is_defined, reference))

int main() {
  test::require(sycl::aspect::fp64);
  // clang-format off
  UNARY(4, acos);   UNARY(4, acosh);  UNARY(4, asin);  UNARY(4, asinh);  UNARY(5, atan);
  UNARY(5, atanh);  UNARY(2, cbrt);   UNARY(4, cos);   UNARY(4, cosh);   UNARY(16, erf);
  UNARY(16, erfc);  UNARY(3, exp);    UNARY(3, exp2);  UNARY(3, expm1);
  ULPS(3, sycl::exp10(x), ::powl(10, x));
  UNARY(3, log);    UNARY(3, log2);   UNARY(3, log10); UNARY(2, log1p);  UNARY(4, sin);
  UNARY(4, sinh);   UNARY(5, tan);    UNARY(5, tanh);  UNARY(16, tgamma); UNARY(rounded, sqrt);
  UNARY(0, ceil);   UNARY(0, fabs);   UNARY(0, floor); UNARY(0, logb);   UNARY(0, rint);
  UNARY(0, round);  UNARY(0, trunc);
  BINARY(6, atan2); BINARY(4, hypot); BINARY(16, pow);
  BINARY(0, fmod);  BINARY(0, copysign); BINARY(0, remainder);
  // clang-format on
  ULPS(rounded, sycl::fdim(x, y), x <= y ? 0 : x - y);
  ULPS(5, sycl::acospi(x), std::acos(x) / pi);
  ULPS(5, sycl::asinpi(x), std::asin(x) / pi);
  ULPS(5, sycl::atanpi(x), std::atan(x) / pi);
  ULPS(6, sycl::atan2pi(x, y), std::atan2(x, y) / pi);
  ULPS(4, sycl::sinpi(x), sin_pi(x));
  ULPS(4, sycl::cospi(x), cos_pi(x));
  ULPS(6, sycl::tanpi(x), sin_pi(x) / cos_pi(x));
  ULPS(2, sycl::rsqrt(x), 1 / std::sqrt(x));
  ULPS(16, sycl::pown(x, n), std::pow(x, exact(n)));
  ULPS(16, sycl::powr(x, y), pow_of_nonnegative(x, y));
  ULPS(16, sycl::rootn(x, n), root(x, n));
  ULPS(0, sycl::fma(x, y, z), std::fma(narrow(x), narrow(y), narrow(z)));
  ULPS(2, sycl::mad(x, y, x * y),
       where(std::abs(x * y) > 1e-30 && std::abs(x * y) < 1e30, 2 * x * y));
  ULPS(0, sycl::nextafter(x, y), std::nextafter(narrow(x), narrow(y)));
  ULPS(0, sycl::ldexp(x, n), std::ldexp(narrow(x), n));
  ULPS(0, sycl::ilogb(x), where(std::isfinite(x) && x != 0, std::ilogb(x)));
  // SYCL sets no limit for lgamma. Below zero it has roots, where no library keeps one.
  ULPS(16, sycl::lgamma(x), where(!(x < 0), ::lgammal(x)));

  // Which of two zeros these choose is open.
  ULPS(0, sycl::fmax(x, y), where(x != 0 || y != 0, std::fmax(x, y)));
  ULPS(0, sycl::fmin(x, y), where(x != 0 || y != 0, std::fmin(x, y)));
  ULPS(0, sycl::maxmag(x, y), where(x != 0 || y != 0, by_magnitude(x, y, true)));
  ULPS(0, sycl::minmag(x, y), where(x != 0 || y != 0, by_magnitude(x, y, false)));

  ULPS(4, sycl::sincos(x, &other), ::sinl(x));
  ULPS(4, (sycl::sincos(x, &other), other), ::cosl(x));
  ULPS(rounded, sycl::fract(x, &other), fraction<narrow>(x));
  ULPS(0, (sycl::fract(x, &other), other), std::floor(x));
  ULPS(0, sycl::modf(x, &other), std::copysign(std::isinf(x) ? 0 : std::fmod(x, 1.0L), x));
  ULPS(0, (sycl::modf(x, &other), other), std::trunc(x));
  ULPS(0, sycl::frexp(x, &integer),
       std::isfinite(x) && x != 0 ? std::ldexp(x, -std::ilogb(x) - 1) : x);
  ULPS(0, (sycl::frexp(x, &integer), integer), std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0);
  ULPS(0, (sycl::lgamma_r(x, &integer), integer),
       where(std::isnormal(::tgammal(x)), std::copysign(1.0L, ::tgammal(x))));
  ULPS(0, sycl::remquo(x, y, &integer), std::remainder(x, y));
  ULPS(0, (sycl::remquo(x, y, &integer), integer),
       where(std::abs(x / y) < 1e12 && std::isfinite(y),
             std::fmod(std::rint((x - std::remainder(x, y)) / y), 128.0L) + 0));

  ULPS(2, sycl::degrees(x), x * 180 / pi);
  ULPS(2, sycl::radians(x), x * pi / 180);
  ULPS(4, sycl::length(sycl::vec(x, y, z)), std::sqrt(x * x + y * y + z * z));
  ULPS(5, sycl::normalize(sycl::vec(x, y, z)).y(),
       where(std::isnormal(x * x + y * y + z * z) && std::abs(y) * 1e15 > std::abs(x) + std::abs(z),
             y / std::sqrt(x * x + y * y + z * z)));

  // native:: promises no accuracy, but users count on about this much for everyday arguments.
  APPROXIMATE(sin(x), x > 0.1 && x < 3, std::sin(x));
  APPROXIMATE(cos(x), std::abs(x) < 1.4, std::cos(x));
  APPROXIMATE(tan(x), x > 0.1 && x < 1.4, std::tan(x));
  APPROXIMATE(exp(x), std::abs(x) < 30 || x == -INFINITY, std::exp(x));
  APPROXIMATE(exp2(x), std::abs(x) < 30, std::exp2(x));
  APPROXIMATE(exp10(x), std::abs(x) < 30, std::pow(10.0L, x));
  APPROXIMATE(log(x), x > 1.5 && x < 1e30, std::log(x));
  APPROXIMATE(log2(x), x > 1.5 && x < 1e30, std::log2(x));
  APPROXIMATE(log10(x), x > 1.5 && x < 1e30, std::log10(x));
  APPROXIMATE(sqrt(x), x > 1e-30 && x < 1e30, std::sqrt(x));
  APPROXIMATE(rsqrt(x), x > 1e-30 && x < 1e30, 1 / std::sqrt(x));
  APPROXIMATE(recip(x), x > 1e-30 && x < 1e30, 1 / x);
  APPROXIMATE(divide(x, y), x > 1e-9 && x < 1e9 && y > 1e-9 && y < 1e9, x / y);
  APPROXIMATE(powr(x, y), x > 0.01 && x < 100 && std::abs(y) < 10, std::pow(x, y));
  return all_passed ? 0 : 1;
}
