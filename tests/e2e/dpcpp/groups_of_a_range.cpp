// Libraries ask for their groups in kernels over a plain range, as for a lock that a whole
// sub-group waits for.
#include "expect.hpp"

namespace here = sycl::ext::oneapi::this_work_item;
using test::queue;

namespace {

void the_answers_agree() {
  constexpr std::size_t rows = 3, columns = 70;
  const auto positions = test::shared_array<std::size_t>(rows * columns);
  queue()
      .parallel_for(sycl::range<2>(rows, columns),
                    [to = positions.get()](sycl::item<2> item) {
                      const sycl::nd_item<2> own = here::get_nd_item<2>();
                      const auto along = [&](int axis) {
                        return own.get_group(axis) * own.get_local_range(axis) +
                               own.get_local_id(axis);
                      };
                      to[item.get_linear_id()] =
                          along(0) * own.get_group_range(1) * own.get_local_range(1) + along(1);
                    })
      .wait();
  for (std::size_t at = 0; at < rows * columns; ++at) CHECK_EQ(positions[at], at);
}

void a_lock_is_taken_by_all() {
  constexpr int items = 500;
  int *words = sycl::malloc_device<int>(2, queue());
  queue().fill(words, 0, 2);
  queue().parallel_for(items, [words](sycl::id<1>) {
    const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> lock(
        words[0]);
    const sycl::sub_group own = here::get_sub_group();
    const auto active = sycl::ext::oneapi::group_ballot(own, true);
    for (bool is_done = false; sycl::ext::oneapi::group_ballot(own, is_done) != active;)
      if (!is_done && lock.exchange(1) == 0) {
        ++words[1];
        lock.store(0);
        is_done = true;
      }
  });
  int count = 0;
  queue().copy(words + 1, &count, 1).wait();
  CHECK_EQ(count, items);
  sycl::free(words, queue());
}

} // namespace

int main() {
  the_answers_agree();
  a_lock_is_taken_by_all();
}
