// Private arrays beyond a thread's stack work in every kind of kernel, and leave other memory
// alone. One beyond the limit is refused at its submission.
// BUILD: -O0 -g
// BUILD: -O2 -fsheaf-vectorize=always -fsheaf-cpu-levels=1
// BACKENDS: native_cpu cuda
#include "check.hpp"
#include "shared_array.hpp"
#include "system.hpp"

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20, marks = 64;
constexpr int items = 4;

/// Writes marks all over an array, and returns `seed` if they are all still there after `pause`.
/// The optimiser cannot remove the array, because it does not know that `one` is 1.
template <std::size_t Bytes, std::size_t Alignment = 4, class Pause>
[[gnu::noinline]] int through_array(int seed, int one, Pause pause) {
  alignas(Alignment) int table[Bytes / sizeof(int)];
  constexpr std::size_t step = (std::size(table) - 1) / (marks - 1);
  for (std::size_t i = 0; i < marks; ++i) table[i * step * one] = seed + static_cast<int>(i);
  pause();
  for (std::size_t i = 0; i < marks; ++i)
    if (table[i * step] != seed + static_cast<int>(i)) return -1;
  return seed;
}

template <std::size_t Bytes, std::size_t Alignment = 4> int through_array(int seed, int one) {
  return through_array<Bytes, Alignment>(seed, one, [] {});
}

} // namespace

int main() {
  test::set_variable("SHEAF_SPECIALIZE", "eager");
  sycl::queue queue;
  const auto cells = test::shared_array<int>(items + 1);
  int *const out = cells.get(), *const one = out + items;
  *one = 1;
  queue.fill(out, 0, items).wait();
  // Mappings are handed out downwards, so this one lies below the stacks that exist by now.
  constexpr std::size_t neighbours = 32 * mebibyte;
  const auto bystander = test::shared_array<int>(neighbours);
  std::fill_n(bystander.get(), neighbours, 7);

  const auto expect = [&](int first, int count) {
    queue.wait_and_throw();
    for (int i = 0; i < count; ++i) CHECK_EQ(out[i], first + i);
    CHECK_EQ(std::count(bystander.get(), bystander.get() + neighbours, 7), long{neighbours});
  };
  constexpr std::size_t huge = 80 * mebibyte;

  const auto first = [=] { *out = through_array<huge>(10, *one); };
  if (queue.get_backend() == sycl::backend::ext_oneapi_cuda) {
    CHECK_THROWS(sycl::errc::kernel_not_supported, "private memory", queue.single_task(first));
    return 0;
  }
  queue.single_task(first);
  expect(10, 1);
  queue.parallel_for(items, [=](int i) { out[i] = through_array<huge>(20 + i, *one); });
  expect(20, items);
  // Each lane would get a copy of this, padding and all.
  constexpr std::size_t alignment = test::is_windows ? 8192 : 32 * mebibyte; // The most for PE.
  queue.parallel_for(items, [=](int i) { out[i] = through_array<1024, alignment>(30 + i, *one); });
  expect(30, items);
  // The largest that is still vectorised.
  queue.parallel_for(items, [=](int i) { out[i] = through_array<32000>(40 + i, *one); });
  expect(40, items);

  const auto with_barrier = [=](sycl::nd_item<1> item) {
    const int i = static_cast<int>(item.get_global_id(0));
    out[i % items] =
        through_array<huge>(50 + i, *one, [&] { sycl::group_barrier(item.get_group()); });
  };
  queue.parallel_for(sycl::nd_range<1>(items, 2), with_barrier);
  expect(50, items);

  queue.submit([&](sycl::handler &group) {
    group.parallel_for_work_group(sycl::range<1>(2), sycl::range<1>(2), [=](sycl::group<1> team) {
      team.parallel_for_work_item([&](sycl::h_item<1> item) {
        const int i = static_cast<int>(item.get_global_id(0));
        out[i] = through_array<huge>(60 + i, *one);
      });
    });
  });
  expect(60, items);

  const std::size_t too_many =
      queue.get_device().get_info<sycl::info::device::global_mem_size>() / huge + 1;
  if (too_many <= queue.get_device().get_info<sycl::info::device::max_work_group_size>())
    CHECK_THROWS(sycl::errc::memory_allocation, "no room",
                 queue.parallel_for(sycl::nd_range<1>(too_many, too_many), with_barrier));
  CHECK_THROWS(sycl::errc::kernel_not_supported, "private memory",
               queue.single_task([=] { *out = through_array<1025 * mebibyte>(0, *one); }));
}
