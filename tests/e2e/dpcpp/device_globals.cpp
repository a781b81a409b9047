// sycl_ext_oneapi_device_global. tests/driver has those that cross files and libraries.
#include "expect.hpp"
#include "gate.hpp"

using sycl::ext::oneapi::experimental::device_global;
namespace ext = sycl::ext::oneapi::experimental;
using test::queue;

struct alignas(64) point {
  int x, y;
};

device_global<int> counter;
inline device_global<const float[3]> weights{0.5, 1.5, 4};
static device_global<int[2][3], decltype(ext::properties{ext::device_image_scope})> grid;
template <int Start> device_global<point> origin{Start, -Start};
struct holder {
  static device_global<int *> target;
};
device_global<int *> holder::target;
device_global<std::uint8_t[1 << 20]> unseen_by_kernels;

static_assert(grid.has_property<ext::device_image_scope_key>() &&
              !counter.has_property<ext::host_access_key>());

namespace {

int read_counter(sycl::queue &from) {
  int value = -1;
  from.copy(counter, &value).wait();
  return value;
}

sycl::event count(sycl::queue &on, int items) {
  return on.parallel_for(items, [](int) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(counter)++;
  });
}

void values_last_between_kernels() {
  CHECK_EQ(read_counter(queue()), 0);
  count(queue(), 100);
  count(queue(), 11).wait();
  sycl::queue same_context(queue().get_context(), queue().get_device());
  CHECK_EQ(read_counter(same_context), 111);

  const auto out = test::shared_array<int>(40);
  int *const address = out.get();
  const int row[] = {7, 8, 9};
  queue().memcpy(holder::target, static_cast<const void *>(&address));
  queue().copy(row, grid, 3, 3);
  queue().parallel_for(40, [](int i) {
    const float *table = weights;
    const point &chosen = (i % 2 == 0 ? origin<10> : origin<20>).get();
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(&chosen) % alignof(point) == 0;
    holder::target[i] = static_cast<int>(2 * table[i % 3]) + grid[i % 2][i % 3] + chosen.y +
                        (is_aligned ? counter : 0);
  });
  queue().single_task([] { counter = origin<10>.get_multi_ptr<sycl::access::decorated::no>()->x; });
  CHECK_EQ(read_counter(queue()), 10);
  const int doubled[] = {1, 3, 8};
  for (int i = 0; i < 40; ++i)
    CHECK_EQ(out[i], doubled[i % 3] + (i % 2 == 0 ? -10 : row[i % 3] - 20) + 111);
}

void each_context_has_its_own() {
  std::optional<test::gate> gate;
  int value = -1;
  sycl::event copied;
  {
    sycl::queue other(sycl::context(queue().get_device()), queue().get_device(),
                      sycl::property::queue::in_order());
    gate.emplace(other);
    count(other, 5);
    copied = other.memcpy(&value, counter);
  }
  // The commands outlive their context.
  gate->open();
  copied.wait();
  CHECK_EQ(value, 5);
  CHECK_EQ(read_counter(queue()), 10);
}

void copies_stay_inside() {
  std::uint8_t bytes[] = {1, 2, 3};
  constexpr std::size_t size = 1 << 20;
  queue().memcpy(unseen_by_kernels, bytes, 2, size - 2);
  queue().copy(unseen_by_kernels, bytes, 3, size - 3).wait();
  CHECK(bytes[0] == 0 && bytes[1] == 1 && bytes[2] == 2);
  constexpr auto invalid = sycl::errc::invalid;
  CHECK_THROWS(invalid, "device_global", queue().memcpy(unseen_by_kernels, bytes, 3, size - 2));
  CHECK_THROWS(invalid, "device_global", queue().memcpy(bytes, counter, 2, SIZE_MAX));
}

} // namespace

int main() {
  values_last_between_kernels();
  each_context_has_its_own();
  copies_stay_inside();
}
