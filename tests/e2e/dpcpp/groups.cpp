// The extensions about groups: their parts, their block transfers, their clocks and their limits.
#include "expect.hpp"

#include <syclcompat/util.hpp>

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using test::queue;

/// Runs `function(failed_line, item)` in two work-groups.
template <class Function> void check_in_groups(std::size_t size, Function function) {
  const auto lines = test::shared_array<int>(2 * size);
  std::fill_n(lines.get(), 2 * size, -1);
  queue()
      .parallel_for(sycl::nd_range<1>(2 * size, size),
                    [function, line = lines.get()](sycl::nd_item<1> item) {
                      int failed_line = 0;
                      function(failed_line, item);
                      line[item.get_global_id()] = failed_line;
                    })
      .wait();
  for (std::size_t i = 0; i < 2 * size; ++i) CHECK_EQ(lines[i], 0);
}

void check_fragments() {
  static_assert(sycl::is_group_v<ext::ballot_group<sycl::sub_group>> &&
                ext::is_user_constructed_group_v<ext::opportunistic_group> &&
                ext::is_fixed_topology_group_v<sycl::group<2>>);
  // The last sub-group is short.
  check_in_groups(43, [](int &failed_line, sycl::nd_item<1> item) {
    const sycl::sub_group whole = item.get_sub_group();
    const unsigned lane = whole.get_local_linear_id(), size = whole.get_local_linear_range();
    const unsigned thirds = (size + 2) / 3;
    const auto g = ext::get_ballot_group(whole, lane % 3 == 0);
    // Both fragments share this call.
    const unsigned count = sycl::reduce_over_group(g, 1U, sycl::plus<>());
    EXPECT(count == g.get_local_linear_range() && count == (lane % 3 ? size - thirds : thirds));
    if (lane % 3 != 0) return;

    const unsigned own = lane / 3;
    sycl::group_barrier(g);
    const std::int64_t before =
        sycl::exclusive_scan_over_group(g, std::int64_t{1} << 33, sycl::plus<>());
    const unsigned last = sycl::group_broadcast(g, lane, thirds - 1);
    const unsigned next = sycl::shift_group_left(g, lane);
    const bool has_lane_3 = sycl::any_of_group(g, lane == 3);
    const unsigned alike = ext::binary_partition(g, own == 0).get_local_linear_range();
    EXPECT(g.get_local_linear_id() == own && g.get_group_linear_id() == 1);
    EXPECT(before == std::int64_t{own} << 33 && last == 3 * (thirds - 1) && has_lane_3);
    EXPECT(next == std::min(lane + 3, last) && alike == (own == 0 ? 1 : thirds - 1));
  });
}

void check_chunks() {
  const auto tickets = test::shared_array<int>(1 + 128);
  check_in_groups(64, [ticket = tickets.get()](int &failed_line, sycl::nd_item<1> item) {
    const int lane = static_cast<int>(item.get_sub_group().get_local_linear_id());
    const auto g = ext::get_fixed_size_group<4>(item.get_sub_group());
    EXPECT(g.get_group_id() == lane / 4U && g.get_local_id() == lane % 4U);
    if (lane / 4 % 2 == 1) return;

    const int sum = sycl::inclusive_scan_over_group(g, lane, sycl::plus<>());
    const int partner = sycl::permute_group_by_xor(ext::chunked_partition<2>(g), lane, 1);
    const int second = sycl::select_from_group(ext::fragment<sycl::sub_group>(g), lane, 1);
    EXPECT(sum == (lane % 4 + 1) * (2 * lane - lane % 4) / 2);
    EXPECT(partner == (lane ^ 1) && second == lane / 4 * 4 + 1);

    const auto present = ext::this_kernel::get_opportunistic_group();
    const int range = static_cast<int>(present.get_local_linear_range());
    EXPECT(sycl::reduce_over_group(present, 1, sycl::plus<>()) == range);
    EXPECT(sycl::none_of_group(present, lane / 4 % 2 == 1));
    int first = 0;
    if (present.leader())
      first =
          sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*ticket)
              .fetch_add(range);
    ++ticket[1 + sycl::group_broadcast(present, first) + present.get_local_linear_id()];
  });
  CHECK(tickets[0] == 64 && std::count(&tickets[1], &tickets[65], 1) == 64);
}

void check_block_transfers() {
  constexpr int size = 24;
  const auto memory = test::shared_array<int>(std::size_t{2} * 3 * size);
  check_in_groups(size, [all = memory.get()](int &failed_line, sycl::nd_item<1> item) {
    const sycl::group<1> g = item.get_group();
    const int own = static_cast<int>(g.get_local_linear_id());
    int *const block = all + g.get_group_linear_id() * 3 * size;
    short values[] = {short(3 * own), short(3 * own + 1), short(3 * own + 2)};
    ext::group_store(g, sycl::span(values), block,
                     ext::properties{ext::full_group, ext::alignment<4>, ext::contiguous_memory});
    sycl::int2 pair;
    ext::group_load(g, block, pair, ext::properties{ext::data_placement_striped});
    EXPECT(pair.x() == own && pair.y() == own + size);
    ext::group_store(g, pair, block);
    ext::group_load(g, block, sycl::span(values), ext::properties{ext::data_placement_striped});
    EXPECT(values[0] == own / 2 + own % 2 * size && values[2] == 2 * size + own);
    ext::group_store(g, -own, block);
    float single = 0;
    ext::group_load(item.get_sub_group(), block, single);
    EXPECT(-single == item.get_sub_group().get_local_linear_id());
  });
}

void check_clocks() {
  const auto run = [] {
    check_in_groups(32, [](int &failed_line, sycl::nd_item<1> item) {
      using scope = ext::clock_scope;
      const std::uint64_t start = ext::clock<scope::work_group>();
      const std::uint64_t everywhere = ext::clock<scope::device>();
      const std::uint64_t latest =
          sycl::reduce_over_group(item.get_group(), start, sycl::maximum<>());
      const std::uint64_t end = ext::clock<scope::work_group>();
      EXPECT(end > start && end >= latest && ext::clock() != 0);
      EXPECT(everywhere != 0 && ext::clock<scope::device>() >= everywhere);
    });
  };
  if (queue().get_device().has(sycl::aspect::ext_oneapi_clock_work_group))
    run();
  else
    CHECK_THROWS(sycl::errc::kernel_not_supported, "ext_oneapi_clock", run());
}

class queried;

void check_launch_queries() {
  queue().parallel_for<queried>(sycl::nd_range<1>(64, 64), [](sycl::nd_item<1>) {}).wait();
  namespace about = ext::info::kernel_queue_specific;
  const sycl::device device = queue().get_device();
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<queried, sycl::bundle_state::executable>(queue().get_context())
          .get_kernel<queried>();
  const auto resident = [&](std::size_t size, std::size_t local_bytes) {
    return kernel.ext_oneapi_get_info<about::max_num_work_groups>(queue(), sycl::range<2>(1, size),
                                                                  local_bytes);
  };
  const std::size_t units = device.get_info<sycl::info::device::max_compute_units>();
  const std::size_t most = kernel.ext_oneapi_get_info<about::max_work_group_size>(queue());
  const std::size_t room = device.get_info<sycl::info::device::local_mem_size>();
  CHECK_EQ(most, sycl::ext::oneapi::get_kernel_info<
                     queried, sycl::info::kernel_device_specific::work_group_size>(queue()));
  // OpenCL and Level Zero promise no second group at the same time.
  const bool runs_several = device.get_backend() == sycl::backend::ext_oneapi_native_cpu ||
                            device.get_backend() == sycl::backend::ext_oneapi_cuda;
  const std::size_t least = runs_several ? units : 1;
  CHECK(resident(64, 0) >= resident(most, 0) && resident(most, 0) >= least);
  CHECK(resident(64, room) == least && resident(64, room + 1) == 0 && resident(most + 1, 0) == 0);
  CHECK_THROWS(sycl::errc::invalid, "empty", resident(0, 0));
  CHECK(syclcompat::max_active_work_groups_per_cu<queried>(64, 0, queue()) * units >=
        resident(64, 0));
  CHECK_EQ(syclcompat::max_active_work_groups_per_cu<queried>(64, room, queue()), 1);

  const sycl::range<1> group(65);
  const unsigned width = kernel.ext_oneapi_get_info<about::max_sub_group_size>(queue(), group);
  CHECK_EQ(width, device.get_info<sycl::info::device::sub_group_sizes>().back());
  CHECK_EQ(kernel.ext_oneapi_get_info<about::num_sub_groups>(queue(), group), 64 / width + 1);
  CHECK_EQ(kernel.ext_oneapi_get_info<about::max_work_item_sizes<3>>(queue())[2], most);
}

} // namespace

int main() {
  check_fragments();
  check_chunks();
  check_block_transfers();
  check_clocks();
  check_launch_queries();
}
