// The distributions, which both APIs share. Each has a private `draw`, which takes exactly `words`
// words from a core and gives one result or two.
#pragma once

#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/rng/detail/sampling.hpp>

namespace oneapi::mkl::rng {
namespace detail {

template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);
template <class T> inline constexpr bool is_real = is_one_of<T, float, double>;
template <class T>
inline constexpr bool is_integer =
    std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;
template <class T>
inline constexpr bool is_bits = is_integer<T> && std::is_unsigned_v<T> && sizeof(T) >= 4;

[[noreturn, gnu::cold]] inline void refuse(const char *function, const std::string &cause) {
  throw invalid_argument("rng", function, cause);
}

/// A kernel cannot throw, so there nothing is checked.
[[gnu::always_inline]] inline void require(bool holds, const char *function, const char *cause) {
  if (!sheaf::on_device())
    if (!holds) refuse(function, cause);
}

/// The second result of a draw, which the device API keeps for its next call.
template <class T> struct spare {
  T value = 0;
  bool is_present = false;
};

/// The way in to what engines and distributions keep from users.
struct access {
  template <class Distribution> static constexpr std::uint64_t words = Distribution::words;

  template <class Distribution, class Core>
  static auto draw(const Distribution &distribution, Core &core) {
    return distribution.draw(core);
  }
  template <class Distribution> static auto &spare_of(Distribution &distribution) {
    return distribution.m_spare;
  }
  template <class Engine> static auto &state_of(Engine &engine) { return engine.m_state; }
};

template <class Distribution, class Core>
inline constexpr bool draws_two = !std::is_arithmetic_v<decltype(access::draw(
    std::declval<Distribution>(), std::declval<Core &>()))>;

} // namespace detail

// A method derives from its namespace's `any`, which is how a distribution knows its own.
#define SHEAF_RNG_METHOD(distribution, name)                                                       \
  namespace distribution##_method {                                                                \
    struct name : any {};                                                                          \
  }
#define SHEAF_RNG_DEFAULT_METHOD(distribution, name)                                               \
  namespace distribution##_method {                                                                \
    struct any {};                                                                                 \
    struct name : any {};                                                                          \
    using by_default = name;                                                                       \
  }

#define SHEAF_RNG_DISTRIBUTION(name, is_allowed, allowed)                                          \
  static_assert(is_allowed, "oneapi::mkl::rng::" #name " gives " allowed);                         \
  static_assert(std::is_base_of_v<name##_method::any, Method>,                                     \
                "the method of oneapi::mkl::rng::" #name " must be one of " #name "_method");      \
  friend detail::access;                                                                           \
                                                                                                   \
public:                                                                                            \
  using method_type = Method;                                                                      \
  using result_type = Type;
#define SHEAF_RNG_REAL(name) SHEAF_RNG_DISTRIBUTION(name, detail::is_real<Type>, "float or double")
#define SHEAF_RNG_INTEGER(name) SHEAF_RNG_DISTRIBUTION(name, detail::is_integer<Type>, "integers")

#define SHEAF_RNG_PARAMETER(Value, name)                                                           \
public:                                                                                            \
  Value name() const { return m_##name; }                                                          \
                                                                                                   \
private:                                                                                           \
  Value m_##name;

// The arguments are the parameters' members, in the constructor's order.
#define SHEAF_RNG_PARAM_TYPE(name, ...)                                                            \
public:                                                                                            \
  using param_type = decltype(std::make_tuple(__VA_ARGS__));                                       \
  explicit name(const param_type &all) : name(std::make_from_tuple<name>(all)) {}                  \
  param_type param() const { return param_type(__VA_ARGS__); }                                     \
  void param(const param_type &all) { *this = name(all); }                                         \
                                                                                                   \
private:

#define SHEAF_RNG_POSITIVE(distribution, name)                                                     \
  detail::require(name > 0, #distribution, #name " must be greater than 0")

SHEAF_RNG_DEFAULT_METHOD(uniform, standard)
SHEAF_RNG_METHOD(uniform, accurate)

template <class Type = float, class Method = uniform_method::by_default> class uniform {
  SHEAF_RNG_DISTRIBUTION(uniform, detail::is_real<Type> || detail::is_integer<Type>,
                         "float, double or integers")
  uniform() : uniform(0, detail::is_real<Type> ? Type(1) : std::numeric_limits<Type>::max()) {}
  explicit uniform(Type a, Type b) : m_a(a), m_b(b) {
    detail::require(a < b, "uniform", "a must be less than b");
  }
  SHEAF_RNG_PARAMETER(Type, a)
  SHEAF_RNG_PARAMETER(Type, b)
  SHEAF_RNG_PARAM_TYPE(uniform, m_a, m_b)

  static constexpr bool is_unbiased =
      detail::is_integer<Type> &&
      (sizeof(Type) == 8 || std::is_same_v<Method, uniform_method::accurate>);
  static constexpr int words = is_unbiased ? 2 : 1;

  template <class Core> Type draw(Core &core) const {
    if constexpr (detail::is_real<Type>) {
      // b - a can overflow, but not once both are halved. An explicit fma rounds alike everywhere.
      constexpr Type large = std::numeric_limits<Type>::max() / 2;
      const bool is_wide = m_b > large || m_a < -large;
      const Type shrink = is_wide ? detail::half<Type> : 1, a = m_a * shrink, b = m_b * shrink;
      const Type value = sycl::fma(detail::unit<Type>(core), b - a, a) * (is_wide ? 2 : 1);
      const Type last = detail::just_below(m_b);
      return value < m_b ? value : last > m_a ? last : m_a;
    } else {
      const std::uint64_t range = std::uint64_t(m_b) - std::uint64_t(m_a);
      if constexpr (is_unbiased) {
        return Type(std::uint64_t(m_a) + detail::unbiased(detail::side_stream(core), range));
      } else {
        return Type(std::uint32_t(m_a) + detail::scaled(core, std::uint32_t(range)));
      }
    }
  }
};

SHEAF_RNG_DEFAULT_METHOD(gaussian, box_muller2)
SHEAF_RNG_METHOD(gaussian, box_muller)
SHEAF_RNG_METHOD(gaussian, icdf)

template <class Type = float, class Method = gaussian_method::by_default> class gaussian {
  SHEAF_RNG_REAL(gaussian)
  gaussian() : gaussian(0, 1) {}
  explicit gaussian(Type mean, Type stddev) : m_mean(mean), m_stddev(stddev) {
    SHEAF_RNG_POSITIVE(gaussian, stddev);
  }
  SHEAF_RNG_PARAMETER(Type, mean)
  SHEAF_RNG_PARAMETER(Type, stddev)
  SHEAF_RNG_PARAM_TYPE(gaussian, m_mean, m_stddev)

  static constexpr int words = std::is_same_v<Method, gaussian_method::icdf> ? 1 : 2;

  template <class Core> auto draw(Core &core) const {
    if constexpr (words == 1) {
      return place(detail::inverse_normal<Type>(core));
    } else {
      const auto normal = detail::box_muller<Type>(core);
      if constexpr (std::is_same_v<Method, gaussian_method::box_muller>)
        return place(normal.first);
      else
        return detail::two<Type>{place(normal.first), place(normal.second)};
    }
  }
  Type place(Type normal) const { return sycl::fma(normal, m_stddev, m_mean); }

  detail::spare<Type> m_spare;
};

SHEAF_RNG_DEFAULT_METHOD(lognormal, box_muller2)
SHEAF_RNG_METHOD(lognormal, box_muller2_accurate)
SHEAF_RNG_METHOD(lognormal, icdf)
SHEAF_RNG_METHOD(lognormal, icdf_accurate)

template <class Type = float, class Method = lognormal_method::by_default> class lognormal {
  SHEAF_RNG_REAL(lognormal)
  lognormal() : lognormal(0, 1) {}
  explicit lognormal(Type m, Type s, Type displ = 0, Type scale = 1)
      : m_m(m), m_s(s), m_displ(displ), m_scale(scale) {
    SHEAF_RNG_POSITIVE(lognormal, s);
    SHEAF_RNG_POSITIVE(lognormal, scale);
  }
  SHEAF_RNG_PARAMETER(Type, m)
  SHEAF_RNG_PARAMETER(Type, s)
  SHEAF_RNG_PARAMETER(Type, displ)
  SHEAF_RNG_PARAMETER(Type, scale)
  SHEAF_RNG_PARAM_TYPE(lognormal, m_m, m_s, m_displ, m_scale)

  static constexpr int words =
      detail::is_one_of<Method, lognormal_method::icdf, lognormal_method::icdf_accurate> ? 1 : 2;

  template <class Core> auto draw(Core &core) const {
    if constexpr (words == 1) {
      return place(detail::inverse_normal<Type>(core));
    } else {
      const auto normal = detail::box_muller<Type>(core);
      return detail::two<Type>{place(normal.first), place(normal.second)};
    }
  }
  Type place(Type normal) const {
    return sycl::fma(sycl::exp(sycl::fma(normal, m_s, m_m)), m_scale, m_displ);
  }

  detail::spare<Type> m_spare;
};

// The distributions that only move and stretch a standard form, which is the last argument.
#define SHEAF_RNG_SHIFTED(name, scale, word_count, ...)                                            \
  SHEAF_RNG_DEFAULT_METHOD(name, icdf)                                                             \
  template <class Type = float, class Method = name##_method::by_default> class name {             \
    SHEAF_RNG_REAL(name)                                                                           \
    name() : name(0, 1) {}                                                                         \
    explicit name(Type a, Type scale) : m_a(a), m_##scale(scale) {                                 \
      SHEAF_RNG_POSITIVE(name, scale);                                                             \
    }                                                                                              \
    SHEAF_RNG_PARAMETER(Type, a)                                                                   \
    SHEAF_RNG_PARAMETER(Type, scale)                                                               \
    SHEAF_RNG_PARAM_TYPE(name, m_a, m_##scale)                                                     \
                                                                                                   \
    static constexpr int words = word_count;                                                       \
    template <class Core> Type draw(Core &core) const {                                            \
      return sycl::fma(__VA_ARGS__, m_##scale, m_a);                                               \
    }                                                                                              \
  };
SHEAF_RNG_SHIFTED(exponential, beta, 1, detail::standard_exponential<Type>(core))
SHEAF_RNG_SHIFTED(rayleigh, b, 1, sycl::sqrt(detail::standard_exponential<Type>(core)))
SHEAF_RNG_SHIFTED(gumbel, b, 1, sycl::log(detail::standard_exponential<Type>(core)))
SHEAF_RNG_SHIFTED(cauchy, b, 1, detail::standard_cauchy<Type>(core))
SHEAF_RNG_SHIFTED(laplace, b, 2, detail::standard_laplace<Type>(core))
SHEAF_RNG_METHOD(exponential, icdf_accurate)
SHEAF_RNG_METHOD(rayleigh, icdf_accurate)

SHEAF_RNG_DEFAULT_METHOD(weibull, icdf)
SHEAF_RNG_METHOD(weibull, icdf_accurate)
SHEAF_RNG_DEFAULT_METHOD(gamma, marsaglia)
SHEAF_RNG_METHOD(gamma, marsaglia_accurate)

// The same, for a standard form that has a shape.
#define SHEAF_RNG_SHAPED(name, word_count, ...)                                                    \
  template <class Type = float, class Method = name##_method::by_default> class name {             \
    SHEAF_RNG_REAL(name)                                                                           \
    name() : name(1, 0, 1) {}                                                                      \
    explicit name(Type alpha, Type a, Type beta) : m_alpha(alpha), m_a(a), m_beta(beta) {          \
      SHEAF_RNG_POSITIVE(name, alpha);                                                             \
      SHEAF_RNG_POSITIVE(name, beta);                                                              \
    }                                                                                              \
    SHEAF_RNG_PARAMETER(Type, alpha)                                                               \
    SHEAF_RNG_PARAMETER(Type, a)                                                                   \
    SHEAF_RNG_PARAMETER(Type, beta)                                                                \
    SHEAF_RNG_PARAM_TYPE(name, m_alpha, m_a, m_beta)                                               \
                                                                                                   \
    static constexpr int words = word_count;                                                       \
    template <class Core> Type draw(Core &core) const {                                            \
      return sycl::fma(__VA_ARGS__, m_beta, m_a);                                                  \
    }                                                                                              \
  };
SHEAF_RNG_SHAPED(weibull, 1, sycl::pow(detail::standard_exponential<Type>(core), 1 / m_alpha))
SHEAF_RNG_SHAPED(gamma, 2, detail::standard_gamma(detail::side_stream(core), m_alpha))

SHEAF_RNG_DEFAULT_METHOD(beta, cja)
SHEAF_RNG_METHOD(beta, cja_accurate)

template <class Type = float, class Method = beta_method::by_default> class beta {
  SHEAF_RNG_REAL(beta)
  beta() : beta(1, 1, 0, 1) {}
  explicit beta(Type p, Type q, Type a, Type b) : m_p(p), m_q(q), m_a(a), m_b(b) {
    SHEAF_RNG_POSITIVE(beta, p);
    SHEAF_RNG_POSITIVE(beta, q);
    SHEAF_RNG_POSITIVE(beta, b);
  }
  SHEAF_RNG_PARAMETER(Type, p)
  SHEAF_RNG_PARAMETER(Type, q)
  SHEAF_RNG_PARAMETER(Type, a)
  SHEAF_RNG_PARAMETER(Type, b)
  SHEAF_RNG_PARAM_TYPE(beta, m_p, m_q, m_a, m_b)

  static constexpr int words = 2;
  template <class Core> Type draw(Core &core) const {
    return sycl::fma(detail::standard_beta(detail::side_stream(core), m_p, m_q), m_b, m_a);
  }
};

SHEAF_RNG_DEFAULT_METHOD(chi_square, gamma_based)

template <class Type = float, class Method = chi_square_method::by_default> class chi_square {
  SHEAF_RNG_REAL(chi_square)
  chi_square() : chi_square(5) {}
  explicit chi_square(std::int32_t n) : m_n(n) { SHEAF_RNG_POSITIVE(chi_square, n); }
  SHEAF_RNG_PARAMETER(std::int32_t, n)
  SHEAF_RNG_PARAM_TYPE(chi_square, m_n)

  static constexpr int words = 2;
  template <class Core> Type draw(Core &core) const {
    return 2 * detail::standard_gamma(detail::side_stream(core), Type(m_n) / 2);
  }
};

SHEAF_RNG_DEFAULT_METHOD(bernoulli, icdf)

template <class Type = std::int32_t, class Method = bernoulli_method::by_default> class bernoulli {
  SHEAF_RNG_INTEGER(bernoulli)
  bernoulli() : bernoulli(0.5F) {}
  explicit bernoulli(float p) : m_p(p) {
    detail::require(p >= 0 && p <= 1, "bernoulli", "p must be from 0 to 1");
  }
  SHEAF_RNG_PARAMETER(float, p)
  SHEAF_RNG_PARAM_TYPE(bernoulli, m_p)

  static constexpr int words = 1;
  template <class Core> Type draw(Core &core) const { return detail::unit<float>(core) < m_p; }
};

SHEAF_RNG_DEFAULT_METHOD(geometric, icdf)

template <class Type = std::int32_t, class Method = geometric_method::by_default> class geometric {
  SHEAF_RNG_INTEGER(geometric)
  geometric() : geometric(0.5F) {}
  explicit geometric(float p) : m_p(p) {
    detail::require(p > 0 && p < 1, "geometric", "p must be greater than 0 and less than 1");
  }
  SHEAF_RNG_PARAMETER(float, p)
  SHEAF_RNG_PARAM_TYPE(geometric, m_p)

  static constexpr int words = 1;
  template <class Core> Type draw(Core &core) const {
    const auto u = detail::unit_tail<float>(core);
    const float logarithm = u.is_upper ? sycl::log1p(-u.distance) : sycl::log(u.distance);
    return detail::saturate<Type>(logarithm / sycl::log1p(-m_p));
  }
};

SHEAF_RNG_DEFAULT_METHOD(poisson, ptpe)
SHEAF_RNG_METHOD(poisson, gaussian_icdf_based)
SHEAF_RNG_METHOD(poisson, devroye)

template <class Type = std::int32_t, class Method = poisson_method::by_default> class poisson {
  SHEAF_RNG_INTEGER(poisson)
  poisson() : poisson(0.5) {}
  explicit poisson(double lambda) : m_lambda(lambda) {
    SHEAF_RNG_POSITIVE(poisson, lambda);
    // Beyond 2^32, the method's test of a candidate loses too many digits.
    detail::require(lambda <= double(std::numeric_limits<Type>::max()) && lambda < 0x1p32,
                    "poisson", "lambda must fit in the result's type, and in 32 bits");
  }
  SHEAF_RNG_PARAMETER(double, lambda)
  SHEAF_RNG_PARAM_TYPE(poisson, m_lambda)

  static constexpr int words = 2;
  template <class Core> Type draw(Core &core) const {
    return detail::saturate<Type>(detail::poisson_count(detail::side_stream(core), m_lambda));
  }
};

SHEAF_RNG_DEFAULT_METHOD(binomial, btpe)

template <class Type = std::int32_t, class Method = binomial_method::by_default> class binomial {
  SHEAF_RNG_INTEGER(binomial)
  binomial() : binomial(5, 0.5) {}
  explicit binomial(std::int32_t ntrial, double p) : m_ntrial(ntrial), m_p(p) {
    SHEAF_RNG_POSITIVE(binomial, ntrial);
    detail::require(p >= 0 && p <= 1, "binomial", "p must be from 0 to 1");
  }
  SHEAF_RNG_PARAMETER(std::int32_t, ntrial)
  SHEAF_RNG_PARAMETER(double, p)
  SHEAF_RNG_PARAM_TYPE(binomial, m_ntrial, m_p)

  static constexpr int words = 2;
  template <class Core> Type draw(Core &core) const {
    return detail::saturate<Type>(
        double(detail::binomial_count(detail::side_stream(core), m_ntrial, m_p)));
  }
};

SHEAF_RNG_DEFAULT_METHOD(negative_binomial, nbar)

template <class Type = std::int32_t, class Method = negative_binomial_method::by_default>
class negative_binomial {
  SHEAF_RNG_INTEGER(negative_binomial)
  negative_binomial() : negative_binomial(0.1, 0.5) {}
  explicit negative_binomial(double a, double p) : m_a(a), m_p(p) {
    SHEAF_RNG_POSITIVE(negative_binomial, a);
    detail::require(p > 0 && p < 1, "negative_binomial",
                    "p must be greater than 0 and less than 1");
  }
  SHEAF_RNG_PARAMETER(double, a)
  SHEAF_RNG_PARAMETER(double, p)
  SHEAF_RNG_PARAM_TYPE(negative_binomial, m_a, m_p)

  static constexpr int words = 2;
  /// A Poisson count whose mean follows a gamma law.
  template <class Core> Type draw(Core &core) const {
    detail::philox_core stream = detail::side_stream(core);
    const double mean = detail::standard_gamma(detail::side_stream(stream), m_a) * (1 - m_p) / m_p;
    return detail::saturate<Type>(detail::poisson_count(stream, mean));
  }
};

SHEAF_RNG_DEFAULT_METHOD(hypergeometric, h2pe)

template <class Type = std::int32_t, class Method = hypergeometric_method::by_default>
class hypergeometric {
  SHEAF_RNG_INTEGER(hypergeometric)
  hypergeometric() : hypergeometric(1, 1, 1) {}
  explicit hypergeometric(std::int32_t l, std::int32_t s, std::int32_t m) : m_l(l), m_s(s), m_m(m) {
    detail::require(s >= 0 && s <= l && m >= 0 && m <= l, "hypergeometric",
                    "s and m must be from 0 to l");
  }
  SHEAF_RNG_PARAMETER(std::int32_t, l)
  SHEAF_RNG_PARAMETER(std::int32_t, s)
  SHEAF_RNG_PARAMETER(std::int32_t, m)
  SHEAF_RNG_PARAM_TYPE(hypergeometric, m_l, m_s, m_m)

  static constexpr int words = 2;
  template <class Core> Type draw(Core &core) const {
    return detail::saturate<Type>(
        detail::hypergeometric_count(detail::side_stream(core), m_l, m_s, m_m));
  }
};

/// The engine's own output.
template <class Type = std::uint32_t> class bits {
  static_assert(detail::is_bits<Type>, "oneapi::mkl::rng::bits gives uint32_t or uint64_t");
  friend detail::access;

public:
  using result_type = Type;

private:
  static constexpr int words = 1;
  template <class Core> auto draw(Core &core) const {
    static_assert(sizeof(Type) <= sizeof(typename Core::word),
                  "only mcg59 has 64-bit words: use uniform_bits<std::uint64_t>");
    const auto word = core.next();
    if constexpr (sizeof(Type) < sizeof(word))
      return detail::two<Type>{Type(word), Type(word >> 32)};
    else
      return Type(word);
  }

  detail::spare<Type> m_spare;
};

/// Integers in which every bit is equally likely.
template <class Type = std::uint32_t> class uniform_bits {
  static_assert(detail::is_bits<Type>, "oneapi::mkl::rng::uniform_bits gives uint32_t or uint64_t");
  friend detail::access;

public:
  using result_type = Type;

private:
  static constexpr int words = sizeof(Type) / 4;
  template <class Core> Type draw(Core &core) const {
    static_assert(
        Core::modulus % (std::uint64_t(1) << 32) == 0,
        "uniform_bits needs philox4x32x10, mcg59 or mt19937: the others do not fill a word");
    if constexpr (words == 1)
      return detail::top_bits(core);
    else
      return detail::two_words(core);
  }
};

#undef SHEAF_RNG_METHOD
#undef SHEAF_RNG_DEFAULT_METHOD
#undef SHEAF_RNG_DISTRIBUTION
#undef SHEAF_RNG_REAL
#undef SHEAF_RNG_INTEGER
#undef SHEAF_RNG_PARAMETER
#undef SHEAF_RNG_PARAM_TYPE
#undef SHEAF_RNG_POSITIVE
#undef SHEAF_RNG_SHIFTED
#undef SHEAF_RNG_SHAPED

} // namespace oneapi::mkl::rng
