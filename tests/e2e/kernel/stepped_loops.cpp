// Loops whose step is a variable make the trips that their source asks for, at every count of
// trips, and where the counter starts below zero or comes near the end of its type.
#include "check.hpp"

#include <limits>

namespace {

constexpr unsigned table_size = 256, most_trips = 40;

template <class Counter, class Limit>
unsigned walk(const unsigned *table, Counter first, Counter step, Limit limit) {
  unsigned digest = 0;
  for (Counter i = first; static_cast<Limit>(i) < limit; i += step)
    digest = digest * 3 + table[i & (table_size - 1)];
  return digest;
}

template <class Counter, class Limit>
void check_walks(sycl::queue &queue, const unsigned *table, Counter first, Counter step) {
  unsigned *const digests = sycl::malloc_shared<unsigned>(2 * most_trips, queue);
  // Each limit lies on a value of the counter, or just behind one.
  const auto limit_of = [=](std::size_t item) {
    return static_cast<Limit>(first + static_cast<Counter>(item / 2) * step) +
           static_cast<Limit>(item % 2);
  };
  queue.parallel_for(2 * most_trips, [=](std::size_t item) {
    digests[item] = walk(table, first, step, limit_of(item));
  });
  queue.wait();
  for (std::size_t item = 0; item < 2 * most_trips; ++item)
    CHECK_EQ(digests[item], walk(table, first, step, limit_of(item)));
  sycl::free(digests, queue);
}

template <class Counter, class Limit> void check_type(sycl::queue &queue, const unsigned *table) {
  constexpr Counter most = std::numeric_limits<Counter>::max();
  check_walks<Counter, Limit>(queue, table, 5, 7);
  check_walks<Counter, Limit>(queue, table, most - 7 * most_trips, 7);
  check_walks<Counter, Limit>(queue, table, 0, most / most_trips);
}

} // namespace

int main() {
  sycl::queue queue;
  unsigned *const table = sycl::malloc_shared<unsigned>(table_size, queue);
  for (unsigned i = 0; i < table_size; ++i) table[i] = i * i + 1;
  check_type<int, int>(queue, table);
  check_walks<int, int>(queue, table, -100, 7);
  check_type<int, std::size_t>(queue, table);
  check_type<unsigned, unsigned>(queue, table);
  check_type<std::size_t, std::size_t>(queue, table);
  sycl::free(table, queue);
}
