// Vector math against the C library's long double functions, and its modes, statuses and slices.
// BUILD: -O0
#include "check.hpp"
#include "shared_array.hpp"

#include <oneapi/mkl/vm.hpp>

namespace {

namespace vm = oneapi::mkl::vm;
using oneapi::mkl::slice;
using test::queue;
using vm::mode, vm::status;
using real = long double;
using number = std::complex<real>;

constexpr real pi = 3.14159265358979323846264338327950288L;
constexpr int count = 67;
int failures = 0;

template <class T> using part_of = decltype(std::abs(T()));

/// The arguments run from `low` to `high`, in different orders.
template <class T> T argument(real low, real high, int index) {
  const auto at = [&](int step) { return part_of<T>(low + (high - low) * (step % count) / count); };
  if constexpr (std::is_floating_point_v<T>)
    return at(index);
  else
    return {at(index), at(index * 7 + 3)};
}

/// 16 units in the last place is the most that SYCL allows any of its functions.
template <class T, class Result>
void check(const char *name, real low, real high, void (*run)(const T *, const T *, Result *),
           number (*model)(number, number)) {
  const auto a = test::shared_array<T>(count), b = test::shared_array<T>(count);
  const auto y = test::shared_array<Result>(count + 1);
  for (int i = 0; i < count; ++i)
    a[i] = argument<T>(low, high, i), b[i] = argument<T>(low, high, i * 5 + 1);
  run(a.get(), b.get(), y.get());
  queue().wait();
  CHECK(y[count] == Result());
  for (int i = 0; i < count; ++i) {
    const number want = model(number(a[i]), number(b[i]));
    const real slack = 16 * std::numeric_limits<part_of<T>>::epsilon() * std::abs(want);
    if (std::abs(number(y[i]) - want) <= slack) continue;
    std::cerr << test::text_of(name, " of ", a[i], " is ", y[i], ", want ", want, '\n');
    ++failures;
    break;
  }
}

// The last arguments are the reference, in terms of `a` and `b`.
#define CASE(Result, Model, name, arguments, low, high, ...)                                       \
  check<T, Result>(                                                                                \
      #name, low, high,                                                                            \
      [](const T *a, [[maybe_unused]] const T *b, Result *y) {                                     \
        vm::name(queue(), count, LIST arguments);                                                  \
      },                                                                                           \
      [](number first, number second) -> number {                                                  \
        [[maybe_unused]] const auto a = as<Model>(first), b = as<Model>(second);                   \
        return __VA_ARGS__;                                                                        \
      })
#define LIST(...) __VA_ARGS__
#define UNARY(name, ...) CASE(T, T, name, (a, y), __VA_ARGS__)
#define BINARY(name, ...) CASE(T, T, name, (a, b, y), __VA_ARGS__)
#define LIKE_C(name, low, high) UNARY(name, low, high, std::name(a))
#define LIKE_C2(name, low, high) BINARY(name, low, high, std::name(a, b))

template <class T> auto as(number value) {
  if constexpr (std::is_floating_point_v<T>)
    return value.real();
  else
    return value;
}

/// Of a rising function.
template <class Function> real inverse(Function function, real y) {
  real low = -30, high = 30;
  for (int i = 0; i < 100; ++i) (function((low + high) / 2) < y ? low : high) = (low + high) / 2;
  return low;
}

real minus_erfc(real x) { return -std::erfc(x); }
real normal_cdf(real x) { return std::erfc(-x / std::sqrt(2.0L)) / 2; }

template <class T> void real_or_complex() {
  BINARY(add, -3, 4, a + b);
  BINARY(sub, -3, 4, a - b);
  BINARY(mul, -3, 4, a * b);
  BINARY(div, -3, 4, a / b);
  CASE(part_of<T>, T, abs, (a, y), -3, 4, std::abs(a));
  CASE(T, T, powx, (a, 1.5, y), 0.5, 2, std::pow(a, 1.5L));
  LIKE_C2(pow, 0.5, 2);
  LIKE_C(sqrt, 0.1, 9), LIKE_C(exp, -3, 4), LIKE_C(log10, 1.5, 9);
  UNARY(ln, 1.5, 9, std::log(a));
  LIKE_C(sin, -3, 4), LIKE_C(cos, -3, 4), LIKE_C(tan, -1, 1.1);
  LIKE_C(asin, -0.9, 0.9), LIKE_C(acos, -0.9, 0.9), LIKE_C(atan, -3, 4);
  LIKE_C(sinh, -3, 4), LIKE_C(cosh, -3, 4), LIKE_C(tanh, -1, 1.1);
  LIKE_C(asinh, -3, 4), LIKE_C(acosh, 1.1, 9), LIKE_C(atanh, -0.9, 0.9);
}

template <class T> void complex_only() {
  UNARY(conj, -3, 4, std::conj(a));
  BINARY(mulbyconj, -3, 4, a * std::conj(b));
  CASE(part_of<T>, T, arg, (a, y), -3, 4, std::arg(a));
}

/// Those that are not just a call of SYCL's function.
template <class T> void own_functions() {
  UNARY(erfinv, -0.999, 1, inverse(::erfl, a));
  UNARY(erfinv, 1e-9, 1e-6, inverse(::erfl, a));
  UNARY(erfcinv, 0.001, 2, inverse(minus_erfc, -a));
  UNARY(erfcinv, 1e-36, 1e-30, inverse(minus_erfc, -a));
  UNARY(cdfnorminv, 0.0001, 1, inverse(normal_cdf, a));
  UNARY(cdfnorm, -12, 5, normal_cdf(a));
  UNARY(expint1, 0.01, 5, -std::expint(-a));
  UNARY(sind, -1000, 1001, std::sin(a * pi / 180));
  UNARY(cosd, -1000, 1001, std::cos(a * pi / 180));
  UNARY(tand, -1000, 1001, std::tan(a * pi / 180));
}

template <class T> void real_only() {
  UNARY(sqr, -3, 4, a * a), UNARY(inv, -3, 4, 1 / a), UNARY(invsqrt, 0.1, 9, 1 / std::sqrt(a));
  LIKE_C(cbrt, -3, 4), UNARY(invcbrt, -3, 4, 1 / std::cbrt(a));
  UNARY(pow2o3, -3, 4, std::cbrt(a * a)), UNARY(pow3o2, 0, 4, std::pow(a, 1.5L));
  BINARY(powr, 0.5, 2, std::pow(a, b));
  CASE(T, T, linearfrac, (a, b, 2, 3, 4, 5, y), 0, 4, (2 * a + 3) / (4 * b + 5));
  LIKE_C2(fmod, -3, 4), LIKE_C2(remainder, -3, 4), LIKE_C2(hypot, -3, 4), LIKE_C2(atan2, -3, 4);
  LIKE_C(exp2, -3, 4), UNARY(exp10, -3, 4, std::pow(10.0L, a)), LIKE_C(expm1, -3, 4);
  LIKE_C(log2, 1.5, 9), LIKE_C(log1p, -0.5, 9), LIKE_C(logb, 0.1, 99);
  CASE(std::complex<T>, T, cis, (a, y), -3, 4, std::polar(1.0L, a));
  UNARY(sinpi, 0.1, 3.3, std::sin(a * pi)), UNARY(cospi, 0.1, 3.3, std::cos(a * pi));
  UNARY(tanpi, 0.1, 3.3, std::tan(a * pi)), BINARY(atan2pi, -3, 4, std::atan2(a, b) / pi);
  UNARY(asinpi, -1, 1, std::asin(a) / pi), UNARY(acospi, -1, 1, std::acos(a) / pi);
  UNARY(atanpi, -3, 4, std::atan(a) / pi);
  LIKE_C(erf, -3, 4), LIKE_C(erfc, -3, 4), LIKE_C(lgamma, 3, 9), LIKE_C(tgamma, 0.1, 9);
  LIKE_C(floor, -3, 30.5), LIKE_C(ceil, -3, 30.5), LIKE_C(trunc, -3, 30.5), LIKE_C(round, -3, 30.5);
  LIKE_C(rint, -3, 30.5), LIKE_C(nearbyint, -3, 30.5), UNARY(frac, -3, 4, a - std::trunc(a));
  LIKE_C2(copysign, -3, 4), LIKE_C2(fdim, -3, 4), LIKE_C2(fmax, -3, 4), LIKE_C2(fmin, -3, 4);
  BINARY(maxmag, -3, 4, std::abs(a) > std::abs(b) ? a : b);
  BINARY(minmag, -3, 4, std::abs(a) < std::abs(b) ? a : b);
}

using floats = std::vector<float>;
using statuses = std::vector<status>;

void buffers_and_two_results() {
  floats given{0, 2.5, -1.25}, whole(3), rest(3), next(4, 7), cosine(3);
  std::vector<sycl::half> small{1, 2};
  {
    sycl::buffer a(given), y(whole), z(rest), stepped(next), other(cosine);
    vm::sincos(queue(), 1, a, y, other);
    vm::modf(queue(), 3, a, y, z, mode::la);
    vm::nextafter(queue(), 3, a, y, stepped);
    if (queue().get_device().has(sycl::aspect::fp16)) {
      sycl::buffer halves(small);
      vm::sqr(queue(), 2, halves, halves);
      CHECK_EQ(float(halves.get_host_access()[1]), 4);
    }
  }
  CHECK(whole == floats{0, 2, -1} && rest == floats{0, 0.5, -0.25});
  CHECK(std::abs(cosine[0] - 1) < 1e-6F);
  CHECK(next == floats{0, std::nextafter(2.5F, 0.0F), std::nextafter(-1.25F, 0.0F), 7});
}

void errors() {
  const auto a = test::shared_array<float>(5), y = test::shared_array<float>(5);
  const auto seen = test::shared_array<status>(5);
  const auto run = [&](floats given, auto function) {
    std::copy(given.begin(), given.end(), a.get());
    std::fill_n(seen.get(), 5, status::accuracy_warning);
    function().wait();
    return statuses(seen.get(), seen.get() + 5);
  };
  constexpr status unset = status::accuracy_warning;
#define STATUSES(name, ...)                                                                        \
  run({__VA_ARGS__},                                                                               \
      [&] { return vm::name(queue(), 5, a.get(), y.get(), {}, {}, {seen.get(), 5}); })
  CHECK(STATUSES(ln, 1, 0, -1, NAN, INFINITY) ==
        statuses{unset, status::sing, status::errdom, unset, unset});
  CHECK(STATUSES(exp, 0, 100, -200, -INFINITY, 1) ==
        statuses{unset, status::overflow, status::underflow, unset, unset});
  CHECK(STATUSES(tgamma, 0, 100, -1, 2, 3) ==
        statuses{status::sing, status::overflow, status::errdom, unset, unset});
  CHECK(STATUSES(erfinv, 1, -1, 2, 0, NAN) ==
        statuses{status::sing, status::sing, status::errdom, unset, unset});

  const auto fixing = vm::create_error_handler(seen.get(), 1, status::errdom, 9.0F, true);
  CHECK(run({1, 0, -1, 1, 1}, [&] {
          return vm::ln(queue(), 5, a.get(), y.get(), {}, mode::ep, fixing);
        })[0] == (unset | status::sing | status::errdom));
  CHECK(y[0] == 0 && y[1] == -INFINITY && y[2] == -9);

  CHECK(vm::get_status(queue()) == status::success);
  CHECK(vm::set_mode(queue(), mode::global_status_report) == mode::ha);
  CHECK(vm::get_mode(queue()) == (mode::ha | mode::global_status_report));
  vm::sqrt(queue(), 5, a.get(), y.get());
  vm::ln(queue(), 5, a.get(), y.get(), {}, mode::global_status_quiet);
  CHECK(vm::clear_status(queue()) == status::errdom && !vm::get_status(queue()));
  queue().wait();
  vm::set_mode(queue(), mode::global_status_quiet);
}

template <class Action> void check_refused(const char *cause, Action action) {
  try {
    action();
    FAIL("nothing was thrown for ", cause);
  } catch (const oneapi::mkl::invalid_argument &error) {
    if (!std::strstr(error.what(), cause)) FAIL("wrong message: ", error.what());
  }
}

void slices_and_refusals() {
  sycl::queue unordered(queue().get_context(), queue().get_device());
  const auto in = test::shared_array<float>(6), out = test::shared_array<float>(6);
  float *const a = in.get(), *const y = out.get();
  std::iota(a, a + 6, 1);
  sycl::event last = vm::add(unordered, a, {5, 3, -2}, a, {1, 3, 0}, y, {0, 3, 2});
  last = vm::sqr(unordered, y, slice(0, 3, 2), y, slice(0, 2, 2), {last}, mode::slice_minimum);
  last = vm::sqr(unordered, 0, a, y, {last});
  vm::sqr(unordered, a, slice(1, 2, 1), y, slice(1, 3, 2), {last}, mode::slice_cyclic).wait();
  const floats want{64, 4, 36, 9, 4, 4};
  CHECK(floats(y, y + 6) == want);

  check_refused("n must not be negative", [&] { vm::sqr(queue(), -1, a, y); });
  check_refused("y is null", [&] { vm::sqr(queue(), 1, a, static_cast<float *>(nullptr)); });
  check_refused("sizes differ", [&] { vm::sqr(queue(), a, {0, 2, 1}, y, {0, 3, 1}); });
  check_refused("a has a slice that leaves",
                [&] { vm::sqr(queue(), a, {1, 3, -1}, y, {0, 3, 1}); });
  check_refused("y has a stride of 0", [&] { vm::sqr(queue(), a, {0, 3, 1}, y, {0, 3, 0}); });
  sycl::buffer<float> three(3);
  check_refused("a needs 4 elements", [&] { vm::sqr(queue(), 4, three, three); });
  sycl::buffer<status> two(2);
  check_refused("too short", [&] { vm::sqr(queue(), 3, three, three, {}, {two, 3}); });
  vm::sqr(queue(), -1, a, y, {}, mode::badarg_quiet).wait();
  CHECK(floats(y, y + 6) == want);
}

} // namespace

int main() {
  real_or_complex<float>();
  real_only<float>();
  own_functions<float>();
  real_or_complex<std::complex<float>>();
  complex_only<std::complex<float>>();
  if (queue().get_device().has(sycl::aspect::fp64)) {
    own_functions<double>();
    complex_only<std::complex<double>>();
  }
  buffers_and_two_results();
  errors();
  slices_and_refusals();
  return failures != 0;
}
