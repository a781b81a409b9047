// The host API's generate, against cuRAND called directly, or on the CPU against a fill.
//   sheaf++ -fsycl -O2 bench/math/rng.cpp
#include <oneapi/mkl/rng.hpp>

#include <dlfcn.h>

namespace {

namespace rng = oneapi::mkl::rng;

// From curand.h.
constexpr int no_peer = 0, curand_mrg32k3a = 121, curand_mt19937 = 142, curand_philox = 161;

template <class... Arguments> void call(const char *library, const char *name, Arguments... all) {
  void *const found = dlsym(dlopen(library, RTLD_LAZY), name);
  if (!found || reinterpret_cast<int (*)(Arguments...)>(found)(all...) != 0)
    throw std::runtime_error(name + std::string(" failed"));
}

/// In thousands of millions of numbers a second.
template <class Step, class Wait> double best_rate(std::size_t count, Step step, Wait wait) {
  constexpr int calls = 3;
  double best = 0;
  for (int round = 0; round < 7; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) step();
    wait();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, 1e-9 * calls * double(count) / taken.count());
  }
  return best;
}

template <class Engine, class Distribution>
void measure(const char *name, sycl::queue &queue, std::size_t count, int peer) {
  float *const numbers = sycl::malloc_device<float>(count, queue);
  Engine engine(queue, 1);
  const auto wait = [&] { queue.wait_and_throw(); };
  const double ours =
      best_rate(count, [&] { rng::generate(Distribution(), engine, count, numbers); }, wait);
  const bool has_peer = queue.get_backend() == sycl::backend::ext_oneapi_cuda && peer != no_peer;
  double theirs = 0;
  if (has_peer) {
    const char *const curand = "libcurand.so.10";
    void *generator = nullptr;
    call(curand, "curandCreateGenerator", &generator, peer);
    theirs = best_rate(
        count,
        [&] {
          if (std::is_same_v<Distribution, rng::uniform<float>>)
            call(curand, "curandGenerateUniform", generator, numbers, count);
          else
            call(curand, "curandGenerateNormal", generator, numbers, count, 0.0F, 1.0F);
        },
        [] { call("libcuda.so.1", "cuCtxSynchronize"); });
    call(curand, "curandDestroyGenerator", generator);
  } else {
    theirs = best_rate(count, [&] { queue.fill(numbers, 1.0F, count); }, wait);
  }
  std::printf("%-20s %8.2f G/s, %s %8.2f G/s, speed %.2f\n", name, ours,
              has_peer ? "cuRAND" : "a fill", theirs, ours / theirs);
  sycl::free(numbers, queue);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::puts(queue.get_device().get_info<sycl::info::device::name>().c_str());
  constexpr std::size_t few = 1 << 22;
  const std::size_t count = queue.get_device().is_cpu() ? few : 1 << 28;
  using uniform = rng::uniform<float>;
  using gaussian = rng::gaussian<float>;
  measure<rng::philox4x32x10, uniform>("philox, uniform", queue, count, curand_philox);
  measure<rng::philox4x32x10, gaussian>("philox, gaussian", queue, count, curand_philox);
  measure<rng::mrg32k3a, uniform>("mrg32k3a, uniform", queue, count, curand_mrg32k3a);
  measure<rng::mcg59, uniform>("mcg59, uniform", queue, count, no_peer);
  measure<rng::mt19937, uniform>("mt19937, uniform", queue, few, curand_mt19937);
}
