// Multiplies on the device and on the host, and says how it was built.
#include <mkl.h>
#include <oneapi/mkl/blas.hpp>

int main() {
  sycl::queue queue;
  auto *const x = sycl::malloc_shared<double>(3, queue);
  x[0] = 3, x[1] = 4;
  oneapi::mkl::blas::dot(queue, 2, x, 1, x, 1, x + 2).wait();
  std::printf("%g and %g, %zu bytes, %d threads\n", x[2], cblas_ddot(2, x, -1, x, 1),
              sizeof(MKL_INT), mkl_get_max_threads());
  sycl::free(x, queue);
}
