// Kernel attributes reach the kernel from every position, with every kind of constant argument.
//
// DEFINE: %{kernels} = sheaf++ -fsycl -Wall -Wextra -Wshadow -Werror -S -emit-llvm %s -o - \
// DEFINE:   -Xclang -disable-llvm-passes
// DEFINE: %{check} = %opt -passes=sheaf-extract,sheaf-print-kernels -disable-output 2>%t.err \
// DEFINE:   | grep sheaf-name | FileCheck %s
// RUN: %{kernels} -O0 | %{check}
// RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning: < %t.err
// RUN: %{kernels} -std=c++23 -fprofile-instr-generate -fcoverage-mapping | %{check}
// RUN: echo 'static_assert(__has_cpp_attribute(sycl::reqd_sub_group_size));' \
// RUN:   | sheaf++ -fsycl -fsyntax-only -x c++ -
// clang-format off
#include <sycl/sycl.hpp>

#define WIDTH 16
#define WIDE [[intel::reqd_sub_group_size(2 * WIDTH)]]

using item = sycl::nd_item<1>;
template <int, int Second> constexpr int second = Second;

// The attributes' names stay free for other uses.
int device_has(int reqd_work_group_size) { return reqd_work_group_size; }

struct before { [[sycl::reqd_sub_group_size(8)]] void operator()(item) const {} };
struct after_name { void operator() [[sycl::reqd_sub_group_size(16)]] (item) const {} };
struct after_const { auto operator()(item) const noexcept [[sycl::reqd_sub_group_size(8)]] -> void {} };
namespace sycl { struct in_sycl { [[reqd_sub_group_size(8)]] void operator()(::item) const {} }; }
template <auto Size> struct out_of_line {
  [[sycl::reqd_work_group_size(Size), sycl::work_group_size_hint(Size)]] void operator()(item) const;
};
template <auto Size> void out_of_line<Size>::operator()(item) const {}

[[sycl::reqd_sub_group_size(8)]] inline void helper() {}

// WARN-DAG: warning: {{.*}}attributes.cpp:[[@LINE+1]]:1: {{.*}} 'triple' uses the aspect 'fp64', which its 'device_has' attribute does not list
[[sycl::device_has(sycl::aspect::gpu)]] inline void triple(double *x) { *x *= 3; }

template <int... Sizes> struct packed;
template <int Half, int... Sizes> void dependent(sycl::queue q) {
  constexpr int size = 2 * Half;
  const sycl::range<3> group(Sizes...);
  q.parallel_for<packed<Sizes...>>(sycl::nd_range<3>(group, group),
      [](auto) [[sycl::reqd_sub_group_size(size)]] [[sycl::reqd_work_group_size(Sizes...)]] {});
}

struct in_a_class {
  static void submit(sycl::queue q, sycl::nd_range<1> shape) {
    q.parallel_for<class member>(shape, [](item) [[sycl::reqd_sub_group_size(later)]] {});
  }
  static constexpr int later = 16;
};

void submit(sycl::queue q, sycl::nd_range<1> shape, double *out, int *sum) {
  // CHECK-DAG: "sheaf-name"="plain" "sheaf-sub-group-size"="16"
  q.parallel_for<class plain>(shape, [=](item) [[sycl::reqd_sub_group_size(second<1, 16>)]] {});
  // CHECK-DAG: "sheaf-name"="from_macro" "sheaf-sub-group-size"="32"
  q.parallel_for<class from_macro>(shape, [=](item) noexcept WIDE {});
  // CHECK-DAG: "sheaf-name"="beside_gnu" "sheaf-sub-group-size"="8"
  q.parallel_for<class beside_gnu>(shape, [=](item) __attribute__((always_inline))
      [[using sycl: vec_type_hint(sycl::vec<float, 4>), reqd_sub_group_size(8)]] -> void {});
  // CHECK-DAG: "sheaf-name"="unsupported_size" "sheaf-sub-group-size"="64"
  q.parallel_for<class unsupported_size>(shape, [](item) [[intel::kernel_args_restrict, sycl::reqd_sub_group_size(64)]] {});
  // CHECK-DAG: "sheaf-name"="not_inherited" "sheaf-sub-group-size"="0"
  q.parallel_for<class not_inherited>(shape, [](item) { helper(); });
  // CHECK-DAG: "sheaf-name"="reducing" "sheaf-sub-group-size"="8"
  q.parallel_for<class reducing>(shape, sycl::reduction(sum, 0, [](int a, int b) { return a + b; }),
                                 [](item, auto &total) [[sycl::reqd_sub_group_size(8)]] { total.combine(1); });

  // CHECK-DAG: "sheaf-name"="before" "sheaf-sub-group-size"="8"
  q.parallel_for(shape, before());
  // CHECK-DAG: "sheaf-name"="in_sycl" "sheaf-sub-group-size"="8"
  q.parallel_for(shape, sycl::in_sycl());
  // CHECK-DAG: "sheaf-name"="after_name" "sheaf-sub-group-size"="16"
  q.parallel_for(shape, after_name());
  // CHECK-DAG: "sheaf-name"="after_const" "sheaf-sub-group-size"="8"
  q.parallel_for(shape, after_const());
  // CHECK-DAG: "sheaf-group-size"="48,1,1" "sheaf-group-size-hint"="48,1,1" "sheaf-kind"="nd_range" "sheaf-name"="out_of_line<48>"
  q.parallel_for(shape, out_of_line<48>());
  // CHECK-DAG: "sheaf-group-size"="16,4,2" "sheaf-kind"="nd_range" "sheaf-name"="packed<2, 4, 16>" "sheaf-sub-group-size"="8"
  dependent<4, 2, 4, 16>(q);
  // CHECK-DAG: "sheaf-group-size"="32,1,3" "sheaf-kind"="nd_range" "sheaf-name"="packed<3, 1, 32>" "sheaf-sub-group-size"="16"
  dependent<8, 3, 1, 32>(q);
  // CHECK-DAG: "sheaf-name"="member" "sheaf-sub-group-size"="16"
  in_a_class::submit(q, shape);

  static_assert(static_cast<int>(sycl::aspect::gpu) == 1);
  // CHECK-DAG: "sheaf-aspects"="2" {{.*}} "sheaf-name"="unlisted"
  // WARN-DAG: warning: {{.*}}attributes.cpp:[[@LINE+1]]:1: {{.*}} the kernel 'unlisted' uses the aspect 'fp64', which its 'device_has' attribute does not list
  q.single_task<class unlisted>([=]() [[sycl::device_has(sycl::aspect::gpu)]] { *out *= 3; });
  q.single_task<class listed>([=]() [[sycl::device_has(sycl::aspect::fp64)]] { *out *= 3; });
  q.single_task<class none>([=]() [[sycl::device_has()]] { *sum = 3; });
  // CHECK-DAG: "sheaf-aspects"="2" {{.*}} "sheaf-name"="inherits_aspects"
  q.single_task<class inherits_aspects>([=] { triple(out); });
  // CHECK-DAG: "sheaf-group-size"="2147483647,1,1" {{.*}} "sheaf-name"="out_of_line<4294967296{{.*}}>"
  q.parallel_for(shape, out_of_line<std::size_t{1} << 32>());
}
