// Ids, ranges, the work-item classes, pointers, and the ways to fill local memory.
// BUILD: -O2
// BUILD: -O0 -g -std=c++20
#include "expect.hpp"

namespace {

using namespace sycl;
using test::queue;

void index_arithmetic(int &failed_line, int one) {
  id<3> i(one, 2, 3);
  EXPECT(i + range(1, 1, 1) == id(2, 3, 4) && 7 - i * 2 == id(5, 3, 1) && (i > 1) == id(0, 1, 1));
  i <<= 1;
  EXPECT(i++ == id(2, 4, 6) && i % id(2, 3, 4) == id(1, 2, 3) && id<2>() == id(0, 0));
  EXPECT((range(one, 6) * 2).size() == 24 &&
         nd_range<2>({8, 6}, {4, 2}).get_group_range() == range(2, 3));

  const id<1> number = 5 * one;
  const int table[] = {0, 10, 20, 30, 40, 50, 60};
  EXPECT(number == 5 && 4U != number && number < 6 && table[number + 1] == 60 &&
         *(table + number) == 50);
  EXPECT(number * 0.5F == 2.5F && number < 5.5F);
}

void pointers_and_spans(int &failed_line, int one) {
  int values[] = {one, 2, 3, 4};
  auto p = address_space_cast<access::address_space::private_space, access::decorated::yes>(values);
  EXPECT(*++p == 2 && p[1U] == 3 && *(p + id<1>(2)) == 4 && p - (p - 1) == 1 && p > p - 1);
  const raw_generic_ptr<const int> generic = p;
  const raw_private_ptr<void> untyped = p;
  EXPECT(raw_private_ptr<const int>(generic) == p && *raw_private_ptr<int>(untyped) == 2);
  private_ptr<int> legacy = values;
  const int *plain = legacy;
  legacy = nullptr;
  EXPECT(plain == values && legacy == nullptr && !legacy && nullptr < p);
  static_assert(!std::is_convertible_v<int *, raw_global_ptr<int>>);
  static_assert(!std::is_convertible_v<raw_local_ptr<int>, raw_global_ptr<int>>);
  static_assert(!std::is_constructible_v<raw_global_ptr<int>, raw_global_ptr<const int>>);

  const sycl::span all(values);
  const sycl::span<const int> tail = all.subspan<1>();
  static_assert(decltype(all)::extent == 4 && decltype(all.subspan<1>())::extent == 3);
  EXPECT(tail.size() == 3 && tail.front() == 2 && *tail.rbegin() == 4 && tail.last(2)[0] == 3);
  EXPECT(sycl::as_bytes(all.first<2>()).size() == 8 && sycl::span(values, 0).empty());
}

void check_range_kernel_parameters() {
  auto hits = test::shared_array<int>(64);
  int *hit = hits.get();
  queue().parallel_for(30, [=](int i) { hit[i] += 1; });
  queue().parallel_for(range(30), [=](auto i) { hit[i] += 2; });
  queue().parallel_for(range(5, 6), [=](id<2> i) { hit[i[0] * 6 + i[1]] += 4; });
  queue().parallel_for(range(2, 3, 5), [=](item<3, false> i) { hit[i.get_linear_id()] += 8; });
  queue().submit([&](handler &group) {
    group.parallel_for(range(5, 6), id(7, 9), [=](item<2> i) {
      if (i.get_offset() == id(7, 9) && (i[0] - 7) * 6 + i[1] - 9 == i.get_linear_id())
        hit[i.get_linear_id()] += 16;
    });
  });
  queue().parallel_for(30, [=](auto &i) { hit[i] += 32; });
  queue().parallel_for(nd_range<1>(30, 5), [=](auto &i) { hit[i.get_global_id()] += 64; });
  queue().wait();
  for (int i = 0; i < 64; ++i) CHECK_EQ(hits[i], i < 30 ? 127 : 0);
}

void check_nd_item(range<3> groups, range<3> local) {
  const nd_range<3> shape(groups * local, local, id(1, 20, 300));
  const range<3> global = shape.get_global_range();
  auto lines = test::shared_array<int>(global.size());
  std::fill_n(lines.get(), global.size(), -1);
  queue()
      .parallel_for(
          shape,
          [=, line = lines.get()](nd_item<3> item) {
            int failed_line = 0;
            const group<3> g = item.get_group();
            const id<3> in = item.get_local_id();
            const id<3> of = g.get_group_id();
            EXPECT(item.get_nd_range() == shape && g.get_group_range() == groups);
            EXPECT(item.get_global_id() == of * local + in + shape.get_offset());
            EXPECT(g.get_local_linear_id() == (in[0] * local[1] + in[1]) * local[2] + in[2]);
            EXPECT(g.get_group_linear_id() == (of[0] * groups[1] + of[1]) * groups[2] + of[2]);
            for (int d = 0; d < 3; ++d)
              EXPECT(item.get_local_range(d) == local[d] && item.get_group(d) == of[d]);

            const sub_group s = ext::oneapi::this_work_item::get_sub_group();
            const std::size_t full = s.get_max_local_range()[0];
            const std::size_t before = s.get_group_id() * full;
            EXPECT(before + s.get_local_id() == item.get_local_linear_id());
            EXPECT(s.get_local_range()[0] == std::min(full, local.size() - before));
            EXPECT(s.get_group_linear_range() == (local.size() + full - 1) / full);
            line[item.get_global_linear_id()] = failed_line;
          })
      .wait();
  for (std::size_t i = 0; i < global.size(); ++i) CHECK_EQ(lines[i], 0);
}

/// Each group gathers a column, adds to it, and scatters it back reversed.
void check_local_memory() {
  constexpr int rows = 45;
  constexpr int columns = 3;
  auto matrix = test::shared_array<int>(rows * columns);
  std::iota(matrix.get(), matrix.get() + rows * columns, 0);
  queue().submit([&](handler &commands) {
    const local_accessor<int> column(rows, commands);
    commands.parallel_for(nd_range<1>(columns * 8, 8), [=, m = matrix.get()](nd_item<1> item) {
      const group<1> g = item.get_group();
      auto &reversed = *ext::oneapi::group_local_memory_for_overwrite<int[rows]>(g);
      const auto &extra = *ext::oneapi::group_local_memory<int[2]>(g, 1000);
      const global_ptr<int> top = m + g[0];
      g.async_work_group_copy(local_ptr<int>(column), top, rows, columns).wait();
      for (std::size_t i = g.get_local_id(); i < rows; i += 8)
        reversed[rows - 1 - i] = column[i] + extra[0] + extra[1];
      group_barrier(g);
      item.wait_for(item.async_work_group_copy(top, local_ptr<int>(reversed), rows, columns));
    });
  });
  queue().wait();
  for (int i = 0; i < rows * columns; ++i)
    CHECK_EQ(matrix[i], (rows - 1 - i / columns) * columns + i % columns + 1000);
}

void check_older_spellings() {
  std::array<int, 8> values = {0, 1, 2, 3, 4, 5, 6, 7};
  {
    buffer storage(values);
    queue().submit([&](handler &commands) {
      const accessor global(storage, commands);
      const local_accessor<int> local(8, commands);
      commands.parallel_for(nd_range<1>(2, 2), [=](nd_item<1> item) {
        const std::size_t own = item.get_local_id(0);
        int4 four;
        four.load(own, global);
        four.store(own, local);
        item.get_sub_group().barrier(access::fence_space::local_space);
        four.load(1 - own, local);
        four.store(own, global);
      });
    });
  }
  CHECK(values == std::array{4, 5, 6, 7, 0, 1, 2, 3});
}

} // namespace

int main() {
  RUN_ON_HOST_AND_DEVICE(index_arithmetic);
  RUN_ON_HOST_AND_DEVICE(pointers_and_spans);
  check_range_kernel_parameters();
  check_nd_item({1, 1, 1}, {1, 1, 1});
  check_nd_item({2, 3, 4}, {3, 5, 7});
  check_nd_item({3, 1, 2}, {2, 2, 32});
  check_local_memory();
  check_older_spellings();
}
