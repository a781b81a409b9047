// Group functions and algorithms against sequential references, over work-groups and sub-groups of
// every awkward size. Each runs in a loop, which shows whether it reuses its memory too early.
#include "check.hpp"
#include "shared_array.hpp"

namespace {

using test::queue;
constexpr int rounds = 3;

/// x -> scale * x + shift. Composing these does not commute, so it shows the order of operands.
struct affine {
  affine(std::uint16_t scale, std::uint64_t shift) : scale(scale), shift(shift) {}
  std::uint16_t scale;
  std::uint64_t shift;
  bool operator==(const affine &other) const {
    return scale == other.scale && shift == other.shift;
  }
};
struct compose {
  affine operator()(const affine &f, const affine &g) const {
    return {static_cast<std::uint16_t>(1U * f.scale * g.scale),
            (f.shift * g.scale + g.shift) % 65536};
  }
};

/// Small whole numbers, so that floating-point sums are exact in any order.
template <class T> T input(std::size_t i) {
  const int n = static_cast<int>(i * 7919 % 23) - 11;
  if constexpr (std::is_same_v<T, affine>)
    return {static_cast<std::uint16_t>(2 * i + 1), i % 1000};
  else if constexpr (std::is_same_v<T, bool>)
    return i % 41 != 40;
  else if constexpr (std::is_same_v<T, sycl::float3>)
    return {n, 1, -n};
  else
    return static_cast<T>(n);
}

template <class T> bool same(const T &a, const T &b) {
  if constexpr (std::is_same_v<T, sycl::float3>)
    return sycl::all(a == b);
  else
    return a == b;
}

template <class Group, int D> auto group_of(sycl::nd_item<D> item) {
  if constexpr (std::is_same_v<Group, sycl::sub_group>)
    return item.get_sub_group();
  else
    return item.get_group();
}

/// Where a work-item stood: its group covers `size` inputs from `first`, and it held `own`.
struct place {
  std::size_t first, own, size;
};

std::vector<sycl::range<2>> group_shapes() {
  const std::size_t most = queue().get_device().get_info<sycl::info::device::max_work_group_size>();
  std::vector<sycl::range<2>> shapes = {{1, 1}, {1, 5}, {1, 32}, {3, 11}, {4, 16}, {7, 29}};
  // More sub-groups than a sub-group has work-items. GPUs do not allow it.
  shapes.emplace_back(1, most >= 2100 ? 2100 : 256);
  return shapes;
}

/// Runs `compute(group, index of input) -> Result` in each round of each work-item, then
/// `verify(result, place)` on the host.
template <class Group, class Compute, class Verify> void run(Compute compute, Verify verify) {
  using result = decltype(compute(std::declval<Group>(), std::size_t()));
  for (const sycl::range<2> local : group_shapes()) {
    const std::size_t items = 2 * local.size();
    auto results = test::shared_array<result>(items * rounds);
    auto places = test::shared_array<place>(items * rounds);
    queue()
        .parallel_for(sycl::nd_range<2>(local * sycl::range(2, 1), local),
                      [=, out = results.get(), where = places.get(),
                       count = std::size_t{rounds}](sycl::nd_item<2> item) {
                        const Group g = group_of<Group>(item);
                        for (std::size_t round = 0; round < count; ++round) {
                          const std::size_t i = round * items + item.get_global_linear_id();
                          where[i] = {i - g.get_local_linear_id(), i, g.get_local_linear_range()};
                          out[i] = compute(g, i);
                        }
                      })
        .wait();
    for (std::size_t i = 0; i < items * rounds; ++i) {
      CHECK(places[i].own == i && places[i].size != 0);
      verify(results[i], places[i]);
    }
  }
}

template <class T, class Op> T fold(T total, std::size_t first, std::size_t last, Op op) {
  for (std::size_t i = first; i < last; ++i) total = static_cast<T>(op(total, input<T>(i)));
  return total;
}

template <class Group, class T, class Op> void check_reduce_and_scans(Op op) {
  const T init = input<T>(3);
  run<Group>(
      [=](Group g, std::size_t i) {
        const T x = input<T>(i);
        return std::array<T, 4>{sycl::reduce_over_group(g, x, op),
                                sycl::inclusive_scan_over_group(g, x, op),
                                sycl::exclusive_scan_over_group(g, x, init, op),
                                sycl::group_broadcast(g, x, g.get_local_linear_range() / 2)};
      },
      [=](const std::array<T, 4> &got, place at) {
        const T head = input<T>(at.first);
        CHECK(same(got[0], fold(head, at.first + 1, at.first + at.size, op)));
        CHECK(same(got[1], fold(head, at.first + 1, at.own + 1, op)));
        CHECK(same(got[2], fold(init, at.first, at.own, op)));
        CHECK(same(got[3], input<T>(at.first + at.size / 2)));
      });
}

template <class Group> void check_other_overloads() {
  run<Group>(
      [](Group g, std::size_t i) {
        const auto x = input<signed char>(i);
        const auto is_rare = [](std::size_t n) { return n % 53 == 52; };
        return std::array<long, 8>{
            sycl::reduce_over_group(g, x, 1000L, sycl::plus<>()),
            sycl::inclusive_scan_over_group(g, x, sycl::plus<>(), 1000L),
            sycl::exclusive_scan_over_group(g, int{x}, sycl::minimum<>()),
            sycl::group_broadcast(g, x),
            sycl::group_broadcast(g, x, typename Group::id_type(g.get_local_range() - 1)),
            sycl::any_of_group(g, i, is_rare),
            sycl::all_of_group(g, !is_rare(i)),
            sycl::none_of_group(g, i, is_rare)};
      },
      [](const std::array<long, 8> &got, place at) {
        const std::size_t last = at.first + at.size;
        CHECK_EQ(got[0], fold(1000L, at.first, last, std::plus<>()));
        CHECK_EQ(got[1], fold(1000L, at.first, at.own + 1, std::plus<>()));
        CHECK_EQ(got[2], fold(INT_MAX, at.first, at.own, sycl::minimum<>()));
        CHECK_EQ(got[3], input<int>(at.first));
        CHECK_EQ(got[4], input<int>(last - 1));
        const bool has_rare = at.first / 53 != last / 53;
        CHECK(got[5] == has_rare && got[6] == !has_rare && got[7] == !has_rare);
      });
}

template <class T> void check_shuffles() {
  run<sycl::sub_group>(
      [](sycl::sub_group g, std::size_t i) {
        const T x = input<T>(i);
        const std::size_t mirror = g.get_local_linear_range() - 1 - g.get_local_linear_id();
        return std::array<T, 4>{sycl::shift_group_left(g, x, 3), sycl::shift_group_right(g, x),
                                sycl::permute_group_by_xor(g, x, 5),
                                sycl::select_from_group(g, x, mirror)};
      },
      [](const std::array<T, 4> &got, place at) {
        const std::size_t lane = at.own - at.first;
        if (lane + 3 < at.size) CHECK(same(got[0], input<T>(at.own + 3)));
        CHECK(same(got[1], input<T>(lane == 0 ? at.own : at.own - 1)));
        if ((lane ^ 5) < at.size) CHECK(same(got[2], input<T>(at.first + (lane ^ 5))));
        CHECK(same(got[3], input<T>(at.first + at.size - 1 - lane)));
      });
}

template <class Group> void check_joint(std::size_t local, std::size_t count) {
  auto numbers = test::shared_array<int>(count + 1);
  auto maps = test::shared_array<affine>(count + 1);
  auto sums = test::shared_array<long>(count + 1);
  auto answers = test::shared_array<long>(6);
  for (std::size_t i = 0; i < count; ++i) {
    numbers[i] = input<int>(i);
    maps[i] = input<affine>(i);
  }
  queue()
      .parallel_for(
          sycl::nd_range<2>({1, local}, {1, local}),
          [=, first = numbers.get(), map = maps.get(), sum = sums.get(),
           out = answers.get()](sycl::nd_item<2> item) {
            const Group g = group_of<Group>(item);
            if (g.get_group_linear_id() != 0) return;
            const int *begin = first;
            const int *end = first + count;
            const long long got[] = {
                sycl::joint_reduce(g, begin, end, sycl::maximum<>()),
                sycl::joint_reduce(g, begin, end, 7L, [](long a, long b) { return a + b; }),
                sycl::joint_any_of(g, begin, end, [](int x) { return x == 11; }),
                sycl::joint_all_of(g, begin, end, [](int x) { return x < 11; }),
                sycl::joint_none_of(g, begin, end, [](int x) { return x > 11; }),
                sycl::joint_exclusive_scan(g, begin, end, sum, 5L, sycl::plus<>()) - sum};
            sycl::joint_inclusive_scan(g, map, map + count, map, compose());
            sycl::joint_inclusive_scan(g, first, first + count, first, sycl::plus<>());
            if (g.get_local_linear_id() + 1 == g.get_local_linear_range())
              for (int i = 0; i < 6; ++i) out[i] = got[i];
          })
      .wait();
  const int top = fold(INT_MIN, 0, count, sycl::maximum<>());
  CHECK_EQ(answers[0], top);
  CHECK_EQ(answers[1], fold(7L, 0, count, std::plus<>()));
  CHECK(answers[2] == (top == 11) && answers[3] == (top < 11) && answers[4] == 1);
  CHECK_EQ(answers[5], count);
  for (std::size_t i = 0; i < count; ++i) {
    CHECK_EQ(sums[i], fold(5L, 0, i, std::plus<>()));
    CHECK_EQ(numbers[i], fold(0, 0, i + 1, std::plus<>()));
    CHECK(maps[i] == fold(input<affine>(0), 1, i + 1, compose()));
  }
  CHECK(sums[count] == 0 && numbers[count] == 0 && maps[count].scale == 0);
}

template <class Group> void check_group() {
  check_reduce_and_scans<Group, int>(sycl::plus<>());
  check_reduce_and_scans<Group, float>(sycl::plus<float>());
  check_reduce_and_scans<Group, double>(sycl::maximum<>());
  check_reduce_and_scans<Group, std::uint64_t>(sycl::minimum<>());
  check_reduce_and_scans<Group, std::int8_t>(sycl::minimum<>());
  check_reduce_and_scans<Group, std::uint16_t>(sycl::bit_xor<>());
  check_reduce_and_scans<Group, bool>(sycl::logical_and<>());
  check_reduce_and_scans<Group, sycl::half>(sycl::maximum<>());
  check_reduce_and_scans<Group, sycl::float3>(sycl::plus<>());
  check_reduce_and_scans<Group, affine>(compose());
  check_other_overloads<Group>();
  for (const std::size_t local : {1, 7, 64, 75})
    for (const std::size_t count : {0, 1, 6, 64, 301}) check_joint<Group>(local, count);
}

} // namespace

int main() {
  test::require(sycl::aspect::fp64);
  test::require(sycl::aspect::fp16);
  check_group<sycl::group<2>>();
  check_group<sycl::sub_group>();
  check_shuffles<char>();
  check_shuffles<double>();
  check_shuffles<sycl::float3>();
  check_shuffles<affine>();
}
