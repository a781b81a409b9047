// Collectives stay inside a sub-group of 8 or 16, also when neighbouring sub-groups part ways.
#include "check.hpp"
#include "shared_array.hpp"

namespace {

struct seen {
  int id, size, sum, scan, rotated, votes, exchanged, group_sum;
  std::int64_t wide;
};

template <int Size> void check(int rows, int columns) {
  const int items = rows * columns;
  const auto all = test::shared_array<seen>(items);
  test::queue()
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> slots(items, group);
        const sycl::range<2> shape(rows, columns);
        group.parallel_for(
            sycl::nd_range(shape, shape),
            [=, out = all.get()](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(Size)]] {
              const sycl::sub_group team = item.get_sub_group();
              const int own = item.get_local_linear_id(), lane = team.get_local_linear_id();
              seen mine{int(team.get_group_linear_id()),
                        int(team.get_local_linear_range()),
                        0,
                        0,
                        0,
                        0,
                        0,
                        0,
                        0};
              // Each sub-group makes another number of rounds.
              for (int round = 0; round <= mine.id; ++round)
                mine.sum += sycl::reduce_over_group(team, own, sycl::plus<>());
              if (mine.id % 2 == 0) {
                mine.scan = sycl::inclusive_scan_over_group(team, own, sycl::plus<>());
                mine.wide = sycl::group_broadcast(team, std::int64_t{own} << 32 | 1, 1);
              } else {
                mine.rotated = sycl::select_from_group(team, own, (lane + 1) % mine.size);
                sycl::ext::oneapi::group_ballot(team, own % 3 == 0).extract_bits(mine.votes);
                slots[own] = own;
                sycl::group_barrier(team);
                mine.exchanged = slots[own - lane + mine.size - 1 - lane];
              }
              mine.group_sum = sycl::reduce_over_group(item.get_group(), own, sycl::plus<>());
              out[own] = mine;
            });
      })
      .wait();

  for (int own = 0; own < items; ++own) {
    const int id = own / Size, first = id * Size, size = std::min(Size, items - first);
    int sum = 0, scan = 0, votes = 0;
    for (int other = first; other < first + size; ++other) {
      sum += other;
      if (other <= own) scan += other;
      if (other % 3 == 0) votes |= 1 << (other - first);
    }
    const seen &got = all[own];
    CHECK_EQ(got.id, id);
    CHECK_EQ(got.size, size);
    CHECK_EQ(got.sum, sum * (id + 1));
    CHECK_EQ(got.group_sum, items * (items - 1) / 2);
    if (id % 2 == 0) {
      CHECK_EQ(got.scan, scan);
      CHECK_EQ(got.wide, std::int64_t{first + 1} << 32 | 1);
    } else {
      CHECK_EQ(got.rotated, first + (own - first + 1) % size);
      CHECK_EQ(got.votes, votes);
      CHECK_EQ(got.exchanged, first + size - 1 - (own - first));
    }
  }
}

} // namespace

int main() {
  for (const auto &[rows, columns] : {std::pair(4, 32), std::pair(5, 15), std::pair(1, 52)}) {
    if (test::runs_sub_groups_of_8()) check<8>(rows, columns);
    check<16>(rows, columns);
  }
}
