// Descriptors, selectors, sub-devices and peers.
// BUILD: -O1
#include "check.hpp"
#include "system.hpp"

namespace {

namespace about = sycl::info::device;
namespace oneapi = sycl::ext::oneapi;
using sycl::errc;
using domain = sycl::info::partition_affinity_domain;
constexpr auto equally = sycl::info::partition_property::partition_equally;
constexpr auto by_counts = sycl::info::partition_property::partition_by_counts;
constexpr auto by_domain = sycl::info::partition_property::partition_by_affinity_domain;

static_assert(SYCL_FEATURE_SET_FULL == 1 && sycl::any_device_has_v<sycl::aspect::fp16> &&
              !sycl::any_device_has_v<sycl::aspect::custom>);

template <class T> bool holds(const std::vector<T> &list, const T &wanted) {
  return std::find(list.begin(), list.end(), wanted) != list.end();
}

std::size_t units_of(const sycl::device &device) {
  return device.get_info<about::max_compute_units>();
}

void descriptors_agree(const sycl::device &device) {
  const sycl::queue queue(device);
  const sycl::context context(device);
  CHECK_EQ(device.get_info<oneapi::info::device::num_compute_units>(), units_of(device));
  CHECK(device.get_info<about::max_mem_alloc_size>() <= device.get_info<about::global_mem_size>());
  CHECK(device.get_info<oneapi::experimental::info::device::max_work_groups<3>>()[2] ==
        device.get_info<sycl::khr::info::device::max_work_group_range<1>>()[0]);
  CHECK(device.get_info<sycl::khr::info::device::max_work_group_range_size>() >= 65535);
  // Programs clamp their grids with these, in an `int`.
  const auto counts = device.get_info<oneapi::experimental::info::device::max_work_groups<3>>();
  for (const std::size_t limit :
       {counts[0], counts[1], counts[2],
        device.get_info<oneapi::experimental::info::device::max_global_work_groups>(),
        device.get_info<sycl::khr::info::device::max_work_group_range_size>()})
    CHECK(limit >= 65535 && limit <= INT_MAX);

  const auto scopes = device.get_info<about::atomic_memory_scope_capabilities>();
  CHECK(holds(scopes, sycl::memory_scope::work_group) &&
        !holds(scopes, sycl::memory_scope::work_item));
  CHECK(scopes == context.get_info<sycl::info::context::atomic_memory_scope_capabilities>());
  CHECK(holds(device.get_info<about::atomic_fence_order_capabilities>(),
              sycl::memory_order::release));
  CHECK(device.has_extension("cl_khr_fp64") == device.has(sycl::aspect::fp64));
  CHECK(device.get_platform().has_extension("cl_khr_fp64") ==
        device.get_platform().has(sycl::aspect::fp64));

  if (device.get_backend() == sycl::backend::opencl) {
    CHECK(!device.get_info<about::profile>().empty());
    CHECK_EQ(queue.get_backend_info<about::version>(), device.get_info<about::version>());
  } else {
    CHECK_THROWS(errc::invalid, "only on OpenCL", device.get_info<about::profile>());
    CHECK_THROWS(errc::backend_mismatch, "opencl", queue.get_backend_info<about::version>());
    CHECK_THROWS(errc::backend_mismatch, "opencl",
                 sycl::event().get_backend_info<sycl::info::platform::version>());
  }
}

void filters_select(const sycl::device &device) {
  using oneapi::filter_selector;
  const std::vector<sycl::device> all = sycl::device::get_devices();
  CHECK(sycl::device(filter_selector("0")) == all[0]);
  CHECK(filter_selector("hip:gpu:1,cpu,gpu,accelerator").select_device() == device);
  CHECK(filter_selector(device.is_cpu() ? "gpu" : "cpu")(device) < 0);
  CHECK_THROWS(errc::runtime, "no device",
               sycl::queue(filter_selector(std::to_string(all.size()))));
  for (const char *const malformed : {"", "cpu,", "cpu:gpu", "cuda::0", "-1", "0x", "metal"})
    CHECK_THROWS(errc::runtime, "backend:type:number", filter_selector{malformed});
  CHECK(filter_selector(" Hip : GPU , CPU,gpu ,Accelerator\r\n").select_device() == device);
  CHECK_THROWS(errc::runtime, "the limit is 4096", filter_selector(std::string(4097, '0')));
}

void bad_partitions_are_refused(const sycl::device &whole) {
  const std::size_t units = units_of(whole);
  const auto ways = whole.get_info<about::partition_properties>();
  const auto refusal = [&](auto way) {
    return holds(ways, way) ? errc::invalid : errc::feature_not_supported;
  };
  for (const std::size_t count : {std::size_t{0}, units + 1, (std::size_t{1} << 32) + 1})
    CHECK_THROWS(refusal(equally), "cannot", whole.create_sub_devices<equally>(count));
  CHECK_THROWS(refusal(by_counts), "cannot", whole.create_sub_devices<by_counts>({units, 1}));
  CHECK_THROWS(refusal(by_counts), "cannot", whole.create_sub_devices<by_counts>({1, SIZE_MAX}));
  CHECK_THROWS(errc::feature_not_supported, "affinity domain",
               whole.create_sub_devices<by_domain>(domain::not_applicable));
}

void partitions_have_their_shares(const sycl::device &whole) {
  const std::size_t units = units_of(whole);
  const auto ways = whole.get_info<about::partition_properties>();
  CHECK_THROWS(errc::invalid, "not a sub-device", whole.get_info<about::parent_device>());
  if (holds(ways, by_counts)) {
    const auto parts = whole.create_sub_devices<by_counts>({1, 0, units - 1});
    CHECK(parts.size() == 2 && units_of(parts[0]) == 1 && units_of(parts[1]) == units - 1);
    CHECK(parts[1].get_info<about::partition_type_property>() == by_counts);
    CHECK(parts == whole.create_sub_devices<by_counts>({1, units - 1}));
    for (const sycl::device &part : parts) bad_partitions_are_refused(part);
    if (holds(parts[1].get_info<about::partition_properties>(), equally)) {
      const sycl::device grandchild = parts[1].create_sub_devices<equally>(1).at(1);
      CHECK(grandchild.get_info<about::parent_device>() == parts[1]);
      CHECK(sycl::queue(sycl::context(whole), grandchild).get_device() == grandchild);
    }
    CHECK_THROWS(errc::invalid, "does not hold", sycl::queue(sycl::context(parts[0]), parts[1]));
    CHECK_THROWS(errc::invalid, "does not hold", sycl::queue(sycl::context(parts[0]), whole));
  }

  const auto domains = whole.get_info<about::partition_affinity_domains>();
  CHECK_EQ(holds(ways, by_domain), !domains.empty());
  for (const domain asked : domains) {
    const auto parts = whole.create_sub_devices<by_domain>(asked);
    std::size_t total = 0;
    for (const sycl::device &part : parts) total += units_of(part);
    CHECK(parts.size() >= 2 && total <= units);
    CHECK(parts[0].get_info<about::partition_type_affinity_domain>() ==
          (asked == domain::next_partitionable ? domains[0] : asked));
  }
}

void sub_devices_share_data(const sycl::device &whole) {
  std::vector<sycl::device> all = whole.create_sub_devices<equally>(units_of(whole) / 2);
  all.erase(all.begin() + 2, all.end());
  CHECK(all[0] != all[1] && all[0].get_platform() == whole.get_platform());
  all.push_back(whole);

  constexpr std::size_t count = 10000;
  const sycl::context context = sycl::queue(whole).get_context();
  int *const steps = sycl::malloc_shared<int>(count, all[1], context);
  CHECK(sycl::get_pointer_device(steps, context) == all[1]);
  std::fill_n(steps, count, 1);
  sycl::buffer<int> sums(count);
  std::fill_n(sycl::host_accessor(sums).begin(), count, 0);
  for (int round = 0; round < 30; ++round)
    sycl::queue(all[round % 3]).submit([&](sycl::handler &group) {
      const sycl::accessor sum(sums, group);
      group.parallel_for(count, [=](sycl::id<1> i) { sum[i] = (sum[i] + steps[i]++) * 3 % 1009; });
    });
  int expected = 0;
  for (int step = 1; step <= 30; ++step) expected = (expected + step) * 3 % 1009;
  for (const int sum : sycl::host_accessor(sums)) CHECK_EQ(sum, expected);
  sycl::free(steps, context);

  const sycl::context halves({all[1], all[0]});
  void *const pinned = sycl::malloc_host(1, sycl::queue(halves, all[0]));
  CHECK(sycl::get_pointer_device(pinned, halves) == all[1]);
  sycl::free(pinned, halves);

  if (!all[0].ext_oneapi_can_access_peer(all[1])) return;
  all[0].ext_oneapi_enable_peer_access(all[1]);
  CHECK_THROWS(errc::invalid, "enabled already", all[0].ext_oneapi_enable_peer_access(all[1]));
  CHECK_THROWS(errc::invalid, "is not enabled", all[1].ext_oneapi_disable_peer_access(all[0]));
  all[0].ext_oneapi_disable_peer_access(all[1]);
  CHECK_THROWS(errc::invalid, "is not enabled", all[0].ext_oneapi_disable_peer_access(all[1]));
}

} // namespace

int main() {
  // So that any machine's CPU can be partitioned twice over.
  test::set_variable("SHEAF_CPU_THREADS", "4");
  const sycl::device device;
  descriptors_agree(device);
  filters_select(device);
  bad_partitions_are_refused(device);
  partitions_have_their_shares(device);
  CHECK_THROWS(errc::feature_not_supported, "peer access",
               device.ext_oneapi_enable_peer_access(device));

  const bool can_halve = holds(device.get_info<about::partition_properties>(), equally);
  CHECK(can_halve || device.get_backend() != sycl::backend::ext_oneapi_native_cpu);
  if (can_halve) sub_devices_share_data(device);
}
