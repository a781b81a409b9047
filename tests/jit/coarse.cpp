// A large range runs its variant, whose threads take four work-items each.
// REQUIRES: built-cuda
// RUN: sheaf++ -fsycl -fsheaf-cpu-levels=1 %s -o %t
// RUN: %gpu TEST_CUDA_SHOW_GRIDS=1 SHEAF_SPECIALIZE=off %t | grep -x '1048576 threads'
// RUN: %gpu TEST_CUDA_SHOW_GRIDS=1 SHEAF_SPECIALIZE=eager %t | grep -x '262144 threads'
#include <sycl/sycl.hpp>

int main() {
  constexpr std::size_t count = 1 << 20;
  sycl::queue queue;
  char *const in = sycl::malloc_device<char>(count, queue);
  char *const out = sycl::malloc_device<char>(count, queue);
  queue.parallel_for(count, [=](std::size_t i) { out[i] = static_cast<char>(in[i] + 1); }).wait();
  sycl::free(in, queue);
  sycl::free(out, queue);
}
