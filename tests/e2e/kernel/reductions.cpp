// Every form of sycl::reduction, over ranges and nd_ranges of awkward shapes.
#include "check.hpp"
#include "shared_array.hpp"

#include <complex>

/// Device-copyable only because it is declared so.
struct tally {
  ~tally() { assert(count >= 0); }
  int count;
};
template <> struct sycl::is_device_copyable<tally> : std::true_type {};

namespace {

using test::queue;
const sycl::property::reduction::initialize_to_identity from_identity;

int term(std::size_t i) { return static_cast<int>(i * 37 % 101) - 60; }

/// Also shows that every index is visited once, and sees the user's range.
template <int D> void check_range(sycl::range<D> extent) {
  auto sum = test::shared_array<long>(1);
  auto top = test::shared_array<short>(1);
  auto visits = test::shared_array<int>(extent.size() + 1);
  sum[0] = 1000;
  top[0] = 999;
  queue()
      .parallel_for(extent, sycl::reduction(sum.get(), sycl::plus<>()),
                    sycl::reduction(top.get(), sycl::maximum<short>(), from_identity),
                    [=, seen = visits.get()](sycl::item<D> item, auto &total, auto &highest) {
                      const std::size_t i = item.get_linear_id();
                      seen[i] += item.get_range() == extent ? 1 : 2;
                      total += term(i);
                      highest.combine(static_cast<short>(term(i)));
                    })
      .wait();
  long want_sum = 1000;
  int want_top = SHRT_MIN;
  for (std::size_t i = 0; i < extent.size(); ++i) {
    CHECK_EQ(visits[i], 1);
    want_sum += term(i);
    want_top = std::max(want_top, term(i));
  }
  CHECK_EQ(visits[extent.size()], 0);
  CHECK_EQ(sum[0], want_sum);
  CHECK_EQ(top[0], want_top);
}

/// No default constructor, no identity, and padding.
struct best {
  best(int value, std::size_t where) : value(value), where(where) {}
  int value;
  std::size_t where;
};

void check_user_type_without_identity(std::size_t count) {
  const auto better = [](const best &a, const best &b) {
    return b.value < a.value || (b.value == a.value && b.where < a.where) ? b : a;
  };
  auto found = test::shared_array<best>(1);
  best want = found[0] = best(-3, 77777);
  queue()
      .parallel_for(sycl::range(count), sycl::reduction(found.get(), better),
                    [](std::size_t i, auto &lowest) {
                      if (i % 3 == 1) lowest.combine({term(i), i});
                    })
      .wait();
  for (std::size_t i = 1; i < count; i += 3) want = better(want, {term(i), i});
  CHECK_EQ(found[0].value, want.value);
  CHECK_EQ(found[0].where, want.where);
  CHECK_THROWS(sycl::errc::invalid, "needs an identity",
               sycl::reduction(found.get(), better, from_identity));
}

/// Pairs and tuples are device-copyable, but not trivially copyable.
void check_pairs_and_tuples() {
  using pair = std::pair<float, int>;
  using tuple = std::tuple<int, long, char>;
  auto lowest = test::shared_array<pair>(1);
  auto highest = test::shared_array<tuple>(1);
  pair want_lowest = lowest[0] = {0, -1};
  tuple want_highest = highest[0] = {0, -1, 'a'};
  const auto larger = [](const auto &a, const auto &b) { return std::max(a, b); };
  queue()
      .parallel_for(sycl::nd_range<1>(1000, 50),
                    sycl::reduction(lowest.get(), pair(FLT_MAX, 0), sycl::minimum<pair>()),
                    sycl::reduction(highest.get(), larger),
                    [](auto &item, auto &low, auto &high) {
                      const int i = item.get_global_linear_id();
                      low.combine({term(i), i});
                      high.combine({term(i), i, 'b'});
                    })
      .wait();
  for (int i = 0; i < 1000; ++i) {
    want_lowest = std::min(want_lowest, pair(term(i), i));
    want_highest = std::max(want_highest, tuple(term(i), i, 'b'));
  }
  CHECK(lowest[0] == want_lowest);
  CHECK(highest[0] == want_highest);
}

void check_type_with_destructor() {
  auto total = test::shared_array<tally>(1);
  const auto add = [](const tally &a, const tally &b) { return tally{a.count + b.count}; };
  queue()
      .parallel_for(100, sycl::reduction(total.get(), tally{0}, add),
                    [](int i, auto &sum) { sum.combine({i}); })
      .wait();
  CHECK_EQ(total[0].count, 4950);
}

void check_nd_range(sycl::range<3> groups, sycl::range<3> local) {
  const sycl::nd_range<3> shape(groups * local, local);
  auto bins = test::shared_array<unsigned>(7);
  auto bits = test::shared_array<unsigned>(1);
  bins[2] = 5;
  bits[0] = 123;
  const auto exclusive_or = [](unsigned a, unsigned b) { return a ^ b; };
  queue()
      .parallel_for(shape, sycl::reduction(sycl::span<unsigned, 7>(bins.get(), 7), sycl::plus<>()),
                    sycl::reduction(bits.get(), 0, exclusive_or, from_identity),
                    [](sycl::nd_item<3> item, auto &histogram, auto &parity) {
                      const auto i = static_cast<unsigned>(item.get_global_linear_id());
                      ++histogram[i * i % 7];
                      sycl::group_barrier(item.get_group());
                      histogram[6] += 2;
                      if (i % 5 == 0) return;
                      parity.combine(i * 2654435761U + parity.identity());
                    })
      .wait();
  unsigned want_bins[7] = {0, 0, 5};
  unsigned want_bits = 0;
  for (unsigned i = 0; i < shape.get_global_range().size(); ++i) {
    ++want_bins[i * i % 7];
    want_bins[6] += 2;
    if (i % 5 != 0) want_bits ^= i * 2654435761U;
  }
  for (int bin = 0; bin < 7; ++bin) CHECK_EQ(bins[bin], want_bins[bin]);
  CHECK_EQ(bits[0], want_bits);
}

void check_buffers() {
  float product = 3;
  bool all_small = true;
  sycl::float4 sum(1);
  std::complex<float> turns(9, 9);
  {
    sycl::buffer product_buffer(&product, sycl::range(1));
    sycl::buffer small_buffer(&all_small, sycl::range(1, 1));
    sycl::buffer sum_buffer(&sum, sycl::range(1));
    sycl::buffer turns_buffer(&turns, sycl::range(1));
    queue().submit([&](sycl::handler &group) {
      group.parallel_for<class with_buffers>(
          sycl::range(1000), sycl::reduction(product_buffer, group, 1, sycl::multiplies<>()),
          sycl::reduction(small_buffer, group, sycl::logical_and<>()),
          sycl::reduction(sum_buffer, group, sycl::plus<>()),
          sycl::reduction(turns_buffer, group, sycl::plus<>(), {from_identity}),
          [](sycl::id<1> i, auto &scale, auto &small, auto &total, auto &complex_total) {
            scale *= i % 100 == 0 ? 2 : 1;
            small.combine(i != 641);
            total += sycl::float4(1, i[0], -2, 0);
            complex_total += std::complex<float>(1, -2);
          });
    });
  }
  CHECK_EQ(product, 3 * 1024);
  CHECK(!all_small);
  CHECK(sycl::all(sum == sycl::float4(1001, 499501, -1999, 1)));
  CHECK_EQ(turns, std::complex<float>(1000, -2000));

  sycl::buffer<int> two(2);
  CHECK_THROWS(
      sycl::errc::invalid, "exactly one element",
      queue().submit([&](sycl::handler &group) { sycl::reduction(two, group, sycl::plus<>()); }));
}

/// Rounding makes a float sum depend on its order, so equal bits show that the order is fixed.
void check_float_sum_repeats() {
  constexpr std::size_t count = 1000003;
  constexpr int runs = 20;
  auto sums = test::shared_array<float>(runs);
  const auto value = [](std::size_t i) { return 1.0F / static_cast<float>(1 + i % 977); };
  for (int run = 0; run < runs; ++run)
    queue().parallel_for(sycl::range(count), sycl::reduction(&sums[run], sycl::plus<float>()),
                         [=](sycl::id<1> i, auto &sum) { sum += value(i); });
  queue().wait();
  double want = 0;
  for (std::size_t i = 0; i < count; ++i) want += value(i);
  CHECK(std::abs(sums[0] - want) < want * 1e-4);
  for (int run = 1; run < runs; ++run) CHECK_EQ(sums[run], sums[0]);
}

} // namespace

int main() {
  for (const std::size_t count : {0, 1, 15, 16, 17, 1000, 300007}) {
    check_range(sycl::range(count));
    check_user_type_without_identity(count);
  }
  for (const sycl::range<2> extent : {sycl::range(0, 5), {5, 0}, {1, 1}, {4001, 3}, {613, 517}})
    check_range(extent);
  for (const sycl::range<3> extent :
       {sycl::range(3, 0, 2), {1, 1, 1}, {997, 1, 1}, {2, 301, 16}, {71, 67, 73}})
    check_range(extent);

  check_nd_range({0, 1, 1}, {1, 2, 4});
  check_nd_range({1, 1, 1}, {1, 1, 1});
  check_nd_range({3, 50, 7}, {1, 1, 3});
  check_nd_range({2, 1, 3}, {3, 5, 7});
  check_nd_range({1, 1, 9}, {1, 1, 256});
  check_pairs_and_tuples();
  check_type_with_destructor();
  check_buffers();
  check_float_sum_repeats();
}
