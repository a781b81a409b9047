// Allocation as commands, and memory pools.
#include "gate.hpp"
#include "shared_array.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using sycl::errc;
using sycl::usm::alloc;
using test::queue;

constexpr std::size_t count = 1000, bytes = count * sizeof(int);

void add_to(sycl::queue &target, int *totals, const int *values) {
  target.parallel_for(count, [=](std::size_t i) { totals[i] += values[i]; });
}

void follows_the_queue(alloc kind) {
  const auto totals = test::shared_array<int>(count);
  for (int round = 1; round <= 20; ++round) {
    auto *const values = static_cast<int *>(ext::async_malloc(queue(), kind, bytes));
    CHECK(sycl::get_pointer_type(values, queue().get_context()) == kind);
    queue().fill(values, round, count);
    add_to(queue(), totals.get(), values);
    ext::async_free(queue(), values);
  }
  queue().wait_and_throw();
  CHECK_EQ(std::count(totals.get(), totals.get() + count, 210), count);
}

void reuses_only_what_is_safe() {
  ext::memory_pool pool(queue(), alloc::device, ext::properties{ext::initial_threshold(4 * bytes)});
  sycl::queue other(queue().get_context(), queue().get_device(), sycl::property::queue::in_order());
  const auto totals = test::shared_array<int>(count);
  const auto take = [&](sycl::queue &target) {
    return static_cast<int *>(ext::async_malloc_from_pool(target, bytes, pool));
  };

  int *const first = take(queue());
  queue().fill(first, 5, count);
  test::gate held(queue());
  add_to(queue(), totals.get(), first);
  CHECK_EQ(pool.get_used_size_current(), bytes);
  ext::async_free(queue(), first);

  int *const foreign = take(other);
  CHECK(foreign != first);
  other.fill(foreign, -1, count).wait();
  int *const again = take(queue());
  CHECK(again == first || test::is_checked);
  queue().fill(again, 7, count);
  add_to(queue(), totals.get(), again);
  held.open();
  ext::async_free(queue(), again);
  queue().wait_and_throw();
  sycl::free(foreign, other);
  CHECK_EQ(std::count(totals.get(), totals.get() + count, 12), count);
  CHECK_EQ(pool.get_used_size_current(), 0);

  // The threshold keeps the block, and now any queue may have it.
  if (test::is_checked) return;
  CHECK_EQ(pool.get_reserved_size_current(), bytes);
  CHECK(take(other) == first);
  ext::async_free(other, first);
}

void outlives_its_pool_and_an_early_free() {
  sycl::queue unordered(queue().get_context(), queue().get_device());
  std::vector<int> seen(count, -1);
  int *values = nullptr;
  const sycl::event made = unordered.submit([&](sycl::handler &group) {
    const ext::memory_pool pool(unordered, alloc::device, ext::properties{ext::zero_init()});
    values = static_cast<int *>(ext::async_malloc_from_pool(group, bytes, pool));
  });
  test::gate held(unordered);
  unordered.copy(values, seen.data(), count, {made, held.event});
  unordered.submit([&](sycl::handler &group) { ext::async_free(group, values); });
  held.open();
  unordered.wait_and_throw();
  CHECK(seen == std::vector<int>(count, 0));
}

void belongs_to_a_graph() {
  const ext::memory_pool pool(queue(), alloc::device, ext::properties{ext::zero_init()});
  const auto totals = test::shared_array<int>(count);
  const auto record = [&] {
    ext::command_graph graph(queue().get_context(), queue().get_device());
    graph.begin_recording(queue());
    auto *const values = static_cast<int *>(ext::async_malloc_from_pool(queue(), bytes, pool));
    queue().parallel_for(count, [=](std::size_t i) { values[i] += 2; });
    add_to(queue(), totals.get(), values);
    ext::async_free(queue(), values);
    graph.end_recording();
    return graph.finalize();
  };
  {
    const auto ready = record();
    CHECK_EQ(ready.get_required_mem_size(), bytes);
    for (int replay = 0; replay < 3; ++replay) queue().ext_oneapi_graph(ready);
    CHECK_EQ(pool.get_used_size_current(), bytes);
  }
  queue().wait_and_throw();
  CHECK_EQ(std::count(totals.get(), totals.get() + count, 6), count);
  CHECK_EQ(pool.get_used_size_current(), 0);
}

void keeps_to_its_limits() {
  ext::memory_pool pool(queue(), alloc::device, ext::properties{ext::maximum_size(2 * bytes)});
  void *const half = ext::async_malloc_from_pool(queue(), bytes, pool);
  CHECK_THROWS(errc::memory_allocation, "maximum_size",
               ext::async_malloc_from_pool(queue(), bytes + 1, pool));
  ext::async_free(queue(), half);
  void *const all = ext::async_malloc_from_pool(queue(), 2 * bytes, pool);
  CHECK_EQ(pool.get_reserved_size_current(), 2 * bytes);
  ext::async_free(queue(), all);
  queue().wait();
  CHECK_EQ(pool.get_reserved_size_current(), 0);
}

void has_default_pools() {
  const sycl::context within = queue().get_context();
  const sycl::device where = queue().get_device();
  ext::memory_pool pool = within.ext_oneapi_get_default_memory_pool(where, alloc::device);
  CHECK(pool == within.ext_oneapi_get_default_memory_pool(where, alloc::device));
  CHECK(pool != within.ext_oneapi_get_default_memory_pool(alloc::host));
  CHECK(pool.get_context() == within && pool.get_device() == where);
  CHECK(pool.get_alloc_kind() == alloc::device);
  pool.increase_threshold_to(100);
  pool.increase_threshold_to(10);
  CHECK_EQ(within.ext_oneapi_get_default_memory_pool(where, alloc::device).get_threshold(), 100);
  void *const first = ext::async_malloc(queue(), alloc::device, bytes);
  CHECK_EQ(pool.get_used_size_current(), bytes);
  ext::async_free(queue(), first);
  CHECK_THROWS(errc::invalid, "freed already", ext::async_free(queue(), first));
}

void refuses_misuse() {
  const sycl::context within = queue().get_context();
  CHECK(ext::async_malloc(queue(), alloc::device, 0) == nullptr);
  ext::async_free(queue(), nullptr);
  CHECK_THROWS(errc::invalid, "unknown", ext::async_malloc(queue(), alloc::unknown, 4));
  CHECK_THROWS(errc::memory_allocation, "no room",
               ext::async_malloc(queue(), alloc::device, std::size_t{1} << 60));
  CHECK_THROWS(errc::invalid, "needs a device", ext::memory_pool(within, alloc::device));
  const ext::memory_pool foreign(sycl::context(queue().get_device()), alloc::host);
  CHECK_THROWS(errc::invalid, "contexts", ext::async_malloc_from_pool(queue(), 4, foreign));
}

} // namespace

int main() {
  CHECK(queue().get_device().has(sycl::aspect::ext_oneapi_async_memory_alloc));
  for (const alloc kind : {alloc::device, alloc::shared, alloc::host}) follows_the_queue(kind);
  reuses_only_what_is_safe();
  outlives_its_pool_and_an_early_free();
  belongs_to_a_graph();
  keeps_to_its_limits();
  has_default_pools();
  refuses_misuse();
  queue().wait_and_throw();
}
