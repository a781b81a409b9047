// A kernel's variant gives the bits that its general code gives, under every floating-point model.
// BUILD: -O2
// BUILD: -O2 -ffast-math
// BUILD: -O2 -ffp-contract=fast -fsheaf-vectorize=never
// BACKENDS: native_cpu cuda
// NOT ON x86_64-w64-mingw32: without a lowering program there are no variants
#include "check.hpp"
#include "shared_array.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using test::queue;

constexpr std::size_t count = 4096, most_kernels = 16;
using results = std::uint32_t[most_kernels][count];

float mean(const float *in, std::size_t i, int terms) {
#pragma clang fp reassociate(on) reciprocal(on) contract(fast)
  float sum = 0;
  for (int k = 0; k < terms; ++k) sum += in[(i + k) % count] / static_cast<float>(terms);
  return sum;
}

/// The kernels learn `zero`, `one` and `five` only when they run, and a variant when it is made.
void run_kernels(results &all, int zero, int one, int five) {
  const auto input = test::shared_array<float>(count), output = test::shared_array<float>(count);
  const auto specials = test::shared_array<std::uint32_t>(count);
  float *const in = input.get(), *const out = output.get();
  for (std::size_t i = 0; i < count; ++i) {
    in[i] = 1 + static_cast<float>(i * 7919 % 1000) / 997;
    specials[i] = (i % 2 << 31) + i % 3; // Zeros and denormals of both signs.
  }
  const auto tiny = [bits = specials.get()](std::size_t i) {
    return sycl::bit_cast<float>(bits[i]);
  };

  std::size_t next = 0;
  const auto keep = [&] {
    queue().wait();
    std::memcpy(all[next++], out, count * sizeof(float));
  };
  const auto each = [&](auto value_at) {
    queue().parallel_for(count, [=](std::size_t i) { out[i] = value_at(i, float(five)); });
    keep();
  };
  each([=](std::size_t i, float) { return mean(in, i, five); });
  each([=](std::size_t i, float x) { return x * 0.1F + in[i] * x + (in[i] + x) / (x + 2); });
  each([=](std::size_t i, float x) { return in[i] * sycl::native::rsqrt(x); });
  each([=](std::size_t i, float x) { return sycl::native::exp(in[i * zero] + x); });
  each([=](std::size_t i, float x) { return sycl::half_precision::divide(in[i], x + 2); });
  each([=](std::size_t i, float x) { return sycl::native::sqrt(x) * sycl::native::recip(in[i]); });
  each([=](std::size_t i, float) { return tiny(i) * float(one); });
  each([=](std::size_t i, float) { return tiny(i) * (one != 0 ? 1.0F : 3.0F); });
  each([=](std::size_t i, float) {
    float most = 0;
    for (int k = 0; k < one; ++k) most = sycl::fmax(tiny(i + k), most);
    return most;
  });

  queue().parallel_for(sycl::nd_range<1>(count, 8), [=](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    out[i] = sycl::reduce_over_group(item.get_group(), mean(in, i, five), sycl::plus<>());
  });
  keep();
  queue().submit([&](sycl::handler &group) {
    const sycl::local_accessor<float> bins(8, group);
    group.parallel_for(sycl::nd_range<1>(count, 64), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0), own = item.get_local_id(0);
      if (own < 8) bins[own] = 0;
      sycl::group_barrier(item.get_group());
      // Only a CPU takes the work-items of a group in a fixed order.
      if (__sheaf_items_run_in_order())
        sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(
            bins[own % one]) += in[i];
      sycl::group_barrier(item.get_group());
      out[i] = bins[0];
    });
  });
  keep();
  // On a GPU this gets only a quick variant, in which the row length is a constant.
  queue().submit([&](sycl::handler &group) {
    const sycl::local_accessor<float, 2> tile(sycl::range<2>(8, 4 + five), group);
    group.parallel_for(sycl::nd_range<1>(count, 64), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0), y = i / 8 % 8, x = i % 8;
      tile[y][x] = in[i];
      sycl::group_barrier(item.get_group());
      const float product = tile[x][y] * tile[y][x];
      float sum = sycl::native::exp(product) / static_cast<float>(tile.get_range()[1]);
      for (std::size_t k = 0; k < tile.get_range()[1] - 1; ++k) sum += product + tile[k][x] * sum;
      out[i] = sum;
    });
  });
  keep();
}

/// The setting is read once, so each value needs a process of its own.
void run_with(const char *setting, results &all) {
  const pid_t child = fork();
  if (child == 0) {
    setenv("SHEAF_SPECIALIZE", setting, 1);
    const volatile int one = 1;
    run_kernels(all, one - 1, one, one + 4);
    std::exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK_EQ(status, 0);
}

} // namespace

int main() {
  void *memory =
      mmap(nullptr, 2 * sizeof(results), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  CHECK(memory != MAP_FAILED);
  auto *const bits = static_cast<results *>(memory);
  run_with("off", bits[0]);
  run_with("eager", bits[1]);
  std::string changed_kernels;
  for (std::size_t kernel = 0; kernel < most_kernels; ++kernel)
    if (std::memcmp(bits[0][kernel], bits[1][kernel], sizeof bits[0][kernel]) != 0)
      changed_kernels += ' ' + std::to_string(kernel);
  CHECK_EQ(changed_kernels, "");
}
