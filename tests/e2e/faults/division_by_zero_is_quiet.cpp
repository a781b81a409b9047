// A kernel may divide by zero, or the lowest number by -1, as long as it can use any result.
//
// BUILD: -O2
// BUILD: -O0 -g
#include "check.hpp"
#include "shared_array.hpp"

namespace {

template <class T> void check_type() {
  constexpr int items = 40;
  const auto numbers = test::shared_array<T>(items), divisors = test::shared_array<T>(items);
  const auto results = test::shared_array<T>(2 * items);
  for (int id = 0; id < items; ++id) {
    numbers[id] = id % 4 == 1 ? std::numeric_limits<T>::min() : 100 + id;
    divisors[id] = static_cast<T>(id % 4 == 0 ? 0 : id % 4 == 3 ? 7 : -1);
  }
  test::queue()
      .parallel_for(items,
                    [x = numbers.get(), y = divisors.get(), out = results.get()](std::size_t id) {
                      out[id] = x[id] / y[id];
                      // These are the same for every work-item.
                      out[items + id] = x[0] % y[0] ^ x[1] / y[1];
                    })
      .wait();
  for (int id = 0; id < items; ++id)
    if (id % 4 >= 2) CHECK_EQ(results[id], numbers[id] / divisors[id]);
}

} // namespace

int main() {
  check_type<std::int32_t>();
  check_type<std::int64_t>();
  check_type<std::uint64_t>();
}
