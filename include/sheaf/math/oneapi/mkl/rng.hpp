// oneMKL's random numbers: the host API, which fills arrays.
#pragma once

#include <oneapi/mkl/rng/detail/distributions.hpp>

#include <optional>
#include <vector>

namespace oneapi::mkl::rng {
namespace detail {

/// The state stays on the host, and each kernel gets a copy. So a call waits for no earlier one,
/// and an engine may be destroyed while its kernels run.
template <class Core> struct host_state {
  sycl::queue queue;
  Core core;
  /// Where the last draw began, if only the first of its two results was wanted.
  std::optional<Core> half_used;
  std::uint64_t half_used_words;
};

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

/// Each work-item skips to its own run of draws. `lead` is 1 if the very first result is not
/// wanted, and otherwise 0.
template <class Distribution, class Core, class Output> struct fill_kernel {
  Distribution distribution;
  Core start;
  Output output;
  std::uint64_t draws, lead, count;

  void operator()(sycl::id<1> item) const {
    const std::uint64_t first = item[0] * Core::draws_per_item;
    Core core = start;
    core.skip(first * access::words<Distribution>);
    for (std::uint64_t i = 0; i < Core::draws_per_item && first + i < draws; ++i) {
      const auto result = access::draw(distribution, core);
      if constexpr (draws_two<Distribution, Core>) {
        const std::uint64_t second = 2 * (first + i) + 1 - lead;
        if (second != 0) output[second - 1] = result.first;
        if (second < count) output[second] = result.second;
      } else {
        output[first + i] = result;
      }
    }
  }
};

/// `bind` takes the handler, and gives what the kernel writes through.
template <class Distribution, class Core, class Bind>
sycl::event fill(const Distribution &distribution, host_state<Core> &state, std::uint64_t count,
                 Bind bind) {
  constexpr std::uint64_t words = access::words<Distribution>;
  constexpr std::uint64_t results = draws_two<Distribution, Core> ? 2 : 1;
  const bool resumes = results == 2 && state.half_used && state.half_used_words == words;
  Core core = resumes ? *state.half_used : state.core;
  const std::uint64_t end = count + resumes, draws = (end + results - 1) / results;

  sycl::event done = state.queue.submit([&](sycl::handler &group) {
    auto output = bind(group);
    group.parallel_for(sycl::range<1>((draws + Core::draws_per_item - 1) / Core::draws_per_item),
                       fill_kernel<Distribution, Core, decltype(output)>{distribution, core, output,
                                                                         draws, resumes, count});
  });

  core.skip(end / results * words);
  state.half_used.reset();
  if (end % results != 0) {
    state.half_used = core;
    state.half_used_words = words;
    core.skip(words);
  }
  state.core = core;
  return done;
}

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
SHEAF_RNG_ENGINE(mrg32k3a, mrg_core, 1)
SHEAF_RNG_ENGINE(mcg31m1, mcg31_core, 1)
SHEAF_RNG_ENGINE(mcg59, mcg59_core, 1)
#undef SHEAF_RNG_ENGINE

using default_engine = philox4x32x10;

#define SHEAF_RNG_NO_ENGINE(name)                                                                  \
  class name {                                                                                     \
  public:                                                                                          \
    template <class... Arguments> name(const sycl::queue &, Arguments &&...) {                     \
      static_assert(sizeof...(Arguments) < 0, "Sheaf lacks the engine " #name                      \
                                              ". It has philox4x32x10, mrg32k3a, mcg31m1 and "     \
                                              "mcg59");                                            \
    }                                                                                              \
  };
SHEAF_RNG_NO_ENGINE(ars5)
SHEAF_RNG_NO_ENGINE(mt19937)
SHEAF_RNG_NO_ENGINE(mt2203)
SHEAF_RNG_NO_ENGINE(niederreiter)
SHEAF_RNG_NO_ENGINE(nondeterministic)
SHEAF_RNG_NO_ENGINE(r250)
SHEAF_RNG_NO_ENGINE(sfmt19937)
SHEAF_RNG_NO_ENGINE(sobol)
SHEAF_RNG_NO_ENGINE(wichmann_hill)
#undef SHEAF_RNG_NO_ENGINE

#define SHEAF_RNG_NO_DISTRIBUTION(name)                                                            \
  template <class... Arguments> class name {                                                       \
    static_assert(sizeof...(Arguments) < 0, "Sheaf lacks the distribution " #name);                \
  };
SHEAF_RNG_NO_DISTRIBUTION(binomial)
SHEAF_RNG_NO_DISTRIBUTION(gaussian_mv)
SHEAF_RNG_NO_DISTRIBUTION(hypergeometric)
SHEAF_RNG_NO_DISTRIBUTION(multinomial)
SHEAF_RNG_NO_DISTRIBUTION(negative_binomial)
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
