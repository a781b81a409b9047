// Kernels whose work-items do not lie side by side: narrow rows and groups, a row of memory for
// each work-item, and loops that retry an exchange. The CPU has a way to fill its lanes for each.
#include "check.hpp"

#include <vector>

namespace {

/// Zeroed, and freed at the end of its scope.
template <class T> class shared_array {
public:
  shared_array(sycl::queue &queue, std::size_t count)
      : m_queue(queue), m_first(sycl::malloc_shared<T>(count, queue)) {
    std::fill_n(m_first, count, T());
  }
  shared_array(const shared_array &) = delete;
  shared_array &operator=(const shared_array &) = delete;
  ~shared_array() { sycl::free(m_first, m_queue); }

  T *get() const { return m_first; }

private:
  sycl::queue &m_queue;
  T *m_first;
};

constexpr int code_of(std::size_t z, std::size_t y, std::size_t x) {
  return int(1 + x + 10 * y + 100'000 * z);
}

void narrow_ranges(sycl::queue &queue) {
  for (const sycl::range<3> size :
       {sycl::range(1, 1031, 1), sycl::range(1100, 1, 1), sycl::range(70, 5, 3)}) {
    const shared_array<int> codes(queue, size.size());
    int *const got = codes.get();
    queue
        .parallel_for(size,
                      [=](sycl::item<3> item) {
                        got[item.get_linear_id()] += code_of(item[0], item[1], item[2]);
                      })
        .wait();
    for (std::size_t i = 0; i < size.size(); ++i)
      CHECK_EQ(got[i], code_of(i / size[2] / size[1], i / size[2] % size[1], i % size[2]));
  }
}

void narrow_groups_without_barriers(sycl::queue &queue) {
  const sycl::range<2> size(14, 99);
  for (const sycl::range<2> group : {sycl::range(1, 1), sycl::range(1, 3), sycl::range(7, 3)}) {
    const shared_array<int> codes(queue, 2 * size.size());
    int *const got = codes.get();
    queue
        .parallel_for(sycl::nd_range(size, group),
                      [=](sycl::nd_item<2> item) {
                        int *const own = got + 2 * item.get_global_linear_id();
                        own[0] += code_of(item.get_local_linear_id(), item.get_local_id(0),
                                          item.get_local_id(1));
                        own[1] += code_of(item.get_group(0), item.get_group(1), 0);
                      })
        .wait();
    for (std::size_t i = 0; i < size.size(); ++i) {
      const std::size_t row = i / size[1], column = i % size[1];
      const std::size_t y = row % group[0], x = column % group[1];
      CHECK_EQ(got[2 * i], code_of(y * group[1] + x, y, x));
      CHECK_EQ(got[2 * i + 1], code_of(row / group[0], column / group[1], 0));
    }
  }
}

/// Each group reverses its work-items' ids.
void narrow_groups_with_barriers(sycl::queue &queue) {
  const sycl::range<2> size(280, 4);
  for (const sycl::range<2> group : {sycl::range(1, 1), sycl::range(1, 4), sycl::range(35, 2)}) {
    const shared_array<int> ids(queue, size.size());
    int *const got = ids.get();
    queue.submit([&](sycl::handler &handler) {
      const sycl::local_accessor<int> tile(group.size(), handler);
      handler.parallel_for(sycl::nd_range(size, group), [=](sycl::nd_item<2> item) {
        tile[item.get_local_linear_id()] = int(item.get_global_linear_id());
        sycl::group_barrier(item.get_group());
        got[item.get_global_linear_id()] = tile[tile.size() - 1 - item.get_local_linear_id()];
      });
    });
    queue.wait();
    const auto mirror = [&](std::size_t id, int axis) {
      return id / group[axis] * group[axis] + group[axis] - 1 - id % group[axis];
    };
    for (std::size_t i = 0; i < size.size(); ++i)
      CHECK_EQ(got[i], mirror(i / size[1], 0) * size[1] + mirror(i % size[1], 1));
  }
}

/// Every third row is left alone, and the lengths leave each remainder.
template <class T> void a_row_for_each_work_item(sycl::queue &queue) {
  constexpr int rows = 53;
  for (const int length : {1, 6, 19, 24}) {
    const shared_array<T> elements(queue, rows * length);
    T *const matrix = elements.get();
    for (int i = 0; i < rows * length; ++i) matrix[i] = T(i % 23);
    const auto update = [=](T *all, int row) {
      if (row % 3 == 1) return;
      T mixed = 0;
      for (int k = 0; k < length; ++k) mixed = mixed * 3 + all[row * length + k];
      for (int k = 0; k < length; ++k) all[row * length + k] += mixed * k;
    };
    std::vector<T> wanted(matrix, matrix + rows * length);
    for (int row = 0; row < rows; ++row) update(wanted.data(), row);
    queue.parallel_for(rows, [=](sycl::id<1> row) { update(matrix, int(row[0])); }).wait();
    for (int i = 0; i < rows * length; ++i) CHECK_EQ(matrix[i], wanted[i]);
  }
}

/// A row is no whole number of batches.
void transposition(sycl::queue &queue) {
  const sycl::range<2> size(12, 45);
  const shared_array<int> elements(queue, size.size());
  int *const got = elements.get();
  queue
      .parallel_for(sycl::nd_range<2>(size, {4, 9}),
                    [=](sycl::nd_item<2> item) {
                      const sycl::id<2> id = item.get_global_id();
                      got[id[1] * size[0] + id[0]] += code_of(id[0], id[1], 0) / (1 + int(id[1]));
                    })
      .wait();
  for (std::size_t i = 0; i < size.size(); ++i)
    CHECK_EQ(got[i], code_of(i % size[0], i / size[0], 0) / int(1 + i / size[0]));
}

using cell = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device>;

/// The first loop's result is used, and the second loop is in another. Each work-item must get a
/// ticket of its own.
void retried_exchanges(sycl::queue &queue) {
  constexpr unsigned items = 500, rounds = 3;
  const shared_array<unsigned> counters(queue, 4), tickets(queue, items);
  unsigned *const counts = counters.get(), *const taken = tickets.get();
  queue
      .parallel_for(items,
                    [=](sycl::id<1> id) {
                      unsigned mixed = id[0];
                      for (unsigned i = 0; i < counts[3] + 20; ++i) mixed = mixed * mixed + i;
                      const cell next(counts[0]);
                      unsigned ticket = next.load();
                      while (!next.compare_exchange_weak(ticket, ticket + 1)) {
                      }
                      taken[ticket] = mixed | 1;
                      for (unsigned round = 0; round < counts[3] + rounds; ++round) {
                        const cell sum(counts[1 + id[0] % 2]);
                        for (unsigned old = sum.load();
                             !sum.compare_exchange_strong(old, old + round);) {
                        }
                      }
                    })
      .wait();
  CHECK_EQ(counts[0], items);
  CHECK_EQ(std::count(taken, taken + items, 0U), 0);
  CHECK_EQ(counts[1], items / 2 * (0 + 1 + 2));
  CHECK_EQ(counts[2], counts[1]);
}

} // namespace

int main() {
  sycl::queue queue;
  narrow_ranges(queue);
  narrow_groups_without_barriers(queue);
  narrow_groups_with_barriers(queue);
  a_row_for_each_work_item<std::uint32_t>(queue);
  a_row_for_each_work_item<std::uint64_t>(queue);
  transposition(queue);
  retried_exchanges(queue);
}
