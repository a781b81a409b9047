// Scalar code lets a sub-group come together before it reads, as a GPU does, but never stops a
// work-item that holds a lock.
// BUILD: -O2 -fsheaf-vectorize=never
// BUILD: -O0 -g
// BACKENDS: native_cpu
// FAULTY: item-race:sum_without_first_barrier
#include "check.hpp"
#include "shared_array.hpp"

namespace {

constexpr int size = 32;

void sum_without_first_barrier(sycl::sub_group team, int *slots, const int *parts, int count) {
  const int id = static_cast<int>(team.get_local_linear_id());
  if (id < count)
    slots[id] = parts[id];
  else
    slots[id] = 0;
  for (int stride = 1; stride < count; stride *= 2) {
    if (id % (2 * stride) == 0 && id + stride < count) slots[id] += slots[id + stride];
    sycl::group_barrier(team);
  }
}

void count_under_lock(sycl::sub_group team, int *state, const int *parts) {
  const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> lock(*state);
  while (lock.exchange(1) != 0) {
  }
  if (parts[team.get_local_linear_id()] % 2 == 0) ++state[1];
  lock.store(0);
  sycl::group_barrier(team);
}

} // namespace

int main() {
  const auto parts = test::shared_array<int>(size), slots = test::shared_array<int>(size);
  const auto state = test::shared_array<int>(2);
  std::iota(parts.get(), parts.get() + size, 1);
  std::fill_n(slots.get(), size, 1000);
  const int count = parts[20];
  test::queue()
      .parallel_for(sycl::nd_range<1>(size, size),
                    [=, from = parts.get(), to = slots.get(), shared = state.get()](auto item) {
                      count_under_lock(item.get_sub_group(), shared, from);
                      sum_without_first_barrier(item.get_sub_group(), to, from, count);
                    })
      .wait();
  CHECK_EQ(state[1], size / 2);
  // The checker reports the race instead.
  if (!test::is_checked) CHECK_EQ(slots[0], count * (count + 1) / 2);
}
