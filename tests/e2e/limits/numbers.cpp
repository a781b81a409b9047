// Arithmetic that a GPU has no single instruction for.
#include "check.hpp"
#include "shared_array.hpp"

using test::queue;

namespace {

template <class T> void atomic_extrema_of_every_sign_and_nan() {
  using limits = std::numeric_limits<T>;
  const std::array<T, 9> values{-limits::infinity(),
                                -2.5,
                                -limits::denorm_min(),
                                0,
                                1,
                                1e30f,
                                limits::infinity(),
                                limits::quiet_NaN(),
                                -limits::quiet_NaN()};
  constexpr std::size_t n = values.size();
  const auto cells = test::shared_array<T>(n * n * 4);
  T *device_cells = sycl::malloc_device<T>(n * n * 4, queue());
  queue().parallel_for(sycl::range<2>(n, n), [=](sycl::item<2> at) {
    using ref = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    T *mine = device_cells + 4 * at.get_linear_id();
    mine[0] = mine[1] = values[at[0]];
    mine[2] = ref(mine[0]).fetch_min(values[at[1]]);
    mine[3] = ref(mine[1]).fetch_max(values[at[1]]);
  });
  queue().copy(device_cells, cells.get(), n * n * 4).wait();
  const auto same = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (std::size_t i = 0; i < n * n; ++i) {
    const T stored = values[i / n], operand = values[i % n];
    CHECK(same(cells[4 * i], std::fmin(stored, operand)));
    CHECK(same(cells[4 * i + 1], std::fmax(stored, operand)));
    CHECK(same(cells[4 * i + 2], stored) && same(cells[4 * i + 3], stored));
  }
  sycl::free(device_cells, queue());
}

void wide_integers_round_once() {
  struct conversion {
    __int128 integer, back, quotient;
    double as_double;
    float as_float;

    void convert() {
      as_double = static_cast<double>(integer);
      as_float = static_cast<float>(integer);
      back = static_cast<__int128>(as_double);
      quotient = integer / (integer % 1000 + 1001);
    }
  };
  std::vector<conversion> want;
  for (int bit = 54; bit < 127; bit += 3)
    for (const int halfway : {24, 53})
      for (const int nudge : {-1, 0, 1})
        for (const int sign : {-1, 1})
          want.push_back({sign * ((__int128{1} << bit) + (__int128{1} << (bit - halfway)) + nudge),
                          0, 0, 0, 0});
  const auto got = test::shared_array<conversion>(want.size());
  std::copy(want.begin(), want.end(), got.get());
  queue()
      .parallel_for(want.size(), [each = got.get()](sycl::id<1> i) { each[i].convert(); })
      .wait();
  for (std::size_t i = 0; i < want.size(); ++i) {
    want[i].convert();
    CHECK_EQ(got[i].as_double, want[i].as_double);
    CHECK_EQ(got[i].as_float, want[i].as_float);
    CHECK(got[i].back == want[i].back && got[i].quotient == want[i].quotient);
  }
}

/// Next to each point halfway between two halves, a `float` cannot tell which way to round.
void doubles_round_once_to_half() {
  constexpr unsigned finite_halves = 0x7c00, count = 3 * finite_halves;
  const auto value_of = [](unsigned bits) {
    return bits == finite_halves
               ? 65536.0
               : double{sycl::bit_cast<sycl::half>(static_cast<std::uint16_t>(bits))};
  };
  const auto given = test::shared_array<double>(count);
  const auto got = test::shared_array<sycl::half>(2 * count);
  for (unsigned below = 0; below < finite_halves; ++below) {
    const double halfway = (value_of(below) + value_of(below + 1)) / 2;
    given[3 * below] = std::nextafter(halfway, 0.0);
    given[3 * below + 1] = halfway;
    given[3 * below + 2] = std::nextafter(halfway, 1e9);
  }
  queue().parallel_for(count, [from = given.get(), to = got.get()](std::size_t i) {
    to[i] = sycl::half(from[i]);
    to[count + i] = sycl::half(-from[i]);
  });
  queue().wait();
  for (unsigned i = 0; i < count; ++i) {
    const unsigned below = i / 3, want = below + (i % 3 == 1 ? below % 2 : i % 3 / 2);
    CHECK_EQ(sycl::bit_cast<std::uint16_t>(got[i]), want);
    CHECK_EQ(sycl::bit_cast<std::uint16_t>(got[count + i]), want | 0x8000);
  }
}

} // namespace

int main() {
  atomic_extrema_of_every_sign_and_nan<float>();
  test::require(sycl::aspect::fp64);
  atomic_extrema_of_every_sign_and_nan<double>();
  wide_integers_round_once();
  test::require(sycl::aspect::fp16);
  doubles_round_once_to_half();
}
