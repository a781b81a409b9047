// Solves A x = b by LU factorisation, and checks the answer with the BLAS. Build it with -qmkl.
#include <oneapi/mkl.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  namespace blas = oneapi::mkl::blas::column_major;
  namespace lapack = oneapi::mkl::lapack;
  constexpr std::int64_t n = 500;
  constexpr auto plain = oneapi::mkl::transpose::nontrans;

  sycl::queue queue{sycl::aspect_selector(sycl::aspect::fp64), sycl::property::queue::in_order()};
  const std::int64_t room =
      std::max(lapack::getrf_scratchpad_size<double>(queue, n, n, n),
               lapack::getrs_scratchpad_size<double>(queue, plain, n, 1, n, n));
  double *a = sycl::malloc_device<double>(2 * n * n + 2 * n + room, queue);
  double *factors = a + n * n, *b = factors + n * n, *x = b + n, *scratchpad = x + n;
  auto *pivots = sycl::malloc_device<std::int64_t>(n, queue);
  double *residual = sycl::malloc_host<double>(1, queue);

  queue.parallel_for(sycl::range(n, n), [=](sycl::id<2> at) {
    const double column = at[0], row = at[1];
    a[at[0] * n + at[1]] = 1 / (1 + sycl::fabs(row - column));
    if (at[0] == 0) b[at[1]] = sycl::sin(row);
  });

  // The solver overwrites its arguments, and the check still needs them.
  blas::copy(queue, n * n, a, 1, factors, 1);
  blas::copy(queue, n, b, 1, x, 1);
  lapack::getrf(queue, n, n, factors, n, pivots, scratchpad, room);
  lapack::getrs(queue, plain, n, 1, factors, n, pivots, x, n, scratchpad, room);

  blas::gemv(queue, plain, n, n, 1, a, n, x, 1, -1, b, 1);
  blas::nrm2(queue, n, b, 1, residual);
  queue.wait_and_throw();
  std::printf("Solved %d equations: |Ax - b| = %.1e\n", static_cast<int>(n), *residual);

  sycl::free(residual, queue);
  sycl::free(pivots, queue);
  sycl::free(a, queue);
}
