// sycl_ext_oneapi_work_group_static. tests/driver has those that cross files.
// BUILD: -O2
// BUILD: -O0 -g -ftrivial-auto-var-init=pattern
#include "expect.hpp"

using sycl::ext::oneapi::experimental::work_group_static;
using test::queue;

struct alignas(64) point {
  int x, y;
};

constexpr int size = 48, groups = 5;

work_group_static<int> first, second;
static work_group_static<int[size]> row;
inline work_group_static<int[2][size]> grid;
work_group_static<int> several[3];
template <int> work_group_static<point> origin;
struct holder {
  static inline work_group_static<int> member;
};

namespace {

template <int> int *automatic() {
  work_group_static<int> own;
  return &own;
}
int *declared_static() {
  static work_group_static<int> own;
  return &own;
}
/// A second call must not wipe what the first stored.
int *braced() {
  work_group_static<int[size]> own[2]{};
  return own[1];
}

template <class Body> void run(Body body) {
  auto lines = test::shared_array<int>(std::size_t{groups} * size);
  std::fill_n(lines.get(), groups * size, -1);
  queue()
      .submit([&](sycl::handler &commands) {
        const sycl::local_accessor<int> beside(size, commands);
        commands.parallel_for(sycl::nd_range<1>(std::size_t{groups} * size, size),
                              [=, failed = lines.get()](sycl::nd_item<1> item) {
                                const int id = static_cast<int>(item.get_local_id(0));
                                int failed_line = 0;
                                beside[id] = -id;
                                body(failed_line, item.get_group(), id,
                                     1000 * static_cast<int>(item.get_group(0)));
                                EXPECT(beside[id] == -id);
                                failed[item.get_global_id(0)] = failed_line;
                              });
      })
      .wait();
  for (int i = 0; i < groups * size; ++i)
    if (lines[i] != 0) test::fail(__FILE__, lines[i], "false in work-item " + std::to_string(i));
}

void each_declaration_is_one_object() {
  run([](int &failed_line, sycl::group<1> group, int id, int base) {
    work_group_static<int> in_kernel;
    if (id == 7) {
      first = base + 1;
      second = base;
      second += 2;
      holder::member = base + 3;
      in_kernel = base + 4;
      *automatic<0>() = base + 5;
      *automatic<1>() = base + 6;
      *declared_static() = base + 7;
      origin<0> = point{base, 8};
      origin<1> = point{base, 9};
    }
    if (id < 3) several[id] = base + 10 + id;
    sycl::group_barrier(group);
    EXPECT(first == base + 1 && second == base + 2);
    EXPECT((id % 2 ? first : second) == base + 2 - id % 2);
    EXPECT(holder::member == base + 3 && in_kernel == base + 4);
    EXPECT(*automatic<0>() == base + 5 && *automatic<1>() == base + 6);
    EXPECT(*declared_static() == base + 7);
    EXPECT((&origin<0>)->y == 8 && (&origin<1>)->y == 9);
    EXPECT(reinterpret_cast<std::uintptr_t>(&origin<1>) % alignof(point) == 0);
    EXPECT(several[2] == base + 12 && several[id % 3] == base + 10 + id % 3);
  });
}

void arrays_are_local_memory() {
  run([](int &failed_line, sycl::group<1> group, int id, int base) {
    using sycl::access::address_space, sycl::access::decorated;
    row[id] = base + id;
    grid[0][id] = id;
    grid[1][id] = base - id;
    braced()[id] = base + 2 * id;
    if (group.leader()) first = 0;
    sycl::group_barrier(group);
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                     address_space::local_space>(*&first) += id;
    sycl::group_barrier(group);
    const int other = size - 1 - id;
    EXPECT(row[other] == base + other && grid[0][other] + grid[1][other] == base);
    EXPECT(braced()[other] == base + 2 * other);
    EXPECT(first == size * (size - 1) / 2);
    EXPECT(sycl::address_space_cast<address_space::local_space, decorated::no>(&first) != nullptr);
  });
}

void works_in_hierarchical_kernels() {
  auto sums = test::shared_array<int>(groups);
  queue()
      .submit([&](sycl::handler &commands) {
        commands.parallel_for_work_group(sycl::range<1>(groups), sycl::range<1>(size),
                                         [out = sums.get()](sycl::group<1> group) {
                                           first = static_cast<int>(group.get_group_id(0));
                                           group.parallel_for_work_item([&](sycl::h_item<1> item) {
                                             row[item.get_local_id(0)] = first + 1;
                                           });
                                           out[group.get_group_id(0)] = row[0] + row[size - 1];
                                         });
      })
      .wait();
  for (int group = 0; group < groups; ++group) CHECK_EQ(sums[group], 2 * (group + 1));
}

void counts_towards_the_limit() {
  const auto most = queue().get_device().get_info<sycl::info::device::local_mem_size>();
  CHECK_THROWS(sycl::errc::memory_allocation, "local memory",
               queue().submit([&](sycl::handler &commands) {
                 const sycl::local_accessor<char> rest(most - 64, commands);
                 commands.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
                   row[item.get_local_id(0)] = 1;
                   sycl::group_barrier(item.get_group());
                   rest[item.get_local_id(0)] = static_cast<char>(row[0]);
                 });
               }));
}

} // namespace

int main() {
  each_declaration_is_one_object();
  arrays_are_local_memory();
  works_in_hierarchical_kernels();
  counts_towards_the_limit();
}
