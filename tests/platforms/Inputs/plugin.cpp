// A DLL whose static object uses a queue while the DLL is loaded and unloaded.
#include <sycl/sycl.hpp>

namespace {

int sum_to(int count) {
  sycl::queue queue;
  int sum = 0;
  {
    sycl::buffer<int> result(&sum, 1);
    queue.submit([&](sycl::handler &group) {
      group.parallel_for(count, sycl::reduction(result, group, sycl::plus<>()),
                         [](sycl::id<1> i, auto &total) { total += static_cast<int>(i[0] % 3); });
    });
    queue.submit([](sycl::handler &group) { group.host_task([] {}); }).wait();
  }
  return sum;
}

struct lifetime {
  lifetime() { std::printf("loaded %d\n", sum_to(300'000)); }
  ~lifetime() {
    std::printf("unloaded %d\n", sum_to(600'000));
    std::fflush(stdout);
  }
} const watched;

} // namespace

extern "C" int plugin_sum(int count) { return sum_to(count); }
extern "C" int plugin_kernels() { return static_cast<int>(sycl::get_kernel_ids().size()); }
