// atomic_ref and the legacy atomic class: each operation alone, then under contention.
#include "expect.hpp"

#include <thread>

namespace {

using sycl::memory_order;
using sycl::memory_scope;
using test::queue;

template <class T> using relaxed = sycl::atomic_ref<T, memory_order::relaxed, memory_scope::device>;

template <class T> void operations(int &failed_line, T &object, memory_order order) {
  const sycl::atomic_ref<T, memory_order::acq_rel, memory_scope::device> ref(object);
  if constexpr (std::is_pointer_v<T>) {
    const T start = reinterpret_cast<T>(&object);
    ref = start;
    EXPECT(ref.fetch_add(3) == start && (ref -= 2) == start + 1 && ref-- == start + 1);
    T expected = start;
    EXPECT(ref.compare_exchange_strong(expected, nullptr) && ref.exchange(start) == nullptr);
  } else {
    ref.store(5, order);
    EXPECT(ref.load(order) == 5 && ref.exchange(9, order) == 5);
    T expected = 8;
    EXPECT(!ref.compare_exchange_strong(expected, 1, order) && expected == 9);
    while (!ref.compare_exchange_weak(expected, 12, order, memory_order::relaxed)) {
    }
    EXPECT(ref.fetch_add(3, order) == 12 && ref.fetch_sub(1) == 15 && (ref += 2) == 16);
    EXPECT(ref.fetch_min(20) == 16 && ref.fetch_min(6) == 16 && ref.fetch_max(7) == 6);
    EXPECT(ref.fetch_max(T(-1)) == 7 && ref == (std::is_unsigned_v<T> ? T(-1) : T(7)));
    if constexpr (std::is_integral_v<T>) {
      ref = 12;
      EXPECT((ref &= 6) == 4 && (ref |= 3) == 7 && ref.fetch_xor(2) == 7 && ++ref == 6);
      EXPECT(ref-- == 6 && ref == 5);
    }
  }
}

template <class T> void check_operations() {
  constexpr std::size_t items = 21;
  auto objects = test::shared_array<T>(items);
  auto lines = test::shared_array<int>(items + 1);
  // The order is a run-time value here, and a constant everywhere else.
  for (const memory_order order : {memory_order::relaxed, memory_order::seq_cst}) {
    operations(lines[items], objects[0], order);
    queue()
        .parallel_for(items, [=, object = objects.get(), line = lines.get()](
                                 std::size_t i) { operations(line[i], object[i], order); })
        .wait();
    for (std::size_t i = 0; i <= items; ++i)
      if (lines[i] != 0) test::fail(__FILE__, lines[i], i == items ? "on the host" : "in a kernel");
  }
}

/// Every work-item must draw a different ticket, whichever way it draws.
void check_contention() {
  constexpr std::size_t items = 96 * 211;
  // Retrying takes quadratic time, which is minutes if each try must cross the PCIe bus.
  auto *const counter = sycl::malloc_device<unsigned>(3, queue());
  queue().fill(counter, 0U, 3);
  auto drawn = test::shared_array<int>(3 * items);
  queue().submit([&](sycl::handler &group) {
    const sycl::local_accessor<unsigned> in_group(2, group);
    group.parallel_for(
        sycl::nd_range<1>(items, 96), [=, seen = drawn.get()](sycl::nd_item<1> item) {
          ++seen[relaxed<unsigned>(counter[0])++];

          const relaxed<unsigned> by_retrying(counter[1]);
          unsigned ticket = by_retrying.load();
          while (!by_retrying.compare_exchange_weak(ticket, ticket + 1)) {
          }
          ++seen[items + ticket];

          const sycl::atomic<unsigned, sycl::access::address_space::local_space> local(
              in_group.get_pointer());
          if (item.get_local_id(0) == 0) sycl::atomic_store(local, 0);
          item.barrier(sycl::access::fence_space::local_space);
          ticket = local.fetch_add(1);
          item.barrier();
          if (item.get_local_id(0) == 95)
            in_group[1] = sycl::atomic_fetch_add(
                sycl::atomic<unsigned>(sycl::global_ptr<unsigned>(counter + 2)), local.load());
          item.barrier();
          ++seen[2 * items + in_group[1] + ticket];
        });
  });
  queue().wait();
  for (std::size_t i = 0; i < 3 * items; ++i) CHECK_EQ(drawn[i], 1);
  sycl::free(counter, queue());
}

/// The work-item that arrives last must see what all the others wrote before their fences.
void check_fences() {
  constexpr int items = 5000;
  auto cells = test::shared_array<int>(items + 2);
  queue()
      .parallel_for(items,
                    [cell = cells.get()](int i) {
                      cell[i] = i;
                      sycl::atomic_fence(memory_order::release, memory_scope::device);
                      if (relaxed<int>(cell[items]).fetch_add(1) != items - 1) return;
                      sycl::atomic_fence(memory_order::acquire, memory_scope::device);
                      for (int j = 0; j < items; ++j) cell[items + 1] += cell[j];
                    })
      .wait();
  CHECK_EQ(cells[items + 1], items * (items - 1) / 2);
}

void check_host_threads() {
  float total = 0;
  const auto add = [&] {
    for (int i = 0; i < 100000; ++i) relaxed<float>{total} += 1;
  };
  std::thread other(add);
  add();
  other.join();
  CHECK_EQ(total, 200000);
}

} // namespace

int main() {
  test::require(sycl::aspect::atomic64);
  check_operations<int>();
  check_operations<unsigned>();
  check_operations<long long>();
  check_operations<unsigned long>();
  check_operations<float>();
  if (test::queue().get_device().has(sycl::aspect::fp64)) check_operations<double>();
  check_operations<short *>();
  check_contention();
  check_fences();
  check_host_threads();
}
