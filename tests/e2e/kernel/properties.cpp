// Property lists, and kernel properties in every place where a launch takes them.
#include "check.hpp"
#include "shared_array.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using sycl::errc;

constexpr ext::properties mixed{ext::work_group_scratch_size(64), ext::sub_group_size<32>,
                                ext::work_group_size<2, 8>};
static_assert(mixed.has_property<ext::sub_group_size_key>() &&
              !mixed.has_property<ext::device_has_key>());
static_assert(mixed.get_property<ext::work_group_scratch_size>().size == 64);
static_assert(decltype(mixed)::get_property<ext::work_group_size_key>()[1] == 8);
static_assert(mixed.get_property<ext::sub_group_size_key>() == ext::sub_group_size<32> &&
              ext::sub_group_size<8>.value == 8 &&
              ext::sub_group_size<8> != ext::sub_group_size<16>);
static_assert(std::is_same_v<decltype(ext::properties{ext::sub_group_size<8>, ext::device_has<>}),
                             decltype(ext::properties{ext::device_has<>, ext::sub_group_size<8>})>);
static_assert(std::is_same_v<decltype(ext::properties{}), ext::empty_properties_t>);

struct count_items {
  int *count;

  auto get(ext::properties_tag) const {
    return ext::properties{ext::max_work_group_size<4, 8>, ext::work_group_size_hint<2, 8>};
  }
  void operator()(sycl::nd_item<2>) const {
    ++sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*count);
  }
};

struct needs_accelerator {
  auto get(ext::properties_tag) const {
    return ext::properties{ext::device_has<sycl::aspect::accelerator>};
  }
  void operator()(sycl::id<1>) const {}
};

} // namespace

int main() {
  sycl::queue &q = test::queue();
  auto storage = test::shared_array<int>(1);
  int *const out = storage.get();
  const auto one_group = [](sycl::range<2> size) { return sycl::nd_range<2>(size, size); };

  q.parallel_for(one_group({4, 8}), count_items{out});
  q.parallel_for(one_group({2, 8}), mixed, count_items{out}).wait();
  CHECK_EQ(*out, 48);
  CHECK_THROWS(errc::nd_range, "max_work_group_size",
               q.parallel_for(one_group({8, 4}), count_items{out}));
  CHECK_THROWS(errc::nd_range, "", q.parallel_for(one_group({4, 8}), mixed, count_items{out}));

  const auto sum_over = [&](std::size_t items) {
    const ext::properties limited{ext::max_linear_work_group_size<16>};
    return q.parallel_for(one_group({1, items}), limited, sycl::reduction(out, sycl::plus<>()),
                          [](sycl::nd_item<2>, auto &sum) { sum += 1; });
  };
  sum_over(16).wait();
  CHECK_EQ(*out, 64);
  CHECK_THROWS(errc::nd_range, "max_linear_work_group_size", sum_over(17));

  CHECK_THROWS(errc::kernel_not_supported, "", q.parallel_for(4, needs_accelerator()));
  const ext::properties impossible{ext::device_has<sycl::aspect::accelerator>};
  CHECK_THROWS(errc::kernel_not_supported, "", q.parallel_for(4, impossible, [](sycl::id<1>) {}));
  CHECK_THROWS(errc::kernel_not_supported, "", q.single_task(impossible, [] {}));
  q.single_task(ext::properties{}, [=] { *out = 0; }).wait();
  CHECK_EQ(*out, 0);
}
