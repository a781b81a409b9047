// oneMKL's random numbers: the device API, which kernels and host code call for a few at a time.
#pragma once

#include <oneapi/mkl/rng/detail/distributions.hpp>

namespace oneapi::mkl::rng {
namespace detail {

template <class Core, std::int32_t VecSize> class device_engine {
  static_assert((VecSize >= 1 && VecSize <= 4) || VecSize == 8 || VecSize == 16,
                "an engine's VecSize must be 1, 2, 3, 4, 8 or 16");

public:
  using seed_type = typename Core::seed_type;
  static constexpr seed_type default_seed = 1;
  static constexpr std::int32_t vec_size = VecSize;

  device_engine() : device_engine(default_seed) {}
  device_engine(seed_type seed, std::uint64_t offset = 0) : device_engine({seed}, offset) {}
  device_engine(seed_type seed, wide_count offset) : device_engine({seed}, offset) {}
  device_engine(std::initializer_list<seed_type> seed, std::uint64_t offset = 0) : m_state(seed) {
    m_state.skip(offset);
  }
  device_engine(std::initializer_list<seed_type> seed, wide_count offset) : m_state(seed) {
    m_state.skip(offset);
  }

private:
  friend access;
  Core m_state;
};

template <class Distribution, class Core> auto next_result(Distribution &distribution, Core &core) {
  if constexpr (draws_two<Distribution, Core>) {
    auto &kept = access::spare_of(distribution);
    kept.is_present = !kept.is_present;
    if (!kept.is_present) return kept.value;
    const auto results = access::draw(distribution, core);
    kept.value = results.second;
    return results.first;
  } else {
    return access::draw(distribution, core);
  }
}

/// A const distribution, such as one that a kernel has captured, cannot keep a spare result. So
/// each call works on a copy.
template <class Distribution>
using changeable = std::conditional_t<std::is_const_v<std::remove_reference_t<Distribution>>,
                                      std::decay_t<Distribution>, Distribution &>;

} // namespace detail

namespace device {

#define SHEAF_RNG_ENGINE(name, core)                                                               \
  template <std::int32_t VecSize = 1>                                                              \
  class name : public detail::device_engine<detail::core, VecSize> {                               \
  public:                                                                                          \
    using detail::device_engine<detail::core, VecSize>::device_engine;                             \
  };                                                                                               \
  template <class... Arguments> name(Arguments...) -> name<1>;                                     \
  template <class Seed, class... Offset> name(std::initializer_list<Seed>, Offset...) -> name<1>;  \
  template <class Seed> name(Seed, detail::wide_count) -> name<1>;                                 \
  template <class Seed> name(std::initializer_list<Seed>, detail::wide_count) -> name<1>;
SHEAF_RNG_ENGINE(philox4x32x10, philox_core)
SHEAF_RNG_ENGINE(mrg32k3a, mrg_core)
SHEAF_RNG_ENGINE(mcg31m1, mcg31_core)
SHEAF_RNG_ENGINE(mcg59, mcg59_core)
#undef SHEAF_RNG_ENGINE

template <std::int32_t VecSize = 1> class pcg64_dxsm {
  static_assert(VecSize < 0, "Sheaf lacks the engine pcg64_dxsm");
};

template <class Engine> class count_engine_adaptor {
  static_assert(sizeof(Engine) == 0, "Sheaf lacks count_engine_adaptor");
};

#define SHEAF_RNG_SHARE(name)                                                                      \
  using rng::name;                                                                                 \
  namespace name##_method = rng::name##_method;
SHEAF_RNG_SHARE(gaussian)
SHEAF_RNG_SHARE(lognormal)
SHEAF_RNG_SHARE(exponential)
SHEAF_RNG_SHARE(gamma)
SHEAF_RNG_SHARE(beta)
SHEAF_RNG_SHARE(bernoulli)
SHEAF_RNG_SHARE(geometric)
SHEAF_RNG_SHARE(poisson)
#undef SHEAF_RNG_SHARE
using rng::bits;
using rng::uniform_bits;

namespace uniform_method = rng::uniform_method;

/// The host API's, but the specification gives it another default range of integers.
template <class Type = float, class Method = uniform_method::by_default>
class uniform : public rng::uniform<Type, Method> {
public:
  uniform() : uniform(0, default_end()) {}
  explicit uniform(Type a, Type b) : rng::uniform<Type, Method>(a, b) {}
  explicit uniform(const typename rng::uniform<Type, Method>::param_type &all)
      : rng::uniform<Type, Method>(all) {}

private:
  static Type default_end() {
    if constexpr (std::is_integral_v<Type> && sizeof(Type) >= 4 &&
                  std::is_same_v<Method, uniform_method::standard>)
      return 1 << 23;
    else
      return rng::uniform<Type, Method>().b();
  }
};

/// One number, whatever the engine's `vec_size`.
template <class Distribution, class Engine>
auto generate_single(Distribution &&distribution, Engine &engine) {
  detail::changeable<Distribution> source = distribution;
  return detail::next_result(source, detail::access::state_of(engine));
}

/// One number, or a `sycl::vec` of the next `vec_size`.
template <class Distribution, class Engine>
auto generate(Distribution &&distribution, Engine &engine) {
  detail::changeable<Distribution> source = distribution;
  if constexpr (Engine::vec_size == 1) {
    return device::generate_single(source, engine);
  } else {
    sycl::vec<typename std::decay_t<Distribution>::result_type, Engine::vec_size> results;
    for (int i = 0; i < Engine::vec_size; ++i) results[i] = device::generate_single(source, engine);
    return results;
  }
}

template <class Engine> void skip_ahead(Engine &engine, std::uint64_t num_to_skip) {
  detail::access::state_of(engine).skip(num_to_skip);
}

template <class Engine>
void skip_ahead(Engine &engine, std::initializer_list<std::uint64_t> num_to_skip) {
  detail::access::state_of(engine).skip(num_to_skip);
}

template <class Engine = philox4x32x10<>> class engine_descriptor;

/// A kernel's view of the engines in an `engine_descriptor`.
template <class Engine = philox4x32x10<>> class engine_accessor {
public:
  Engine load(std::size_t id) const { return m_engines[id]; }
  void store(Engine engine, std::size_t id) const { m_engines[id] = engine; }

private:
  friend engine_descriptor<Engine>;
  engine_accessor(sycl::buffer<Engine> &engines, sycl::handler &group)
      : m_engines(engines, group) {}

  sycl::accessor<Engine, 1, sycl::access_mode::read_write> m_engines;
};

/// Keeps engines from one kernel to the next.
template <class Engine> class engine_descriptor {
public:
  /// Engine `i` starts `i * offset` words into the seed's sequence.
  engine_descriptor(sycl::queue queue, sycl::range<1> range, std::uint64_t seed,
                    std::uint64_t offset)
      : engine_descriptor(queue, range, [=](sycl::item<1> item) {
          const std::uint64_t id = item[0], carry = sycl::mul_hi(id, offset);
          Engine engine(typename Engine::seed_type(seed), id * offset);
          if (carry != 0) device::skip_ahead(engine, {0, carry});
          return engine;
        }) {}

  /// `make` runs in a kernel, and gives the engine for a `sycl::item<1>`.
  template <class Make>
  engine_descriptor(sycl::queue queue, sycl::range<1> range, Make make) : m_engines(range) {
    queue.submit([&](sycl::handler &group) {
      sycl::accessor engines(m_engines, group, sycl::write_only, sycl::no_init);
      group.parallel_for(range, [=](sycl::item<1> item) { engines[item] = make(item); });
    });
  }

  engine_accessor<Engine> get_access(sycl::handler &group) { return {m_engines, group}; }

private:
  sycl::buffer<Engine> m_engines;
};

} // namespace device
} // namespace oneapi::mkl::rng
