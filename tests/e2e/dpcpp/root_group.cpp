// A barrier across all the work-groups of a launch.
#include "check.hpp"
#include "shared_array.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using test::queue;

static_assert(ext::is_fixed_topology_group_v<ext::root_group<2>>);

constexpr std::size_t size = 48;
constexpr int rounds = 5;

/// In each round, every work-item takes the value that the next group had.
struct rotate {
  int *values;

  void operator()(sycl::nd_item<1> item) const {
    const auto root = item.ext_oneapi_get_root_group();
    const std::size_t own = root.get_local_linear_id();
    for (int round = 0; round < rounds; ++round) {
      const int taken = values[(own + size) % root.get_local_linear_range()];
      sycl::group_barrier(root);
      values[own] = taken + 1;
      sycl::group_barrier(root);
    }
  }
  auto get(ext::properties_tag) const { return ext::properties{ext::use_root_sync}; }
};

void rotates(std::size_t groups) {
  const std::size_t count = groups * size;
  std::vector<int> seen(count);
  std::iota(seen.begin(), seen.end(), 0);
  int *const values = sycl::malloc_device<int>(count, queue());
  queue().copy(seen.data(), values, count);
  const auto launch = [&] {
    queue().parallel_for<rotate>(sycl::nd_range<1>(count, size), rotate{values});
  };
  launch();
  // The second launch finds the barrier as the first has left it.
  ext::command_graph graph(queue().get_context(), queue().get_device());
  graph.begin_recording(queue());
  launch();
  graph.end_recording();
  queue().ext_oneapi_graph(graph.finalize());
  queue().copy(values, seen.data(), count).wait_and_throw();
  for (std::size_t i = 0; i < count; ++i)
    CHECK_EQ(seen[i], (i + 2 * size * rounds) % count + 2 * std::size_t{rounds});
  sycl::free(values, queue());
}

void works_beside_a_reduction(std::size_t groups) {
  const auto marks = test::shared_array<int>(groups);
  const auto total = test::shared_array<int>(1);
  const sycl::nd_range<2> extent({groups, 4}, {1, 4});
  ext::nd_launch(
      queue(), ext::launch_config(extent, ext::use_root_sync),
      [=, marks = marks.get()](sycl::nd_item<2> item, auto &sum) {
        if (item.get_group().leader()) marks[item.get_group(0)] = 1;
        sycl::group_barrier(ext::this_work_item::get_root_group<2>());
        sum += marks[(item.get_group(0) + 1) % groups];
      },
      sycl::reduction(total.get(), sycl::plus<>()));
  queue().wait_and_throw();
  CHECK_EQ(total[0], 4 * groups);
}

} // namespace

int main() {
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<rotate, sycl::bundle_state::executable>(queue().get_context())
          .get_kernel<rotate>();
  const std::size_t most =
      kernel.ext_oneapi_get_info<ext::info::kernel_queue_specific::max_num_work_groups>(
          queue(), sycl::range<1>(size), 0);
  rotates(1);
  rotates(most);
  works_beside_a_reduction(std::min<std::size_t>(most, 8));
  CHECK_THROWS(sycl::errc::nd_range, "max_num_work_groups",
               queue().parallel_for<rotate>(sycl::nd_range<1>((most + 1) * size, size), rotate{}));
}
