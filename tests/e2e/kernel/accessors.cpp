// The forms of accessors and pointers, and what address_space_cast lets through.
// BUILD: -O1
#include "expect.hpp"

namespace {

using sycl::access_mode;
using sycl::addrspace;
using sycl::target;
using sycl::access::decorated;

template <class T, int Dimensions, access_mode Mode, target Target = target::device>
using pointer_of = decltype(sycl::accessor<T, Dimensions, Mode, Target>().get_pointer());

static_assert(std::is_same_v<pointer_of<int, 1, access_mode::read>, sycl::global_ptr<const int>>);
static_assert(std::is_same_v<pointer_of<int, 2, access_mode::read, target::constant_buffer>,
                             sycl::constant_ptr<int>>);
static_assert(
    std::is_same_v<pointer_of<int, 0, access_mode::read, target::host_task>, const int *>);
static_assert(std::is_assignable_v<sycl::accessor<const int> &, sycl::accessor<int>>);
static_assert(!std::is_convertible_v<sycl::accessor<const int>, sycl::accessor<int>>);
static_assert(!std::is_constructible_v<sycl::accessor<int>, sycl::buffer<const int> &>);
static_assert(!std::is_constructible_v<sycl::accessor<int>, sycl::buffer<float> &>);
static_assert(!std::is_constructible_v<sycl::buffer<int, 2>, std::vector<int> &>);
static_assert(!std::is_assignable_v<const sycl::accessor<int, 0, access_mode::atomic> &, int>);
static_assert(std::is_trivially_copyable_v<sycl::raw_global_ptr<int>> &&
              sizeof(sycl::raw_global_ptr<int>) == sizeof(int *));

void a_window_is_a_random_access_range() {
  std::vector<int> values(4 * 5 * 6);
  std::iota(values.begin(), values.end(), 0);
  sycl::buffer cells(values.data(), sycl::range(4, 5, 6));
  const sycl::host_accessor window(cells, sycl::range(2, 2, 3), sycl::id(1, 2, 3));
  CHECK(std::vector<int>(window.cbegin(), window.cend()) ==
        std::vector<int>{45, 46, 47, 51, 52, 53, 75, 76, 77, 81, 82, 83});
  CHECK(window.end() - window.cbegin() == 12 && *(3 + window.begin()) == 51);
  CHECK(window.get_pointer()[7] == 7 && window[1][0][2] == 77 && window.crbegin()[1] == 82);
  std::sort(window.begin(), window.end(), std::greater());
  CHECK(window[{0, 0, 0}] == 83 && window.get_pointer()[48] == 48);
}

void copies_are_equal_and_swap_with_their_leases() {
  int first = 1, second = 2;
  sycl::buffer a(&first, sycl::range(1)), b(&second, sycl::range(1));
  sycl::host_accessor<int, 0> from_b(b);
  {
    sycl::host_accessor<int, 0> from_a(a);
    const auto copy = from_a;
    const std::hash<sycl::host_accessor<int, 0>> hash;
    CHECK(copy == from_a && copy != from_b && hash(copy) == hash(from_a));
    from_a.swap(from_b);
    CHECK(copy == from_b && from_a == 2);
  }
  from_b = 5;
  CHECK_EQ(sycl::host_accessor(b)[0], 2);
  CHECK_EQ(static_cast<int>(from_b), 5);
}

void deprecated_forms_work(sycl::queue &queue) {
  constexpr int items = 64;
  int total = 0, step = 3;
  sycl::buffer sum(&total, sycl::range(1)), constant(&step, sycl::range(1));
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor<int, 0, access_mode::atomic> all(sum, group);
    const auto by = constant.get_access<access_mode::read, target::constant_buffer>(group);
    const sycl::accessor<int, 2, access_mode::atomic, target::local> part({2, 2}, group);
    group.parallel_for(sycl::nd_range<1>(items, 16), [=](sycl::nd_item<1> item) {
      if (item.get_local_id(0) == 0) part[1][1].store(0);
      item.barrier();
      part[{1, 1}].fetch_add(*by.get_pointer());
      item.barrier();
      if (item.get_local_id(0) == 0) sycl::atomic<int>(all).fetch_add(part[1][1].load());
    });
  });
  CHECK_EQ(sum.get_access<access_mode::read>()[0], 3 * items);
}

/// One bit for each space that the pointer can be cast to.
unsigned spaces_of(const int *pointer) {
  using sycl::address_space_cast;
  return (address_space_cast<addrspace::global_space, decorated::no>(pointer) != nullptr ? 1 : 0) |
         (address_space_cast<addrspace::local_space, decorated::yes>(pointer) != nullptr ? 2 : 0) |
         (address_space_cast<addrspace::private_space, decorated::no>(pointer) != nullptr ? 4 : 0) |
         (address_space_cast<addrspace::generic_space, decorated::no>(pointer) != nullptr ? 8 : 0);
}

void casts_check_the_space(sycl::queue &queue) {
  constexpr unsigned global = 9, local = 10, own = 12, items = 48;
  const auto lines = test::shared_array<int>(items);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> shared(16, group);
        const std::array<int, 2> captured{1, 2};
        group.parallel_for(sycl::nd_range<1>(items, 16), [=, all = lines.get()](auto item) {
          const std::size_t i = item.get_global_id(0);
          int &failed_line = all[i];
          int variable[4] = {};
          EXPECT(spaces_of(all + i) == global && spaces_of(&shared[i % 16]) == local);
          EXPECT(spaces_of(variable + i % 4) == own && spaces_of(&captured[i % 2]) == own);

          const int *chosen = all;
          for (std::size_t turn = 0; turn < i % 3; ++turn)
            chosen = turn == 0 ? &shared[0] : variable;
          EXPECT(spaces_of(chosen) == (i % 3 == 0 ? global : i % 3 == 1 ? local : own));

          const int *const table[] = {all, variable + 4, all + 1, variable};
          EXPECT(spaces_of(table[i % 4]) == (i % 2 == 0 ? global : own));
        });
      })
      .wait();
  queue
      .submit([&](sycl::handler &group) {
        group.parallel_for_work_group(
            sycl::range(3), sycl::range(16), [all = lines.get()](sycl::group<1> team) {
              int of_group = 0;
              team.parallel_for_work_item([&](sycl::h_item<1> item) {
                int &failed_line = all[item.get_global_id(0)];
                int of_item = 0;
                EXPECT(spaces_of(&of_group) == local && spaces_of(&of_item) == own);
              });
            });
      })
      .wait();
  for (unsigned i = 0; i < items; ++i) CHECK_EQ(lines[i], 0);
  CHECK_EQ(spaces_of(lines.get()), 15);
}

void pointers_do_arithmetic(int &failed_line, int one) {
  int values[] = {10, 20, 30, 40};
  auto p = sycl::address_space_cast<addrspace::private_space, decorated::no>(values);
  const auto first = p;
  EXPECT(*(p + one) == 20 && *(2 + p) == 30 && p[sycl::id(3)] == 40);
  EXPECT(*p++ == 10 && *++p == 30 && *(p - one) == 20 && p - first == 2 && first < p);
  EXPECT(*(p -= 2) == 10 && p == first && nullptr < p && !(p <= nullptr));
  const sycl::raw_generic_ptr<const void> erased = p;
  EXPECT(*sycl::raw_generic_ptr<const int>(erased) == 10);
}

} // namespace

int main() {
  sycl::queue &queue = test::queue();
  a_window_is_a_random_access_range();
  copies_are_equal_and_swap_with_their_leases();
  deprecated_forms_work(queue);
  casts_check_the_space(queue);
  RUN_ON_HOST_AND_DEVICE(pointers_do_arithmetic);
}
