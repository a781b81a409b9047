// oneMKL's random numbers: the host API, which fills arrays.
#pragma once

#include <oneapi/mkl/export.hpp>
#include <oneapi/mkl/rng/detail/fill.hpp>
#include <oneapi/mkl/rng/saved_state.hpp>

#include <vector>

namespace oneapi::mkl::rng {
namespace detail {

template <class Core, typename Core::seed_type DefaultSeed> class host_engine {
public:
  using seed_type = typename Core::seed_type;
  static constexpr seed_type default_seed = DefaultSeed;

  host_engine(sycl::queue queue, seed_type seed = default_seed) : host_engine(queue, {seed}) {}
  host_engine(sycl::queue queue, std::initializer_list<seed_type> seed)
      : m_state{std::move(queue), Core(seed), std::nullopt, 0} {}

private:
  friend access;
  host_state<Core> m_state;
};

inline void check_count(std::int64_t n) {
  if (n < 0) refuse("generate", "n is " + std::to_string(n) + ", but must not be negative");
}

/// For a caller that moves the engine, after which the rest of its last draw is stale.
template <class Engine> auto &core_to_move(Engine &engine) {
  auto &state = access::state_of(engine);
  state.half_used.reset();
  return state.core;
}

} // namespace detail

#define SHEAF_RNG_ENGINE(name, core, seed)                                                         \
  class name : public detail::host_engine<detail::core, seed> {                                    \
  public:                                                                                          \
    using host_engine::host_engine;                                                                \
  };
SHEAF_RNG_ENGINE(philox4x32x10, philox_core, 0)
SHEAF_RNG_ENGINE(mcg31m1, mcg31_core, 1)
SHEAF_RNG_ENGINE(mcg59, mcg59_core, 1)
SHEAF_RNG_ENGINE(mt19937, twister_core, 1)
#undef SHEAF_RNG_ENGINE

/// In Intel's library these choose how streams are interleaved. Here each gives the one sequence.
namespace mrg32k3a_mode {
struct optimal {};
struct custom {
  std::uint32_t num_streams;
};
inline constexpr optimal optimal_v{};
} // namespace mrg32k3a_mode

class mrg32k3a : public detail::host_engine<detail::mrg_core, 1> {
  template <class Mode>
  using if_mode =
      std::enable_if_t<detail::is_one_of<Mode, mrg32k3a_mode::optimal, mrg32k3a_mode::custom>>;

public:
  using host_engine::host_engine;
  template <class Mode, class = if_mode<Mode>>
  mrg32k3a(sycl::queue queue, seed_type seed, Mode) : host_engine(queue, seed) {}
  template <class Mode, class = if_mode<Mode>>
  mrg32k3a(sycl::queue queue, std::initializer_list<seed_type> seed, Mode)
      : host_engine(queue, seed) {}
};

using default_engine = philox4x32x10;

#define SHEAF_RNG_NO_ENGINE(name)                                                                  \
  class name {                                                                                     \
  public:                                                                                          \
    template <class... Arguments> name(const sycl::queue &, Arguments &&...) {                     \
      static_assert(sizeof...(Arguments) < 0,                                                      \
                    "Sheaf lacks the engine " #name ". It has philox4x32x10, mrg32k3a, mcg31m1, "  \
                    "mcg59 and mt19937");                                                          \
    }                                                                                              \
  };
SHEAF_RNG_NO_ENGINE(ars5)
SHEAF_RNG_NO_ENGINE(niederreiter)
SHEAF_RNG_NO_ENGINE(nondeterministic)
SHEAF_RNG_NO_ENGINE(r250)
SHEAF_RNG_NO_ENGINE(sfmt19937)
SHEAF_RNG_NO_ENGINE(wichmann_hill)
#undef SHEAF_RNG_NO_ENGINE

// SYCLomatic's headers name these two in every program that uses any engine, so they must compile.
#define SHEAF_RNG_REFUSED_ENGINE(name)                                                             \
  class name : public detail::host_engine<detail::philox_core, 1> {                                \
  public:                                                                                          \
    template <class... Arguments>                                                                  \
    name(const sycl::queue &queue, Arguments &&...) : host_engine(queue) {                         \
      throw unimplemented("rng", #name, "Sheaf lacks this engine");                                \
    }                                                                                              \
  };
SHEAF_RNG_REFUSED_ENGINE(mt2203)
SHEAF_RNG_REFUSED_ENGINE(sobol)
#undef SHEAF_RNG_REFUSED_ENGINE

#define SHEAF_RNG_NO_DISTRIBUTION(name)                                                            \
  template <class... Arguments> class name {                                                       \
    static_assert(sizeof...(Arguments) < 0, "Sheaf lacks the distribution " #name);                \
  };
SHEAF_RNG_NO_DISTRIBUTION(gaussian_mv)
SHEAF_RNG_NO_DISTRIBUTION(multinomial)
SHEAF_RNG_NO_DISTRIBUTION(poisson_v)
#undef SHEAF_RNG_NO_DISTRIBUTION

template <class Distribution, class Engine, class Allocator>
void generate(const Distribution &distribution, Engine &engine, std::int64_t n,
              sycl::buffer<typename Distribution::result_type, 1, Allocator> &r) {
  detail::check_count(n);
  if (std::uint64_t(n) > r.size())
    detail::refuse("generate", "n is " + std::to_string(n) + ", but the buffer holds " +
                                   std::to_string(r.size()));
  if (n == 0) return;
  detail::fill(distribution, detail::access::state_of(engine), n, [&](sycl::handler &group) {
    return sycl::accessor(r, group, sycl::range<1>(n), sycl::write_only, sycl::no_init);
  });
}

template <class Distribution, class Engine>
sycl::event generate(const Distribution &distribution, Engine &engine, std::int64_t n,
                     typename Distribution::result_type *r,
                     const std::vector<sycl::event> &dependencies = {}) {
  auto &state = detail::access::state_of(engine);
  detail::check_count(n);
  if (n == 0)
    return state.queue.submit([&](sycl::handler &group) { group.depends_on(dependencies); });
  if (!r) detail::refuse("generate", "r is a null pointer");
  return detail::fill(distribution, state, n, [&](sycl::handler &group) {
    group.depends_on(dependencies);
    return r;
  });
}

template <class Engine> void skip_ahead(Engine &engine, std::uint64_t num_to_skip) {
  detail::core_to_move(engine).skip(num_to_skip);
}

template <class Engine>
void skip_ahead(Engine &engine, std::initializer_list<std::uint64_t> num_to_skip) {
  detail::core_to_move(engine).skip(num_to_skip);
}

/// Keeps every `stride`th word, starting with word `idx`.
template <class Engine> void leapfrog(Engine &engine, std::uint64_t idx, std::uint64_t stride) {
  constexpr bool can_leap = detail::is_one_of<Engine, mcg31m1, mcg59>;
  static_assert(can_leap, "only mcg31m1 and mcg59 can leapfrog: use skip_ahead");
  if (stride == 0) detail::refuse("leapfrog", "stride must be greater than 0");
  if constexpr (can_leap) detail::core_to_move(engine).leapfrog(idx, stride);
}

} // namespace oneapi::mkl::rng
