// Host code and kernels each get their own branch of `#ifdef __SYCL_DEVICE_ONLY__`, and every
// kernel is found in the device pass, though that pass sees other lambdas and variables than the
// host's.
//
// BUILD: -O2
// BUILD: -O0 -g -std=c++20
#include "expect.hpp"

#include <string>

using sycl::ext::oneapi::experimental::device_global;
using test::queue;

#ifdef __SYCL_DEVICE_ONLY__
#define ON_DEVICE(...) __VA_ARGS__
#define ON_HOST(...)
#define CONSTANT __attribute__((opencl_constant))
static_assert(__OPTIMIZE__ == 1, "also at -O0");
#else
#define ON_DEVICE(...)
#define ON_HOST(...) __VA_ARGS__
#define CONSTANT
#endif

// Not inline, so that the host's object has a symbol of this name too.
int side() {
  ON_DEVICE(return 7;)
  ON_HOST(return std::stoi("3");)
}

namespace {

template <class Kernel> int result_of(const Kernel &kernel) {
  const auto out = test::shared_array<int>(1);
  queue().single_task([kernel, to = out.get()] { *to = kernel(); }).wait();
  return out[0];
}

void each_side_has_its_branch() {
  CHECK_EQ(side(), 3);
  CHECK_EQ(result_of([] { return side(); }), 7);
  CHECK_EQ(result_of([] { return int{sheaf::on_device()}; }), 1);
  CHECK_EQ(result_of([] {
#if defined(__SPIR__) != defined(__NVPTX__)
             return 1;
#else
             return 0;
#endif
           }),
           1);
}

// The line marker stands for a header that is found through -isystem.
#pragma clang diagnostic ignored "-Wgnu-line-marker"
# 1 "library.hpp" 1 3
inline void library_add(int *sum) {
#ifdef __SYCL_DEVICE_ONLY__
  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*sum) += 1;
#else
  *sum += 1;
#endif
}
# 63 "branches.cpp" 2

void a_library_counts_every_item() {
  constexpr int items = 1 << 20;
  int *sum = sycl::malloc_device<int>(1, queue());
  queue().fill(sum, 0, 1);
  queue().parallel_for(items, [=](sycl::id<1>) { library_add(sum); });
  int total = 0;
  queue().copy(sum, &total, 1).wait();
  CHECK_EQ(total, items);
  sycl::free(sum, queue());
}

template <int Base> void other_lambdas_shift_no_kernel() {
  ON_HOST([] {}(); [] {}();)
  CHECK_EQ(result_of([] { return Base + side(); }), Base + 7);
  ON_DEVICE([] {}();)
  CHECK_EQ(result_of([] { return Base - side(); }), Base - 7);
#define BOTH (result_of([] { return Base * side(); }) + 1000 * result_of([] { return side(); }))
  CHECK_EQ(BOTH, Base * 7 + 7000);
}

void each_pass_may_have_its_own_lambda() {
  const auto out = test::shared_array<int>(2);
  int *to = out.get();
#ifdef __SYCL_DEVICE_ONLY__
  queue().single_task([to] { to[0] = 1; });
  queue().single_task<class chosen>([to] { to[1] = 2; });
#else
  queue().single_task([to] { to[0] = -1; });
  queue().single_task<class chosen>([to] { to[1] = -2; });
#endif
  queue().wait();
  CHECK(out[0] == 1 && out[1] == 2);
  CHECK(sycl::is_compatible<class chosen>(queue().get_device()));
}

void a_kernel_of_the_host_alone_is_refused() {
  ON_HOST(CHECK_THROWS(sycl::errc::kernel_not_supported, "__SYCL_DEVICE_ONLY__",
                       queue().single_task([] {}));)
}

struct renamed {
  ON_HOST(std::uint32_t bits = 0x40400000;)
  ON_DEVICE(float value;)
};

device_global<int> shared_counter;
ON_DEVICE(device_global<int> private_counter{40};)
constexpr sycl::specialization_id<int> factor{2};
const int folded = 6 * static_cast<int>(sizeof(short));
const CONSTANT int table[] = {ON_HOST(0, ) 5, 6};

void data_crosses_the_passes() {
  const renamed three{};
  CHECK_EQ(result_of([three] {
             ON_DEVICE(return static_cast<int>(three.value);)
             ON_HOST(return static_cast<int>(three.bits);)
           }),
           3);
  CHECK_EQ(result_of([one = side() - 2] { return table[one] + folded; }), 18);
  CHECK_EQ(result_of([] {
             ON_DEVICE(return private_counter + 2;)
             ON_HOST(return 0;)
           }),
           42);

  queue().submit([](sycl::handler &group) {
    group.set_specialization_constant<factor>(5);
    group.single_task([](sycl::kernel_handler constants) {
      shared_counter = side() * constants.get_specialization_constant<factor>();
    });
  });
  int counted = 0;
  queue().copy(shared_counter, &counted).wait();
  CHECK_EQ(counted, 35);
}

void attributes_are_the_device_passs() {
  const auto kernel = [](sycl::nd_item<1>) ON_DEVICE([[sycl::reqd_work_group_size(4)]]) {};
  queue().parallel_for(sycl::nd_range<1>(8, 4), kernel).wait();
  CHECK_THROWS(sycl::errc::nd_range, "", queue().parallel_for(sycl::nd_range<1>(8, 8), kernel));
}

} // namespace

int main() {
  each_side_has_its_branch();
  a_library_counts_every_item();
  other_lambdas_shift_no_kernel<10>();
  other_lambdas_shift_no_kernel<20>();
  each_pass_may_have_its_own_lambda();
  a_kernel_of_the_host_alone_is_refused();
  data_crosses_the_passes();
  attributes_are_the_device_passs();
}
