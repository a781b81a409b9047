// The extensions that are too small for a program each.
#include "gate.hpp"
#include "shared_array.hpp"

#include <complex>
#include <set>
#include <thread>

namespace {

namespace ext = sycl::ext::oneapi::experimental;
namespace khr = sycl::khr;
using sycl::errc;
using sycl::ext::oneapi::owner_less;
using sycl::ext::oneapi::weak_object;
using test::queue;

void shares_work_group_memory() {
  constexpr std::size_t size = 16;
  const auto results = test::shared_array<int>(3 * size);
  queue().submit([&](sycl::handler &group) {
    const ext::work_group_memory<int> scalar(group);
    const ext::work_group_memory<short[2][size]> bounded(group);
    ext::work_group_memory<int[]> unbounded(ext::indeterminate);
    unbounded = {size, group};
    group.parallel_for(sycl::nd_range<1>(3 * size, size),
                       [=, out = results.get()](sycl::nd_item<1> item) {
                         const int i = item.get_local_id(0);
                         if (i == 0) scalar = 1000 * item.get_group(0);
                         bounded[1][i] = 100;
                         unbounded[i] = i;
                         item.barrier();
                         out[item.get_global_id(0)] =
                             *&scalar + bounded.get_multi_ptr()[size] + unbounded[size - 1 - i];
                       });
  });
  queue().wait_and_throw();
  for (std::size_t i = 0; i < 3 * size; ++i) CHECK_EQ(results[i], i / size * 1000 + 115 - i % size);
  CHECK_THROWS(errc::kernel_argument, "nd_range", queue().submit([](sycl::handler &group) {
    const ext::work_group_memory<int> scalar(group);
    group.single_task([=] { scalar = 1; });
  }));
}

void chooses_work_groups() {
  const auto total = test::shared_array<int>(1);
  const auto sizes = test::shared_array<std::size_t>(2);
  const sycl::nd_range<2> extent({35, 1031}, ext::auto_range<2>());
  total[0] = 5;
  queue().parallel_for(
      extent,
      sycl::reduction(total.get(), 0, sycl::plus<>(),
                      ext::properties{ext::initialize_to_identity, ext::deterministic}),
      [](sycl::nd_item<2>, auto &sum) { sum += 1; });
  queue().parallel_for(sycl::nd_range<1>(3000, ext::auto_range<1>()),
                       [out = sizes.get()](sycl::nd_item<1> item) {
                         if (item.get_global_id(0) == 0) out[0] = item.get_local_range(0);
                       });
  queue().parallel_for(sycl::nd_range<1>(3000, ext::auto_range<1>()),
                       ext::properties{ext::work_group_size<6>},
                       [out = sizes.get()](sycl::nd_item<1> item) {
                         if (item.get_global_id(0) == 0) out[1] = item.get_local_range(0);
                       });
  queue().wait_and_throw();
  CHECK(total[0] == 35 * 1031 && sizes[0] == 250 && sizes[1] == 6);
}

void annotates_and_prefetches() {
  namespace intel = sycl::ext::intel::experimental;
  constexpr std::size_t count = 64;
  auto values =
      ext::malloc_shared_annotated<int>(count, queue(), ext::properties{ext::alignment<4096>});
  static_assert(values.get_property<ext::usm_kind_key>() == ext::usm_kind_shared);
  CHECK_EQ(reinterpret_cast<std::uintptr_t>(values.get()) % 4096, 0);
  const ext::annotated_ptr streamed(
      values,
      intel::write_hint<intel::cache_control<intel::cache_mode::streaming, ext::cache_level::L1>>);
  static_assert(decltype(streamed)::has_property<ext::alignment_key>());
  const ext::annotated_arg step(3);
  const ext::annotated_arg first(values.get(), ext::unaliased);

  sycl::buffer<int> ones(count);
  khr::fill(queue(), sycl::accessor(ones), 1);
  khr::submit(queue(), [&](sycl::handler &group) {
    const sycl::accessor one(ones, group, sycl::read_only);
    khr::launch_grouped(group, count, 8, [=](sycl::nd_item<1> item) {
      const khr::work_group<1> own = khr::this_group<1>();
      const int i = own.linear_id() * own.size() + khr::get_member_item(own).linear_id();
      ext::prefetch(one, i, ext::properties{ext::prefetch_hint_L2_nt});
      ext::prefetch(static_cast<void *>(values.get()), count);
      ext::joint_prefetch(item.get_group(), one.get_multi_ptr<sycl::access::decorated::no>(),
                          count);
      const bool is_local = khr::dynamic_addrspace_cast<ext::local_space>(values.get()) != nullptr;
      streamed[i] = i * step + one[i] + khr::leader_of(own) + is_local;
      first[i] += -step;
    });
  });
  queue().wait_and_throw();
  for (int i = 0; i < int{count}; ++i) CHECK_EQ(*(values + i), 3 * i - 2 + (i % 8 == 0));
  ext::free(values, queue());
  CHECK_THROWS(errc::invalid, "usm_kind",
               ext::malloc_annotated(4, queue(), sycl::usm::alloc::host,
                                     ext::properties{ext::usm_kind_device}));
}

void reduces_complex_numbers() {
  using number = std::complex<float>;
  const auto results = test::shared_array<number>(2);
  queue()
      .parallel_for(sycl::nd_range<1>(6, 6),
                    [out = results.get()](sycl::nd_item<1> item) {
                      const number product = sycl::reduce_over_group(item.get_group(), number(0, 1),
                                                                     sycl::multiplies<>());
                      const number sum = sycl::exclusive_scan_over_group(
                          item.get_group(), number(1, 2), sycl::plus<>());
                      if (item.get_local_id(0) != 5) return;
                      out[0] = product;
                      out[1] = sum;
                    })
      .wait_and_throw();
  CHECK(results[0] == number(-1, 0) && results[1] == number(5, 10));
}

void tags_a_queue(sycl::queue target) {
  namespace when = sycl::info::event_profiling;
  const sycl::event before = ext::submit_profiling_tag(target);
  test::gate held(target);
  const sycl::event after = ext::submit_profiling_tag(target);
  const std::uint64_t start = before.get_profiling_info<when::command_end>();
  CHECK(!test::is_complete(after));
  held.open();
  CHECK(before.get_profiling_info<when::command_submit>() <= start);
  CHECK(start <= after.get_profiling_info<when::command_start>());
  CHECK_THROWS(errc::invalid, "enable_profiling",
               held.event.get_profiling_info<when::command_end>());
}

template <class Object, class Make> void expires(Make make) {
  weak_object<Object> weak;
  CHECK(weak.expired() && !weak.try_lock());
  std::set<weak_object<Object>, owner_less<Object>> known;
  {
    const Object strong = make(), other = make();
    weak = strong;
    CHECK(!weak.expired() && weak.lock() == strong);
    CHECK(!strong.ext_oneapi_owner_before(weak) && !weak.owner_before(strong));
    CHECK(strong.ext_oneapi_owner_before(other) != other.ext_oneapi_owner_before(strong));
    known = {strong, other, weak, {}};
  }
  CHECK(weak.expired() && known.size() == 3 && known.count(weak) == 1);
  CHECK_THROWS(errc::invalid, "expired", weak.lock());
}

void holds_weakly() {
  sycl::buffer<int, 2> data({2, 3});
  expires<sycl::queue>([] { return sycl::queue(queue().get_device()); });
  expires<sycl::context>([] { return sycl::context(queue().get_device()); });
  expires<sycl::event>([] { return sycl::event(); });
  expires<sycl::buffer<int>>([] { return sycl::buffer<int>(4); });
  expires<sycl::host_accessor<int, 2, sycl::access_mode::read>>(
      [&] { return data.get_host_access(sycl::read_only); });
  CHECK(weak_object(data).lock().get_range() == data.get_range());
  CHECK(weak_object(queue().get_device()).lock() == queue().get_device());
}

void takes_dpcpp_spellings() {
  static_assert(sycl::id(0, 0) == 0 && sycl::id(0, 1) != 0 && sycl::id(2, 2, 2) == 2);
  int value = 7;
  sycl::buffer<int> data(&value, 1);
  const sycl::accessor on_host = data.get_host_access();
  CHECK_EQ(on_host[0], 7);
}

void answers_queries() {
  namespace hint = sycl::ext::intel::property::queue;
  const sycl::device where = queue().get_device();
  ext::this_thread::set_current_device(where);
  CHECK(ext::this_thread::get_current_device() == where);
  std::thread([] { CHECK(ext::this_thread::get_current_device() == sycl::device()); }).join();

  CHECK(ext::get_composite_devices().empty() &&
        where.get_info<ext::info::device::component_devices>().empty());
  CHECK_THROWS(errc::invalid, "component", where.get_info<ext::info::device::composite_device>());
  using registers = sycl::ext::codeplay::experimental::info::device::max_registers_per_work_group;
  if (where.get_backend() == sycl::backend::ext_oneapi_cuda)
    CHECK(where.get_info<registers>() >= 32768);
  else
    CHECK_THROWS(errc::invalid, "registers", where.get_info<registers>());

  const int indices = where.get_info<sycl::ext::intel::info::device::max_compute_queue_indices>();
  CHECK(sycl::queue(where, hint::compute_index(indices - 1)).has_property<hint::compute_index>());
  CHECK_THROWS(errc::invalid, "compute_index", sycl::queue(where, hint::compute_index(indices)));
}

} // namespace

int main() {
  shares_work_group_memory();
  chooses_work_groups();
  annotates_and_prefetches();
  reduces_complex_numbers();
  tags_a_queue(queue());
  tags_a_queue(sycl::queue(queue().get_device()));
  holds_weakly();
  takes_dpcpp_spellings();
  answers_queries();
}
