// A reduction: pi as the integral of 4 / (1 + x^2) from 0 to 1, timed by the device.
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  constexpr std::size_t slices = 10'000'000;
  constexpr double width = 1.0 / slices;

  sycl::queue queue{sycl::aspect_selector(sycl::aspect::fp64),
                    sycl::property::queue::enable_profiling()};
  double *pi = sycl::malloc_shared<double>(1, queue);
  *pi = 0;

  sycl::event done = queue.parallel_for(sycl::range(slices), sycl::reduction(pi, sycl::plus<>()),
                                        [=](sycl::id<1> slice, auto &sum) {
                                          const double x = (slice[0] + 0.5) * width;
                                          sum += 4 * width / (1 + x * x);
                                        });
  done.wait();

  namespace profiling = sycl::info::event_profiling;
  const auto nanoseconds = done.get_profiling_info<profiling::command_end>() -
                           done.get_profiling_info<profiling::command_start>();
  std::printf("pi = %.9f, in %.2f ms\n", *pi, nanoseconds / 1e6);
  sycl::free(pi, queue);
}
