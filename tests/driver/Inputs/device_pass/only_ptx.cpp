// As code that was only ever built for NVIDIA has it: the assembly has no test of the target.
#include <sycl/sycl.hpp>

int main() try {
  sycl::queue queue;
  float *out = sycl::malloc_shared<float>(1, queue);
  queue.single_task([out] { *out = 1; }).wait();
  std::printf("plain %g\n", *out);
  queue.single_task([out] {
#ifdef __SYCL_DEVICE_ONLY__
    asm("ex2.approx.f32 %0, %0;" : "+f"(*out));
#endif
    *out += 1;
  });
} catch (const sycl::exception &error) {
  std::puts(error.what());
}
