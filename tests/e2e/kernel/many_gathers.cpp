// A kernel with more scattered accesses than are unrolled gives the results of a plain loop, with
// active and idle work-items, and with several that store to one place.
// BUILD: -O2 -fsheaf-vectorize=always -fsheaf-lanes=32
// BACKENDS: native_cpu
// FAULTY: item-race:*many_gathers.cpp
#include "check.hpp"
#include "shared_array.hpp"

namespace {

constexpr int items = 75, steps = 24, places = 256;

template <class T> void step(const T *table, T *sums, T *flags, int item, int number) {
  const int place = (item * item + number * 37) % places;
  if (place % 5 == 0) return;
  sums[(item * 7 % items) * steps + number] = table[place] + T(number);
  flags[place] = 1;
}

template <class T, int... Numbers> void check(std::integer_sequence<int, Numbers...>) {
  const auto table = test::shared_array<T>(places), flags = test::shared_array<T>(places);
  const auto sums = test::shared_array<T>(items * steps);
  std::iota(table.get(), table.get() + places, 3);
  test::queue()
      .parallel_for(items, [from = table.get(), to = sums.get(), marks = flags.get()](
                               int item) { (step(from, to, marks, item, Numbers), ...); })
      .wait();

  std::vector<T> wanted_sums(items * steps), wanted_flags(places);
  for (int item = 0; item < items; ++item)
    (step(table.get(), wanted_sums.data(), wanted_flags.data(), item, Numbers), ...);
  CHECK(std::equal(wanted_sums.begin(), wanted_sums.end(), sums.get()));
  CHECK(std::equal(wanted_flags.begin(), wanted_flags.end(), flags.get()));
}

} // namespace

int main() {
  check<std::uint8_t>(std::make_integer_sequence<int, steps>());
  check<std::int64_t>(std::make_integer_sequence<int, steps>());
}
