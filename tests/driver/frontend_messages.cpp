// Errors that need no code generation.
//
// RUN: not sheaf++ -fsycl -Werror -fsyntax-only -fno-caret-diagnostics %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// clang-format off
#include <sycl/sycl.hpp>

struct declared_only {
  // CHECK: messages.cpp:[[@LINE+1]]:{{[0-9]+}}: error: 'reqd_sub_group_size' can follow the parameters only in a definition
  void operator()(sycl::nd_item<1>) const [[sycl::reqd_sub_group_size(8)]];
};

struct solver {
  int *data;
  void run(sycl::queue q, int step) {
    // CHECK-DAG: messages.cpp:[[@LINE+1]]:26: error: a kernel cannot capture 'this' implicitly
    q.single_task([=] { *data = 1; });
    // CHECK-DAG: messages.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot capture 'step' by reference
    q.single_task([&, out = data] { *out = step; });

    int scale = 2;
    // CHECK-DAG: messages.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot capture 'scale' by reference
    const auto scaled = [&](int x) { return x * scale; };
    q.single_task([scaled, out = data] { *out = scaled(1); });

    q.single_task([this] { *data = 1; });
    q.single_task([*this] { *data = 1; });
    q.single_task([out = data] { int local = 0; [&] { ++local; }(); *out = local; });
    q.submit([&](sycl::handler &h) { h.host_task([&] { ++step; }); });
  }
};

struct owner {
  // CHECK-DAG: messages.cpp:[[@LINE+1]]:15: error: a kernel cannot hold a 'std::string'{{.*}}: it is not device copyable
  std::string name;
  sycl::accessor<int> data;
};
struct vouched_for { std::shared_ptr<int> host_only; };
template <> struct sycl::is_device_copyable<vouched_for> : std::true_type {};

void copies(sycl::handler &h, std::vector<int> values, std::pair<int, std::function<int()>> pair,
            owner whole, vouched_for fine, std::tuple<sycl::accessor<int>, std::optional<int>> both) {
  // CHECK-DAG: messages.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot hold a 'std::vector<int>'
  h.single_task([=] { (void)values[0]; });
  // CHECK-DAG: messages.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot hold a 'std::pair<int, std::function<int ()>>'
  h.single_task([=] { (void)pair.first; });
  h.single_task([=] { whole.data[0] = 1; });
  h.single_task([fine, both] { std::get<0>(both)[0] = sizeof fine; });
}
