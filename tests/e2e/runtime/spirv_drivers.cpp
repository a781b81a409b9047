// What Intel's GPU drivers make hard: shared memory that moves, the limits on allocations and local
// memory, pointers beside their allocations, and text in order.
// BUILD: -O1
// BACKENDS: opencl level_zero
// NOT ON x86_64-w64-mingw32: it watches memory that Linux's drivers take, through /dev/zero
#include "check.hpp"
#include "child.hpp"
#include "shared_array.hpp"

#include <fcntl.h>

namespace {

namespace info = sycl::info::device;

/// A system call fails on memory that the driver has taken, where a load would bring it back.
bool is_with_host(int *memory) {
  static const int zeros = open("/dev/zero", O_RDONLY);
  return read(zeros, memory, sizeof *memory) == sizeof *memory;
}

void touch(volatile int *memory) { *memory = 1; }

void leaves_shared_memory_alone(sycl::queue &queue) {
  constexpr std::size_t count = 1 << 20;
  const auto unrelated = test::shared_array<int>(1), used = test::shared_array<int>(1);
  int *const data = sycl::malloc_device<int>(count, queue);
  int **const table = sycl::malloc_device<int *>(1, queue);
  int *const result = used.get();
  const std::vector<int> pageable(count, 7);
  queue.fill(table, result, 1).wait();
  const auto follow_pointers = [&] { queue.single_task([=] { **table = data[count - 1]; }); };

  // Such a kernel may use any shared memory, so the driver takes all. That is over when the
  // submission returns, and neither the wait nor later commands repeat it.
  queue.copy(pageable.data(), data, count);
  follow_pointers();
  touch(unrelated.get());
  queue.wait();
  CHECK_HOST(is_with_host(unrelated.get()));
  CHECK_EQ(*result, 7);

  queue.copy(pageable.data(), data, count);
  queue.single_task([=] { *result = data[0] + 1; });
  queue.fill(data, 0x01020304, count);
  queue.parallel_for(sycl::range(count), sycl::reduction(result, sycl::plus<>()),
                     [=](sycl::id<1> i, auto &sum) { sum += data[i] & 4; });
  queue.wait();
  CHECK_HOST(is_with_host(unrelated.get()));
  CHECK_EQ(*result, 8 + 4 * count);
  sycl::free(data, queue);
  sycl::free(static_cast<void *>(table), queue);
}

void follows_pointers_beside_allocations(sycl::queue &queue) {
  const auto values = test::shared_array<int>(1000);
  int on_stack = 0;
  int *const end = values.get() + 1000, *const unused = &on_stack;
  values[0] = 0;
  for (int *const other : {static_cast<int *>(nullptr), unused}) {
    queue.single_task([=] { end[-1] = end[-1000] != 0 ? *other : other ? 1 : 2; }).wait();
    CHECK_EQ(values[999], other ? 1 : 2);
  }
}

void allocates_the_most(sycl::queue &queue) {
  const sycl::device device = queue.get_device();
  const std::size_t most = device.get_info<info::max_mem_alloc_size>();
  const std::size_t all = device.get_info<info::global_mem_size>();
  const auto gives = [&](std::size_t bytes) {
    char *const memory = sycl::malloc_device<char>(bytes, queue);
    char last = 0;
    CHECK_HOST(memory != nullptr);
    queue.memset(memory + bytes - 1, 5, 1);
    queue.copy(memory + bytes - 1, &last, 1).wait();
    CHECK_EQ(last, 5);
    sycl::free(memory, queue);
  };
  // A CPU's memory is shared with whatever else runs.
  if (most > all / 2) return;
  gives(most);
  if (device.is_gpu() && device.get_info<info::vendor_id>() == 0x8086) gives(most + (1 << 20));
}

void uses_all_local_memory(sycl::queue &queue) {
  const std::size_t bytes = queue.get_device().get_info<info::local_mem_size>();
  if (queue.get_device().has(sycl::aspect::ext_intel_gpu_slices)) CHECK_HOST(bytes % 1024 == 0);
  const auto out = test::shared_array<int>(2);
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<char> block(bytes, group);
    group.parallel_for(sycl::nd_range<1>(2, 2), [=, out = out.get()](sycl::nd_item<1> item) {
      const std::size_t own = item.get_local_id(0);
      block[own * (bytes - 1)] = static_cast<char>(own + 1);
      sycl::group_barrier(item.get_group());
      out[own] = block[(1 - own) * (bytes - 1)];
    });
  });
  queue.wait();
  CHECK(out[0] == 2 && out[1] == 1);
}

int print_in_order() {
  sycl::queue queue(sycl::property::queue::in_order{});
  for (int i = 0; i < 3; ++i)
    queue.single_task([=] { sycl::ext::oneapi::experimental::printf("line %d\n", i); });
  queue.wait();
  std::puts("waited");
  return 0;
}

} // namespace

int main() {
  setenv("TEST_ZE_SHARED_MOVES", "1", /*overwrite=*/0);
  test::child(print_in_order).expect(0, "line 0\nline 1\nline 2\nwaited\n");

  sycl::queue queue(sycl::property::queue::in_order{});
  test::require(sycl::aspect::usm_shared_allocations);
  leaves_shared_memory_alone(queue);
  follows_pointers_beside_allocations(queue);
  allocates_the_most(queue);
  uses_all_local_memory(queue);
}
