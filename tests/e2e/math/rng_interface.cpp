// Buffers, events, refusals, and engines that are kept between kernels as AMReX keeps them.
// BUILD: -O2
// BUILD: -O0
#include "gate.hpp"
#include "numbers.hpp"
#include "system.hpp"

#include <filesystem>

namespace {

using test::queue;
namespace device = rng::device;

void buffers() {
  rng::philox4x32x10 engine(queue(), 4), twin = engine;
  std::vector<float> got(100, -1);
  {
    sycl::buffer buffer(got);
    CHECK_REFUSED("n is 101, but the buffer holds 100",
                  rng::generate(rng::uniform(), engine, 101, buffer))
    CHECK_REFUSED("n is -1", rng::generate(rng::uniform(), engine, -1, buffer))
    rng::generate(rng::uniform(), engine, 0, buffer);
    rng::generate(rng::uniform(), engine, 61, buffer);
  }
  auto want = test::take(rng::uniform(), twin, 61);
  want.resize(100, -1);
  CHECK(got == want);
}

void events() {
  sycl::queue unordered(queue().get_context(), queue().get_device());
  const auto got = test::shared_array<float>(20);
  test::gate gate(unordered);
  sycl::event held, empty;
  {
    rng::philox4x32x10 engine(unordered, 4);
    held = rng::generate(rng::uniform(), engine, 10, got.get(), {gate.event});
    empty = rng::generate(rng::uniform(), engine, 0, nullptr, {gate.event});
    // A later call passes the held one, and still gets the later numbers.
    rng::generate(rng::uniform(), engine, 10, got.get() + 10).wait();
  }
  CHECK(!test::is_complete(held) && !test::is_complete(empty));
  CHECK_EQ(got[0], 0);
  gate.open();
  sycl::event::wait({held, empty});
  rng::philox4x32x10 twin(queue(), 4);
  CHECK(std::vector(got.get(), got.get() + 20) == test::take(rng::uniform(), twin, 20));
}

void parameters() {
  rng::mcg59 engine(queue());
  CHECK_REFUSED("generate: r is a null", rng::generate(rng::uniform(), engine, 1, nullptr))
  CHECK_REFUSED("rng::uniform: a must be less than b", rng::uniform<float>(1, 1))
  CHECK_REFUSED("a must be less than b", device::uniform<int>(2, 1))
  CHECK_REFUSED("gaussian: stddev must", rng::gaussian<float>(0, 0))
  CHECK_REFUSED("gaussian: stddev must", rng::gaussian<float>(0, NAN))
  CHECK_REFUSED("lognormal: s must", rng::lognormal<float>(0, -1))
  CHECK_REFUSED("lognormal: scale must", rng::lognormal<float>(0, 1, 0, 0))
  CHECK_REFUSED("exponential: beta must", rng::exponential<float>(0, 0))
  CHECK_REFUSED("cauchy: b must", rng::cauchy<float>(0, 0))
  CHECK_REFUSED("gamma: alpha must", rng::gamma<float>(0, 0, 1))
  CHECK_REFUSED("weibull: beta must", rng::weibull<float>(1, 0, 0))
  CHECK_REFUSED("beta: q must", rng::beta<float>(1, 0, 0, 1))
  CHECK_REFUSED("chi_square: n must", rng::chi_square(0))
  CHECK_REFUSED("bernoulli: p must", rng::bernoulli(1.5F))
  CHECK_REFUSED("geometric: p must", rng::geometric(1.0F))
  CHECK_REFUSED("poisson: lambda must be", rng::poisson(0.0))
  CHECK_REFUSED("poisson: lambda must fit", rng::poisson(3e9))

  CHECK_EQ(rng::uniform<int>().b(), INT_MAX);
  CHECK_EQ(device::uniform<int>().b(), 1 << 23);
  const rng::lognormal<float> skewed(1, 2, 3, 4);
  CHECK(skewed.m() == 1 && skewed.s() == 2 && skewed.displ() == 3 && skewed.scale() == 4);

  rng::gaussian<float> normal(rng::gaussian<float>::param_type(1, 2));
  CHECK(normal.mean() == 1 && normal.stddev() == 2);
  normal.param({3, 4});
  CHECK_REFUSED("stddev must", normal.param({5, 0}))
  CHECK(normal.param() == rng::gaussian<float>(3, 4).param());
  CHECK_REFUSED("binomial: p must", rng::binomial(3, 1.5))
  CHECK_REFUSED("negative_binomial: a must", rng::negative_binomial(0, 0.5))
  CHECK_REFUSED("s and m must", rng::hypergeometric(3, 4, 1))
  try {
    const rng::sobol quasi(queue(), 2);
    FAIL("nothing was thrown");
  } catch (const oneapi::mkl::unimplemented &error) {
    CHECK(std::strstr(error.what(), "sobol"));
  }
}

/// The state is saved between the two results of a draw.
template <class Engine> void saved_states() {
  const rng::gaussian<float> normal;
  Engine engine(queue(), 3), twin = engine;
  test::take(normal, engine, 5);
  std::vector<std::uint8_t> bytes(rng::get_state_size(engine));
  rng::save_state(engine, bytes.data());
  auto loaded = rng::load_state<Engine>(queue(), bytes.data());
  const auto want = test::take(normal, twin, 14);
  CHECK(test::take(normal, loaded, 9) == std::vector(want.begin() + 5, want.end()));

  const std::string file = test::temporary_file("rng");
  rng::save_state(engine, file);
  loaded = rng::load_state<Engine>(queue(), file);
  std::filesystem::remove(file);
  CHECK_EQ(test::take(normal, loaded, 1)[0], want[5]);
  CHECK_REFUSED("cannot be read", rng::load_state<Engine>(queue(), file))

  CHECK_REFUSED("another kind", rng::load_state<rng::mcg31m1>(queue(), bytes.data()))
  for (const auto &[place, cause] : {std::pair(30, "damaged"), {4, "later"}, {0, "not saved by"}}) {
    bytes[place] += 1;
    CHECK_REFUSED(cause, rng::load_state<Engine>(queue(), bytes.data()))
  }
}

bool is_near(float got, float want) { return std::abs(got - want) < 1e-4F; }

void second_of_a_pair() {
  const rng::gaussian<float> normal;
  rng::mrg32k3a engine(queue(), 8), twin = engine;
  const auto want = test::take(normal, twin, 8);
  // A skip drops it.
  test::take(normal, engine, 1);
  rng::skip_ahead(engine, 2);
  CHECK_EQ(test::take(normal, engine, 1)[0], want[4]);

  const auto got = test::shared_array<float>(8);
  queue()
      .single_task([normal, out = got.get()] {
        device::mrg32k3a<3> three(8);
        auto own = normal;
        for (int i = 0; i < 4; ++i) out[i] = device::generate_single(own, three);
        const sycl::float3 more = device::generate(normal, three);
        for (int i = 0; i < 3; ++i) out[4 + i] = more[i];
      })
      .wait();
  for (int i = 0; i < 7; ++i) CHECK(is_near(got[i], want[i]));
}

void kept_engines() {
  using engine_type = device::philox4x32x10<>;
  constexpr std::size_t items = 64, gap = 10;
  const auto got = test::shared_array<float>(items);
  rng::philox4x32x10 twin(queue(), 6);
  const auto want = test::take(rng::uniform(), twin, items * gap);

  const auto check = [&](device::engine_descriptor<engine_type> engines) {
    for (std::size_t round = 0; round < 5; ++round) {
      queue().submit([&, out = got.get()](sycl::handler &group) {
        device::engine_accessor<engine_type> kept = engines.get_access(group);
        group.parallel_for(sycl::nd_range<1>(items, 16), [=](sycl::nd_item<1> item) {
          const std::size_t id = item.get_global_id(0);
          auto engine = kept.load(id);
          device::uniform<float> flat;
          out[id] = device::generate(flat, engine);
          kept.store(engine, id);
        });
      });
      queue().wait();
      for (std::size_t id = 0; id < items; ++id) CHECK_EQ(got[id], want[id * gap + round]);
    }
  };
  check({queue(), sycl::range<1>(items), 6, gap});
  check({queue(), sycl::range<1>(items),
         [](sycl::item<1> item) { return engine_type(6, item[0] * gap); }});
}

/// A kernel cannot refuse them, and AMReX passes a mean of 0.
void bad_parameters_in_kernels() {
  if (!queue().get_device().has(sycl::aspect::fp64)) return;
  const auto values = test::shared_array<double>(4);
  values[1] = values[2] = NAN;
  queue()
      .single_task([value = values.get()] {
        device::philox4x32x10<> engine;
        value[3] = device::generate(device::uniform<unsigned>(0, unsigned(value[0])), engine);
        value[0] = device::generate(device::poisson<unsigned>(value[0]), engine);
        value[1] = device::generate(device::poisson<unsigned>(value[1]), engine);
        value[2] = device::generate(device::gamma<double>(value[2], 0, 1), engine);
      })
      .wait();
  CHECK(values[0] == 0 && values[1] == 0 && std::isnan(values[2]) && values[3] == 0);
}

} // namespace

int main() {
  buffers();
  events();
  parameters();
  saved_states<rng::mrg32k3a>();
  saved_states<rng::mt19937>();
  second_of_a_pair();
  kept_engines();
  bad_parameters_in_kernels();
}
