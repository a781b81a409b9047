// The BLAS through Sheaf, against OpenBLAS or cuBLAS called directly in the same run.
//   sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -qmkl blas.cpp
#include <oneapi/mkl.hpp>
#include <sycl/ext/oneapi/backend/cuda.hpp>

#include <dlfcn.h>

namespace {

namespace blas = oneapi::mkl::blas;
using step = std::function<void()>;
constexpr auto plain = oneapi::mkl::transpose::nontrans;
constexpr int chain_length = 1000;

[[noreturn]] void fail(const char *cause) {
  std::fprintf(stderr, "%s\n", cause);
  std::exit(1);
}

template <class Signature>
Signature *symbol(std::initializer_list<const char *> files, const char *name) {
  for (const char *const file : files)
    if (void *const library = dlopen(file, RTLD_LAZY))
      if (void *const found = dlsym(library, name)) return reinterpret_cast<Signature *>(found);
  fail(dlerror());
}

/// Both compute on square matrices, and add to their last argument.
struct library {
  std::function<void(int, const float *, const float *, float *)> gemm;
  std::function<void(int, const float *, float *)> axpy;
  step wait;
};

library openblas() {
  const auto files = {"libopenblas.so.0"};
  const auto gemm = symbol<void(int, int, int, int, int, int, float, const float *, int,
                                const float *, int, float, float *, int)>(files, "cblas_sgemm");
  const auto axpy =
      symbol<void(int, float, const float *, int, float *, int)>(files, "cblas_saxpy");
  return {[=](int n, const float *a, const float *b, float *c) {
            gemm(102, 111, 111, n, n, n, 1, a, n, b, n, 1, c, n);
          },
          [=](int n, const float *x, float *y) { axpy(n, 1, x, 1, y, 1); }, [] {}};
}

library cublas() {
  const auto files = {"libcublas.so.13", "libcublas.so.12", "libcublas.so.11"};
  const auto driver = {"libcuda.so.1"};
  const auto check = [](int status) {
    if (status != 0) fail("a call of cuBLAS or CUDA failed");
  };
  void *handle = nullptr, *stream = nullptr;
  check(symbol<int(void **)>(files, "cublasCreate_v2")(&handle));
  check(symbol<int(void **, unsigned)>(driver, "cuStreamCreate")(&stream, 1));
  check(symbol<int(void *, void *)>(files, "cublasSetStream_v2")(handle, stream));
  const auto gemm =
      symbol<int(void *, int, int, int, int, int, const float *, const float *, int, const float *,
                 int, const float *, float *, int)>(files, "cublasSgemm_v2");
  const auto axpy = symbol<int(void *, int, const float *, const float *, int, float *, int)>(
      files, "cublasSaxpy_v2");
  const auto wait = symbol<int(void *)>(driver, "cuStreamSynchronize");
  static constexpr float one = 1;
  return {[=](int n, const float *a, const float *b, float *c) {
            check(gemm(handle, 0, 0, n, n, n, &one, a, n, b, n, &one, c, n));
          },
          [=](int n, const float *x, float *y) { check(axpy(handle, n, &one, x, 1, y, 1)); },
          [=] { check(wait(stream)); }};
}

double seconds(const step &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Alternates, so that both meet the same noise, and prints the median of each.
void compare(const std::string &name, const step &ours, const char *peer_name, const step &peer) {
  constexpr int rounds = 41;
  ours(), peer();
  std::vector<double> own, other;
  for (int round = 0; round < rounds; ++round)
    own.push_back(seconds(ours)), other.push_back(seconds(peer));
  std::sort(own.begin(), own.end()), std::sort(other.begin(), other.end());
  const double first = own[rounds / 2], second = other[rounds / 2];
  std::printf("%-28s %9.3f ms, %s %9.3f ms: %.3f times as long\n", name.c_str(), first * 1e3,
              peer_name, second * 1e3, first / second);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  const bool is_cuda = queue.get_backend() == sycl::backend::ext_oneapi_cuda;
  const int large = is_cuda ? 4096 : 1024, middle = is_cuda ? 1024 : 256;
  const std::size_t elements = std::size_t{1} * large * large;
  float *const a = sycl::malloc_device<float>(3 * elements, queue);
  float *const b = a + elements, *const c = b + elements;
  queue.fill(a, 0.25F, 3 * elements).wait();
  std::printf("%s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());

  const library ours{[&](int n, const float *x, const float *y, float *z) {
                       blas::gemm(queue, plain, plain, n, n, n, 1, x, n, y, n, 1, z, n);
                     },
                     [&](int n, const float *x, float *y) { blas::axpy(queue, n, 1, x, 1, y, 1); },
                     [&] { queue.wait_and_throw(); }};
  ours.axpy(1, a, c), ours.wait();
  const library direct = is_cuda ? cublas() : openblas();
  const auto against_direct = [&](const std::string &name, int calls, const auto &call) {
    const auto with = [&](const library &chosen) {
      return [&] {
        for (int i = 0; i < calls; ++i) call(chosen);
        chosen.wait();
      };
    };
    compare(name, with(ours), "directly", with(direct));
  };
  against_direct("sgemm of " + std::to_string(large), 1,
                 [&](const library &with) { with.gemm(large, a, b, c); });
  against_direct("1000 sgemm of 32", chain_length,
                 [&](const library &with) { with.gemm(32, a, b, c); });
  against_direct("1000 saxpy of 1024", chain_length,
                 [&](const library &with) { with.axpy(1024, a, c); });

  // If the BLAS's threads and Sheaf's workers fought, taking turns would cost more.
  const auto product = [&] { ours.gemm(middle, a, b, c); };
  const auto kernel = [&] {
    queue.parallel_for(elements / 4, [=](std::size_t i) { c[i] = sycl::sin(a[i] + c[i]); });
  };
  constexpr int turns = 100;
  compare(
      "sgemm and kernels by turns",
      [&] {
        for (int i = 0; i < turns; ++i) product(), kernel();
        ours.wait();
      },
      "apart   ",
      [&] {
        for (int i = 0; i < turns; ++i) product();
        for (int i = 0; i < turns; ++i) kernel();
        ours.wait();
      });

  auto *const halves = sycl::malloc_device<sycl::half>(elements, queue);
  queue.fill(halves, sycl::half(0.25F), elements);
  compare(
      "gemm of halves",
      [&] {
        blas::gemm(queue, plain, plain, large, large, large, 1, halves, large, halves, large, 1, c,
                   large)
            .wait();
      },
      "sgemm   ", [&] { ours.gemm(large, a, b, c), ours.wait(); });
  sycl::free(halves, queue);
  sycl::free(a, queue);
}
