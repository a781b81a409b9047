// Hierarchical kernels: what the group shares, what happens once, and who runs what.
// BUILD: -O0
// BUILD: -O2
#include "check.hpp"
#include "shared_array.hpp"

namespace {

using sycl::group;
using sycl::h_item;
using sycl::range;

constexpr int groups = 5;
constexpr int size = 40;

template <class Kernel> void launch(const Kernel &kernel) {
  test::queue()
      .submit([&](sycl::handler &command) {
        command.parallel_for_work_group(range(groups), range(size), kernel);
      })
      .wait();
}

int take_ticket(int &counter) {
  return sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(counter)++;
}

/// Its variables are the group's too.
int sum_by_halving(const group<1> &g, int base) {
  int terms[size];
  g.parallel_for_work_item(
      [&](h_item<1> own) { terms[own.get_local_id(0)] = base + own.get_local_id(0); });
  for (int left = size; left > 1; left = (left + 1) / 2)
    g.parallel_for_work_item(range(left / 2), [&](h_item<1> own) {
      terms[own.get_local_id(0)] += terms[left - 1 - own.get_local_id(0)];
    });
  return terms[0];
}

void variables_are_shared() {
  auto sums = test::shared_array<int>(groups);
  auto seen = test::shared_array<int>(groups * size);
  launch([sums = sums.get(), seen = seen.get()](group<1> g) {
    int first = 0;
    int second = 0;
    int *chosen = g[0] % 2 != 0 ? &first : &second;
    g.parallel_for_work_item([&](h_item<1> own) {
      if (own.get_local_id(0) == size - 1) *chosen = 7;
    });
    first *= 10;
    g.parallel_for_work_item([&](h_item<1> own) { seen[own.get_global_id(0)] = first + second; });
    sums[g[0]] += sum_by_halving(g, g[0]) + sum_by_halving(g, 0);
  });
  for (int g = 0; g < groups; ++g) CHECK_EQ(sums[g], size * (size - 1) + g * size);
  for (int i = 0; i < groups * size; ++i) CHECK_EQ(seen[i], i / size % 2 != 0 ? 70 : 7);
}

/// The groups draw jobs from a queue, so the leader's results steer all the work-items.
void effects_happen_once() {
  constexpr int jobs = 23;
  auto counters = test::shared_array<int>(2);
  auto done = test::shared_array<int>(jobs * size);
  launch([counters = counters.get(), done = done.get()](group<1> g) {
    for (int job; (job = take_ticket(counters[0])) < jobs;) {
      if (job % 3 == 0) {
        for (int i = 0; i < job; ++i) take_ticket(counters[1]);
        continue;
      }
      g.parallel_for_work_item(
          [=](h_item<1> own) { done[job * size + own.get_local_id(0)] += job; });
      // Everyone must have read this before the leader changes it.
      const int last = done[job * size + size - 1];
      if (last % 2 == 0)
        g.parallel_for_work_item(
            [&](h_item<1> own) { done[job * size + own.get_local_id(0)] += last; });
      done[job * size + size - 1] = -1;
    }
  });
  CHECK_EQ(counters[0], jobs + groups);
  CHECK_EQ(counters[1], 3 + 6 + 9 + 12 + 15 + 18 + 21);
  for (int i = 0; i < jobs * size; ++i) {
    const int job = i / size;
    CHECK_EQ(done[i], job % 3 == 0 ? 0 : i % size == size - 1 ? -1 : job % 2 == 0 ? 2 * job : job);
  }
}

struct starts_at_five {
  int value = 5;
};

void private_memory_is_per_item() {
  auto out = test::shared_array<int>(groups * size);
  launch([out = out.get()](group<1> g) {
    struct {
      sycl::private_memory<starts_at_five> own;
      int common;
    } both{g, 0};
    sycl::private_memory<int> pair[2] = {g, g};
    sycl::private_memory<int> *steered = nullptr;
    for (int round = 0; round < 2; ++round)
      g.parallel_for_work_item([&](h_item<1> item) {
        int scratch[size];
        for (int i = 0; i < size; ++i) scratch[i] = i * item.get_local_id(0);
        pair[round](item) = scratch[(round + g[0]) % size];
        both.own(item).value += item.get_local_id(0);
        if (item.get_local_id(0) == 3) {
          both.common += 1000;
          steered = &pair[g[0] % 2];
        }
      });
    g.parallel_for_work_item([&](h_item<1> item) {
      out[item.get_global_id(0)] = both.own(item).value + both.common + (*steered)(item);
    });
  });
  for (int i = 0; i < groups * size; ++i) {
    const int g = i / size;
    CHECK_EQ(out[i], 2005 + (2 + g % 2 + g) * (i % size));
  }
}

void logical_ranges_are_covered_once() {
  const range logical(5, 3);
  auto visits = test::shared_array<int>(6 * logical.size());
  const auto kernel = [=, visits = visits.get()](group<2> g) {
    g.parallel_for_work_item(logical, [&](h_item<2> own) {
      const bool is_consistent =
          own.get_physical_local_id() ==
              own.get_logical_local_id() % sycl::id(g.get_local_range()) &&
          own.get_global_id() ==
              g.get_group_id() * sycl::id(g.get_local_range()) + own.get_physical_local_id() &&
          own.get_local_range() == logical;
      visits[g.get_group_linear_id() * logical.size() + own.get_local().get_linear_id()] +=
          is_consistent ? 1 : 100;
    });
  };
  test::queue().submit([&](sycl::handler &command) {
    command.parallel_for_work_group(range(2, 3), range(2, 4), kernel);
  });
  test::queue()
      .submit([&](sycl::handler &command) { command.parallel_for_work_group(range(2, 3), kernel); })
      .wait();
  for (std::size_t i = 0; i < 6 * logical.size(); ++i) CHECK_EQ(visits[i], 2);

  CHECK_THROWS(sycl::errc::nd_range, "more work-items",
               test::queue().submit([&](sycl::handler &command) {
                 command.parallel_for_work_group(range(1, ~std::size_t{0}), range(1, 2), kernel);
               }));
}

void groups_copy_and_are_values() {
  constexpr int tile = 100;
  auto data = test::shared_array<int>(groups * tile);
  auto kept = test::shared_array<group<1>>(groups);
  std::iota(data.get(), data.get() + groups * tile, 0);
  launch([data = data.get(), kept = kept.get()](group<1> g) {
    int staged[tile];
    const sycl::global_ptr<int> mine(data + g[0] * tile);
    g.async_work_group_copy(sycl::local_ptr<int>(staged), mine, tile).wait();
    g.parallel_for_work_item(range(tile), [&](h_item<1> own) {
      mine[own.get_local_id(0)] = staged[tile - 1 - own.get_local_id(0)];
    });
    kept[g[0]] = g;
  });
  for (int i = 0; i < groups * tile; ++i) CHECK_EQ(data[i], i / tile * tile + tile - 1 - i % tile);
  CHECK(kept[3] != kept[4] && kept[3] == group<1>(kept[3]));
  CHECK(kept[3].get_group_linear_id() == 3 && kept[3].get_global_range(0) == groups * size);
}

} // namespace

int main() {
  variables_are_shared();
  effects_happen_once();
  private_memory_is_per_item();
  logical_ranges_are_covered_once();
  groups_copy_and_are_values();
}
