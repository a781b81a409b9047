// Each form of group sort against std::stable_sort, and reductions in scratch memory.
#include "check.hpp"
#include "shared_array.hpp"

#include <random>

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using ext::sorting_order;
using test::queue;

constexpr auto scope = sycl::memory_scope::work_group;
constexpr auto striped = ext::group_algorithm_data_placement::striped;

/// Calls `body(group, scratch)` in one group. The scratch memory starts at an odd address.
template <class Body> void in_group(std::size_t size, std::size_t bytes, Body body) {
  queue().submit([&](sycl::handler &group) {
    const sycl::local_accessor<std::byte> memory(bytes + 1, group);
    group.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
      body(item.get_group(), sycl::span<std::byte>(&memory[1], bytes));
    });
  });
  queue().wait_and_throw();
}

/// Random keys with many repeats, each with its index as its value.
template <class Key> struct sample {
  explicit sample(std::size_t count) : count(count) {
    std::minstd_rand random(count);
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = static_cast<Key>(static_cast<int>(random() % 101) - 50);
      values[i] = static_cast<long>(i);
    }
    before.assign(keys.get(), keys.get() + count);
  }

  template <class Less> void check(Less less, bool has_values = false) const {
    std::vector<long> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](long a, long b) { return less(before[a], before[b]); });
    for (std::size_t i = 0; i < count; ++i) {
      CHECK_EQ(keys[i], before[order[i]]);
      if (has_values) CHECK_EQ(values[i], order[i]);
    }
  }

  std::size_t count;
  decltype(test::shared_array<Key>(0)) keys = test::shared_array<Key>(count + 1);
  decltype(test::shared_array<long>(0)) values = test::shared_array<long>(count + 1);
  std::vector<Key> before;
};

void sorts_ranges(std::size_t size, std::size_t count) {
  using radix = ext::radix_sorters::joint_sorter<float, sorting_order::descending>;
  const sample<int> ints(count);
  const sample<float> floats(count);
  in_group(size, radix::memory_required(scope, count),
           [=, a = ints.keys.get(), b = floats.keys.get()](auto g, auto scratch) {
             ext::joint_sort(ext::group_with_scratchpad(g, scratch), a, a + count);
             ext::joint_sort(g, b, b + count, radix(scratch));
           });
  ints.check(std::less<>());
  floats.check(std::greater<>());
}

void sorts_one_each(std::size_t size) {
  using radix = ext::radix_sorters::group_key_value_sorter<short, long>;
  const sample<int> ints(size);
  const sample<short> pairs(size);
  in_group(size, radix::memory_required(scope, size),
           [a = ints.keys.get(), keys = pairs.keys.get(),
            values = pairs.values.get()](auto g, auto scratch) {
             const std::size_t i = g.get_local_linear_id();
             a[i] = ext::sort_over_group(ext::group_with_scratchpad(g, scratch), a[i],
                                         std::greater<>());
             std::tie(keys[i], values[i]) =
                 ext::sort_key_value_over_group(g, keys[i], values[i], radix(scratch, 0b11100));
           });
  ints.check(std::greater<>());
  pairs.check([](short a, short b) { return (a & 0b11100) < (b & 0b11100); }, true);
}

void sorts_arrays(std::size_t size) {
  constexpr std::size_t each = 3;
  using sorter = ext::default_sorters::group_key_value_sorter<int, long, std::less<>, each>;
  const sample<int> pairs(each * size), ints(each * size);
  in_group(size, sorter::memory_required(scope, size),
           [a = ints.keys.get(), keys = pairs.keys.get(),
            values = pairs.values.get()](auto g, auto scratch) {
             int own_keys[each];
             long own_values[each];
             const sycl::span<int, each> k(own_keys);
             const sycl::span<long, each> v(own_values);
             const ext::properties across{ext::data_placement_striped};
             ext::group_load(g, keys, k, across);
             ext::group_load(g, values, v, across);
             ext::sort_key_value_over_group(ext::group_with_scratchpad(g, scratch), k, v,
                                            ext::properties{ext::input_data_placement<striped>});
             ext::group_store(g, k, keys);
             ext::group_store(g, v, values);

             ext::group_load(g, a, k);
             ext::sort_over_group(
                 g, k,
                 ext::radix_sorters::group_sorter<int, sorting_order::ascending, each>(scratch),
                 ext::properties{ext::output_data_placement<striped>});
             ext::group_store(g, k, a, across);
           });
  pairs.check(std::less<>(), true);
  ints.check(std::less<>());
}

void sorts_each_sub_group() {
  constexpr std::size_t size = 64;
  constexpr std::size_t bytes =
      ext::default_sorters::group_sorter<int>::memory_required(scope, size);
  const auto keys = test::shared_array<std::size_t>(size);
  in_group(size, 8 * bytes, [keys = keys.get()](auto g, auto scratch) {
    const sycl::sub_group own = sycl::khr::this_sub_group();
    const ext::group_with_scratchpad helper(
        own, scratch.subspan(own.get_group_linear_id() * bytes, bytes));
    const int lane = own.get_local_linear_id(), last = own.get_local_linear_range() - 1;
    keys[g.get_local_linear_id()] = ext::sort_over_group(helper, last - lane) == lane;
  });
  CHECK_EQ(std::count(keys.get(), keys.get() + size, 1), size);
}

struct interval {
  interval() = default;
  interval(int x) : low(x), high(x) {}
  int low = 0, high = 0;
};

void reduces_any_type(std::size_t size, std::size_t count) {
  const sample<int> ints(count);
  const auto results = test::shared_array<interval>(2 * size);
  in_group(size, (size + 1) * sizeof(interval),
           [=, a = ints.keys.get(), out = results.get()](auto g, auto scratch) {
             const auto hull = [](interval x, interval y) {
               x.low = std::min(x.low, y.low);
               x.high = std::max(x.high, y.high);
               return x;
             };
             const ext::group_with_scratchpad helper(g, scratch.subspan(sizeof(interval) - 1));
             const int i = g.get_local_linear_id();
             out[2 * i] = ext::reduce_over_group(helper, interval(i + 3), hull);
             out[2 * i + 1] = ext::joint_reduce(helper, a, a + count, interval(0), hull);
           });
  const auto [low, high] = std::minmax_element(ints.keys.get(), ints.keys.get() + count + 1);
  for (std::size_t i = 0; i < size; ++i) {
    CHECK(results[2 * i].low == 3 && results[2 * i].high == static_cast<int>(size) + 2);
    CHECK(results[2 * i + 1].low == *low && results[2 * i + 1].high == *high);
  }
}

} // namespace

int main() {
  for (const std::size_t size : {1, 7, 64, 100}) {
    for (const std::size_t count : {0, 1, 5, 333}) {
      sorts_ranges(size, count);
      reduces_any_type(size, count);
    }
    sorts_one_each(size);
    sorts_arrays(size);
  }
  sorts_each_sub_group();
}
