// LU factorisations through Sheaf, against LAPACK, cuSOLVER or cuBLAS called directly in the same
// run.
//   sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -qmkl lu.cpp
#include "direct.hpp"

#include <oneapi/mkl/lapack.hpp>

#include <random>

namespace {

namespace lapack = oneapi::mkl::lapack;
using bench::step;

/// `count` dense matrices of order `n`.
struct problem {
  sycl::queue &queue;
  int n, count;
  double *a;
  std::int64_t *pivots;

  double *matrix(int item) const { return a + std::int64_t{n} * n * item; }
};

step with_lapack(const problem &p) {
  static const bench::library lapack{"libopenblas.so.0", "liblapack.so.3"};
  return [=] {
    int info = 0;
    for (int item = 0; item < p.count; ++item)
      lapack.call<void>("dgetrf_", &p.n, &p.n, p.matrix(item), &p.n, p.pivots, &info);
  };
}

// As a careful CUDA program does, each of these reads `info` back.
step with_cuda(const problem &p) {
  static const bench::library cusolver{"libcusolver.so.12", "libcusolver.so.11"};
  static const bench::library cublas{"libcublas.so.13", "libcublas.so.12", "libcublas.so.11"};
  static const bench::cuda_stream stream(p.queue);
  int *const infos = sycl::malloc_device<int>(p.count, p.queue);
  int *const host_infos = sycl::malloc_host<int>(p.count, p.queue);
  const auto finish = [=] {
    stream.driver.run("cuMemcpyAsync", host_infos, infos, p.count * sizeof(int), stream.handle);
    stream.wait();
  };
  void *handle = nullptr;
  if (p.count > 1) {
    cublas.run("cublasCreate_v2", &handle);
    cublas.run("cublasSetStream_v2", handle, stream.handle);
    double **const table = sycl::malloc_device<double *>(p.count, p.queue);
    p.queue
        .parallel_for(p.count, [=, a = p.a, size = p.n * p.n](
                                   std::size_t item) { table[item] = a + item * size; })
        .wait();
    return [=] {
      cublas.run("cublasDgetrfBatched", handle, p.n, table, p.n, p.pivots, infos, p.count),
          finish();
    };
  }
  int size = 0;
  cusolver.run("cusolverDnCreate", &handle);
  cusolver.run("cusolverDnSetStream", handle, stream.handle);
  cusolver.run("cusolverDnDgetrf_bufferSize", handle, p.n, p.n, p.a, p.n, &size);
  double *const work = sycl::malloc_device<double>(size, p.queue);
  return [=] {
    cusolver.run("cusolverDnDgetrf", handle, p.n, p.n, p.a, p.n, work, p.pivots, infos), finish();
  };
}

void measure(sycl::queue &queue, int n, int count) {
  const std::int64_t size = std::int64_t{n} * n;
  std::vector<double> values(size * count);
  std::generate(values.begin(), values.end(),
                [engine = std::minstd_rand(n)]() mutable { return engine() * 0x1p-30 - 1; });
  double *const original = sycl::malloc_device<double>(2 * values.size(), queue);
  const problem p{queue, n, count, original + values.size(),
                  sycl::malloc_device<std::int64_t>(n * count, queue)};
  queue.copy(values.data(), original, values.size());
  const step prepare = [&] { queue.copy(original, p.a, values.size()).wait(); };
  const step ours = [&] {
    if (count == 1)
      lapack::getrf(queue, n, n, p.a, n, p.pivots, nullptr, 0);
    else
      lapack::getrf_batch(queue, n, n, p.a, n, size, p.pivots, n, count, nullptr, 0);
    queue.wait_and_throw();
  };
  // Sheaf opens the library first, so both sides have its settings.
  prepare(), ours();
  const bool is_cuda = queue.get_backend() == sycl::backend::ext_oneapi_cuda;
  bench::compare(std::to_string(count) + " of order " + std::to_string(n), prepare, ours,
                 is_cuda ? with_cuda(p) : with_lapack(p));
  sycl::free(p.pivots, queue);
  sycl::free(original, queue);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::printf("%s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());
  const bool is_cuda = queue.get_backend() == sycl::backend::ext_oneapi_cuda;
  for (const int n : is_cuda ? std::vector{256, 1024, 4096, 8192} : std::vector{256, 1024, 2048})
    measure(queue, n, 1);
  measure(queue, 32, is_cuda ? 50'000 : 2000);
}
