// Launches at and beyond the limits of a GPU's grids, registers, parameters and local memory.
#include "check.hpp"
#include "shared_array.hpp"

using test::queue;

namespace {

/// Each work-item adds its linear id plus one to its own cell, in device memory.
template <class Submit> void check_each_runs_once(std::size_t items, Submit submit) {
  auto *cells = sycl::malloc_device<unsigned>(items, queue());
  queue().memset(cells, 0, items * sizeof *cells);
  submit(cells);
  std::vector<unsigned> seen(items);
  queue().copy(cells, seen.data(), items).wait();
  for (std::size_t i = 0; i < items; ++i) CHECK_EQ(seen[i], i + 1);
  sycl::free(cells, queue());
}

void more_groups_than_a_grid_holds() {
  for (const sycl::range<3> groups : {sycl::range<3>(70001, 2, 1), sycl::range<3>(2, 140003, 3)}) {
    const sycl::range<3> local(2, 1, 3), global = groups * local;
    check_each_runs_once(global.size(), [&](unsigned *cells) {
      queue().parallel_for(sycl::nd_range<3>(global, local), [=](sycl::nd_item<3> item) {
        const sycl::id<3> rebuilt = item.get_group().get_group_id() * local + item.get_local_id();
        if (item.get_group_range() == groups && rebuilt == item.get_global_id())
          cells[item.get_global_linear_id()] += item.get_global_linear_id() + 1;
      });
    });
  }
  for (const sycl::range<3> shape :
       {sycl::range<3>(1, 17'000'023, 1), {4'200'013, 1, 2}, {5, 131, 257}})
    check_each_runs_once(shape.size(), [&](unsigned *cells) {
      queue().parallel_for(shape, [=](sycl::item<3> item) {
        cells[item.get_linear_id()] += item.get_linear_id() + 1;
      });
    });
}

void offsets_beyond_32_bits() {
  const sycl::range<2> shape(6, 40);
  const sycl::id<2> offset(std::size_t{1} << 33, 7);
  check_each_runs_once(shape.size(), [&](unsigned *cells) {
    queue().parallel_for(sycl::nd_range<2>(shape, {3, 8}, offset), [=](sycl::nd_item<2> item) {
      const sycl::id<2> at = item.get_global_id() - offset;
      if (at[0] < 6 && at[1] < 40) cells[at[0] * 40 + at[1]] += at[0] * 40 + at[1] + 1;
    });
  });
}

/// Keeps more values alive than a thread of a full group has registers.
unsigned churn(unsigned seed, int rounds) {
  constexpr int live = 120;
  unsigned state[live];
#pragma unroll
  for (int i = 0; i < live; ++i) state[i] = seed + i;
#pragma nounroll
  for (int round = 0; round < rounds; ++round)
#pragma unroll
    for (int i = 0; i < live; ++i) state[i] = state[i] * 31 + state[(i + 7) % live];
  unsigned digest = 0;
#pragma unroll
  for (const unsigned word : state) digest ^= word;
  return digest;
}

void many_registers_at_every_group_size() {
  const std::size_t largest =
      queue().get_device().get_info<sycl::info::device::max_work_group_size>();
  const auto digests = test::shared_array<unsigned>(largest);
  for (const std::size_t size : {std::size_t{32}, largest / 2 + 1, largest}) {
    const int rounds = 2 + static_cast<int>(size % 3);
    queue()
        .parallel_for(sycl::nd_range<1>(size, size),
                      [=, out = digests.get()](sycl::nd_item<1> item) {
                        out[item.get_global_id(0)] = churn(item.get_global_id(0), rounds);
                      })
        .wait();
    for (std::size_t i = 0; i < size; ++i) CHECK_EQ(digests[i], churn(i, rounds));
  }
}

void closure_of_many_kilobytes() {
  std::array<int, 5000> table{};
  const auto out = test::shared_array<int>(3 * table.size());
  for (int launch = 0; launch < 3; ++launch) {
    std::iota(table.begin(), table.end(), launch * table.size());
    queue().parallel_for(table.size(), [table, to = &out[launch * table.size()]](sycl::id<1> i) {
      to[i] = table[i];
    });
  }
  queue().wait();
  for (std::size_t i = 0; i < 3 * table.size(); ++i) CHECK_EQ(out[i], i);
}

/// Fills all the device's local memory, `FixedWords` of it as group memory, and reads it back.
template <std::size_t FixedWords> void all_of_local_memory() {
  constexpr std::size_t size = 64, groups = 3;
  const std::size_t words =
      queue().get_device().get_info<sycl::info::device::local_mem_size>() / sizeof(int);
  if (words <= FixedWords) return;
  const auto sums = test::shared_array<std::size_t>(size * groups);
  queue()
      .submit([&](sycl::handler &handler) {
        const sycl::local_accessor<int> rest(words - FixedWords, handler);
        handler.parallel_for(
            sycl::nd_range<1>(size * groups, size), [=, out = sums.get()](sycl::nd_item<1> item) {
              auto &fixed = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[FixedWords]>(
                  item.get_group());
              const auto word = [&](std::size_t i) -> int & {
                return i < FixedWords ? fixed[i] : rest[i - FixedWords];
              };
              const std::size_t me = item.get_local_id(0);
              for (std::size_t i = me; i < words; i += size) word(i) = static_cast<int>(i);
              sycl::group_barrier(item.get_group());
              std::size_t sum = 0;
              for (std::size_t i = size - 1 - me; i < words; i += size) sum += word(i);
              out[item.get_global_id(0)] = sum;
            });
      })
      .wait();
  CHECK_EQ(std::accumulate(&sums[0], &sums[0] + size * groups, std::size_t{0}),
           groups * words * (words - 1) / 2);
}

} // namespace

int main() {
  more_groups_than_a_grid_holds();
  offsets_beyond_32_bits();
  many_registers_at_every_group_size();
  closure_of_many_kilobytes();
  all_of_local_memory<64>();
  all_of_local_memory<14 * 1024>();
}
