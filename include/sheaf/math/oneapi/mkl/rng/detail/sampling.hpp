// Turns a core's words into the standard form of each distribution. Nothing here touches a double
// unless its result is one, or it is a count whose parameters are doubles.
#pragma once

#include <oneapi/mkl/rng/detail/cores.hpp>
#include <sycl/sycl.hpp>

#include <limits>
#include <type_traits>

namespace oneapi::mkl::rng::detail {

/// Constants are variables of the caller's type, so that -O0 leaves no double in a float kernel.
template <class Real> inline constexpr Real pi = Real(3.14159265358979323846);
template <class Real> inline constexpr Real half = Real(0.5);
template <class Real, int Millionths> inline constexpr Real micro = Real(Millionths / 1e6);

/// The result of a method that makes two numbers at once.
template <class T> struct two {
  T first, second;
};

template <class Real> Real just_below(Real value) {
  using bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  // Not a denormal, which a device may take for zero.
  if (value == 0) return -std::numeric_limits<Real>::min();
  const auto pattern = sycl::bit_cast<bits>(value);
  return sycl::bit_cast<Real>(bits(value > 0 ? pattern - 1 : pattern + 1));
}

/// Rounds towards zero, and stops at the type's limits.
template <class Int, class Real> Int saturate(Real value) {
  constexpr Int most = std::numeric_limits<Int>::max();
  constexpr Real limit = Real(most);
  return value >= limit ? most : value > 0 ? Int(value) : Int(0);
}

/// In [0, 1), even where the quotient rounds up.
template <class Real, class Core> Real fraction(typename Core::word numerator) {
  constexpr Real scale = Real(1.0 / double(Core::modulus));
  constexpr Real most = 1 - std::numeric_limits<Real>::epsilon() / 2;
  const Real value = Real(numerator) * scale;
  return value < most ? value : most;
}

/// In (0, 1), so that it has a logarithm.
template <class Real, class Core> Real open_fraction(typename Core::word numerator) {
  constexpr Real least = Real(0.5 / double(Core::modulus));
  return numerator == 0 ? least : fraction<Real, Core>(numerator);
}

template <class Real, class Core> Real unit(Core &core) {
  return fraction<Real, Core>(Core::numerator(core.next()));
}

template <class Real, class Core> Real open_unit(Core &core) {
  return open_fraction<Real, Core>(Core::numerator(core.next()));
}

/// A uniform number as its distance from the nearer of 0 and 1. A float is too coarse near 1.
template <class Real> struct tail {
  Real distance;
  bool is_upper;
};

template <class Real, class Core> tail<Real> unit_tail(Core &core) {
  using word = typename Core::word;
  const word numerator = Core::numerator(core.next());
  const bool is_upper = numerator > Core::modulus / 2;
  return {open_fraction<Real, Core>(is_upper ? word(Core::modulus - numerator) : numerator),
          is_upper};
}

/// floor(u * range), exactly.
template <class Core> std::uint32_t scaled(Core &core, std::uint32_t range) {
  const std::uint64_t numerator = Core::numerator(core.next());
  if constexpr (sizeof(typename Core::word) == 4)
    return std::uint32_t(numerator * range / Core::modulus);
  else
    return std::uint32_t(
        sycl::mul_hi(numerator * (~std::uint64_t(0) / Core::modulus + 1), std::uint64_t(range)));
}

/// The top 32 bits of a word, or all of a shorter one.
template <class Core> std::uint32_t top_bits(Core &core) {
  if constexpr (sizeof(typename Core::word) == 4)
    return core.next();
  else
    return std::uint32_t(core.next() / (Core::modulus >> 32));
}

template <class Core> std::uint64_t two_words(Core &core) {
  const std::uint64_t low = top_bits(core);
  return low | std::uint64_t(top_bits(core)) << 32;
}

/// A method that rejects takes two words as the key of a stream of its own. So every result has
/// a known place in the engine's sequence, and work-items can start anywhere.
template <class Core> philox_core side_stream(Core &core) { return philox_core({two_words(core)}); }

/// Each try succeeds at least half the time. The limit is for bad parameters, which a kernel cannot
/// refuse, and which must not hang it.
inline constexpr int most_tries = 64;

/// In [0, range), without bias, by Lemire's method.
inline std::uint64_t unbiased(philox_core stream, std::uint64_t range) {
  std::uint64_t bits = 0;
  for (int i = 0; i < most_tries; ++i) {
    bits = two_words(stream);
    const std::uint64_t rest = bits * range;
    if (rest >= range || rest >= (0 - range) % range) break;
  }
  return sycl::mul_hi(bits, range);
}

template <class Real, class Core> Real standard_exponential(Core &core) {
  return -sycl::log(open_unit<Real>(core));
}

template <class Real, class Core> Real standard_laplace(Core &core) {
  const Real size = standard_exponential<Real>(core);
  return unit<Real>(core) <= half<Real> ? size : -size;
}

template <class Real, class Core> Real standard_cauchy(Core &core) {
  const tail<Real> u = unit_tail<Real>(core);
  return (u.is_upper ? 1 : -1) / sycl::tan(pi<Real> * u.distance);
}

template <class Real, class Core> two<Real> box_muller(Core &core) {
  const Real radius = sycl::sqrt(2 * standard_exponential<Real>(core));
  const Real angle = 2 * pi<Real> * unit<Real>(core);
  return {radius * sycl::sin(angle), radius * sycl::cos(angle)};
}

/// Formula 26.2.23 of Abramowitz and Stegun gives three digits, and each of Halley's steps triples
/// them.
template <class Real, class Core> Real inverse_normal(Core &core) {
  constexpr Real root_half = Real(0.70710678118654752440);
  constexpr Real root_two_pi = Real(2.50662827463100050242);
  const tail<Real> u = unit_tail<Real>(core);
  const Real t = sycl::sqrt(-2 * sycl::log(u.distance));
  const Real above = micro<Real, 2515517> + t * (micro<Real, 802853> + t * micro<Real, 10328>);
  const Real below = micro<Real, 1432788> + t * (micro<Real, 189269> + t * micro<Real, 1308>);
  Real x = t - above / (1 + t * below);
  for (std::size_t step = 0; step < sizeof(Real) / 4; ++step) {
    const Real excess = half<Real> * sycl::erfc(x * root_half) - u.distance;
    const Real newton = excess * root_two_pi * sycl::exp(half<Real> * x * x);
    x += newton / (1 - half<Real> * x * newton);
  }
  return u.is_upper ? x : -x;
}

/// A gamma number as `body * exp(log_factor)`, because small shapes underflow.
template <class Real> struct gamma_parts {
  Real body, log_factor;
};

/// Marsaglia and Tsang's method.
template <class Real> gamma_parts<Real> marsaglia(philox_core &stream, Real shape) {
  constexpr Real third = Real(1.0 / 3);
  const Real log_factor = shape < 1 ? -standard_exponential<Real>(stream) / shape : 0;
  const Real d = (shape < 1 ? shape + 1 : shape) - third;
  const Real c = third / sycl::sqrt(d);
  for (int i = 0; i < most_tries; ++i) {
    const Real x = box_muller<Real>(stream).first, w = c * x;
    if (w <= -1) continue;
    // (1 + w)^3 - 1, in a form that keeps its digits when the shape is large.
    const Real growth = w * (3 + w * (3 + w));
    if (-standard_exponential<Real>(stream) <
        half<Real> * x * x + d * (3 * sycl::log1p(w) - growth))
      return {d * (1 + w) * (1 + w) * (1 + w), log_factor};
  }
  return {d, log_factor};
}

template <class Real> Real standard_gamma(philox_core stream, Real shape) {
  const gamma_parts<Real> x = marsaglia(stream, shape);
  return x.body * sycl::exp(x.log_factor);
}

/// x / (x + y), for two gamma numbers.
template <class Real> Real standard_beta(philox_core stream, Real p, Real q) {
  const gamma_parts<Real> x = marsaglia(stream, p), y = marsaglia(stream, q);
  const Real lead = x.log_factor - y.log_factor, damping = sycl::exp(-sycl::fabs(lead));
  const Real first = lead < 0 ? x.body * damping : x.body;
  const Real second = lead < 0 ? y.body : y.body * damping;
  // Some devices' division is inexact.
  return sycl::fmin(first / (first + second), Real(1));
}

/// Inversion for a small mean, and Hörmann's transformed rejection (PTRS) for a large one.
inline double poisson_count(philox_core stream, double mean) {
  if (!(mean >= 10)) {
    double rest = double(two_words(stream) >> 11) * 0x1p-53, mass = sycl::exp(-mean);
    int count = 0;
    // Rounding can leave a rest that the masses never use up.
    while (rest >= mass && count < 64) {
      rest -= mass;
      mass *= mean / ++count;
    }
    return count;
  }
  const double b = 0.931 + 2.53 * sycl::sqrt(mean), a = 0.02483 * b - 0.059;
  for (int i = 0; i < most_tries; ++i) {
    const double u = open_unit<double>(stream) - 0.5, v = open_unit<double>(stream);
    const double edge = 0.5 - sycl::fabs(u);
    const double count = sycl::floor((2 * a / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return count;
    if (count < 0 || (edge < 0.013 && v > edge)) continue;
    const double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
    if (sycl::log(height) <= count * sycl::log(mean) - mean - sycl::lgamma(count + 1)) return count;
  }
  return mean;
}

/// The middle one of n uniform numbers follows a beta law, and settles half of the trials at once.
inline std::int32_t binomial_count(philox_core stream, std::int32_t trials, double p) {
  constexpr std::int32_t few = 32;
  std::int32_t successes = 0;
  while (trials > few) {
    const std::int32_t rank = trials / 2;
    const double middle = standard_beta<double>(side_stream(stream), rank, trials - rank + 1);
    if (middle < p)
      successes += rank, trials -= rank, p = (p - middle) / (1 - middle);
    else
      trials = rank - 1, p /= middle;
  }
  for (; trials > 0; --trials) successes += open_unit<double>(stream) < p;
  return successes;
}

/// Inversion, outwards from the likeliest count.
inline double hypergeometric_count(philox_core stream, double lot, double drawn, double marked) {
  const auto log_choices = [](double n, double k) {
    return sycl::lgamma(n + 1) - sycl::lgamma(k + 1) - sycl::lgamma(n - k + 1);
  };
  // The mass of k + 1 over that of k is rise(k) / fall(k).
  const auto rise = [&](double k) { return (marked - k) * (drawn - k); };
  const auto fall = [&](double k) { return (k + 1) * (lot - marked - drawn + k + 1); };
  const double mode = sycl::floor((drawn + 1) * (marked + 1) / (lot + 2));
  const double peak = sycl::exp(log_choices(marked, mode) +
                                log_choices(lot - marked, drawn - mode) - log_choices(lot, drawn));
  double rest = double(two_words(stream) >> 11) * 0x1p-53 - peak, above = peak, below = peak;
  // Rounding can leave a rest that the masses never use up.
  for (std::int32_t step = 0; rest >= 0 && above + below > 0x1p-60; ++step) {
    above *= rise(mode + step) / fall(mode + step);
    if (rest -= above; rest < 0) return mode + step + 1;
    below *= fall(mode - step - 1) / rise(mode - step - 1);
    if (rest -= below; rest < 0) return mode - step - 1;
  }
  return mode;
}

} // namespace oneapi::mkl::rng::detail
