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

} // namespace

int main() {
  atomic_extrema_of_every_sign_and_nan<float>();
  test::require(sycl::aspect::fp64);
  atomic_extrema_of_every_sign_and_nan<double>();
  wide_integers_round_once();
}
