// sparse::gemv against cuSPARSE called directly, or on the CPU against a plain threaded loop.
//   sheaf++ -fsycl -qmkl -O2 -fopenmp=libgomp bench/math/spmv.cpp
#include <oneapi/mkl/spblas.hpp>
#include <sycl/ext/oneapi/backend/cuda.hpp>

#include <dlfcn.h>

#include <random>

namespace {

namespace sparse = oneapi::mkl::sparse;

template <class T> T *on_device(sycl::queue &queue, const std::vector<T> &values) {
  T *const first = sycl::malloc_device<T>(values.size(), queue);
  queue.copy(values.data(), first, values.size()).wait();
  return first;
}

struct problem {
  std::int64_t rows, count;
  int *starts, *columns;
  double *values, *x, *y;
};

/// Each row has from 1 to `2 * mean - 1` entries, within `band` of the diagonal.
problem make(sycl::queue &queue, int rows, int mean, int band) {
  std::mt19937 dice(rows);
  std::vector<int> starts{0}, columns;
  for (int row = 0; row < rows; ++row) {
    for (auto left = 1 + dice() % (2 * mean - 1); left != 0; --left)
      columns.push_back(int((row + dice() % band) % rows));
    std::sort(columns.begin() + starts.back(), columns.end());
    columns.erase(std::unique(columns.begin() + starts.back(), columns.end()), columns.end());
    starts.push_back(int(columns.size()));
  }
  std::vector<double> x(rows);
  for (double &each : x) each = double(dice() % 8);
  return {rows,
          std::int64_t(columns.size()),
          on_device(queue, starts),
          on_device(queue, columns),
          on_device(queue, std::vector(columns.size(), 0.5)),
          on_device(queue, x),
          on_device(queue, x)};
}

template <class... Arguments> auto *function(const char *library, const char *name) {
  void *const found = dlsym(dlopen(library, RTLD_LAZY), name);
  if (!found) throw std::runtime_error(name + std::string(" is missing"));
  return reinterpret_cast<int (*)(Arguments...)>(found);
}

template <class... Arguments> void cusparse(const char *name, Arguments... arguments) {
  if (function<Arguments...>("libcusparse.so.12", name)(arguments...) != 0)
    throw std::runtime_error(name + std::string(" failed"));
}

/// Does `calls` products, and waits.
using side = std::function<void(int calls)>;

side by_cusparse(sycl::queue &queue, const problem &p) {
  constexpr int real64 = 1, index32 = 2;
  static const double one = 1, zero = 0;
  constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
  void *context = nullptr, *stream = nullptr, *handle = nullptr;
  queue
      .submit([&](sycl::handler &group) {
        group.host_task([&](const sycl::interop_handle &native) {
          context = native.get_native_context<cuda>();
        });
      })
      .wait();
  function<void *>("libcuda.so.1", "cuCtxSetCurrent")(context);
  function<void **, unsigned>("libcuda.so.1", "cuStreamCreate")(&stream, 1);
  void *a = nullptr, *x = nullptr, *y = nullptr;
  cusparse("cusparseCreate", &handle);
  cusparse("cusparseSetStream", handle, stream);
  cusparse("cusparseCreateCsr", &a, p.rows, p.rows, p.count, p.starts, p.columns, p.values, index32,
           index32, 0, real64);
  cusparse("cusparseCreateDnVec", &x, p.rows, p.x, real64);
  cusparse("cusparseCreateDnVec", &y, p.rows, p.y, real64);
  std::size_t bytes = 0;
  cusparse("cusparseSpMV_bufferSize", handle, 0, &one, a, x, &zero, y, real64, 0, &bytes);
  void *const memory = sycl::malloc_device(bytes + 1, queue);
  cusparse("cusparseSpMV_preprocess", handle, 0, &one, a, x, &zero, y, real64, 0, memory);
  auto *const multiply = function<void *, int, const double *, void *, void *, const double *,
                                  void *, int, int, void *>("libcusparse.so.12", "cusparseSpMV");
  auto *const wait = function<void *>("libcuda.so.1", "cuStreamSynchronize");
  return [=](int calls) {
    for (int i = 0; i < calls; ++i) multiply(handle, 0, &one, a, x, &zero, y, real64, 0, memory);
    wait(stream);
  };
}

side by_loop(const problem &p) {
  return [p](int calls) {
    for (int i = 0; i < calls; ++i) {
#pragma omp parallel for
      for (std::int64_t row = 0; row < p.rows; ++row) {
        double sum = 0;
        for (int k = p.starts[row]; k < p.starts[row + 1]; ++k)
          sum += p.values[k] * p.x[p.columns[k]];
        p.y[row] = sum;
      }
    }
  };
}

void measure(sycl::queue &queue, int rows, int mean, int band, int calls) {
  const problem p = make(queue, rows, mean, band);
  sparse::matrix_handle_t a = nullptr;
  sparse::init_matrix_handle(&a);
  sparse::set_csr_data(queue, a, rows, rows, oneapi::mkl::index_base::zero, p.starts, p.columns,
                       p.values);
  const side ours = [&](int count) {
    for (int i = 0; i < count; ++i)
      sparse::gemv(queue, oneapi::mkl::transpose::N, 1, a, p.x, 0, p.y);
    queue.wait_and_throw();
  };
  const std::array sides{ours, queue.get_device().is_cpu() ? by_loop(p) : by_cusparse(queue, p)};

  std::array best{1e9, 1e9};
  std::array<std::vector<double>, 2> results;
  for (int round = 0; round < 15; ++round)
    for (const int which : {0, 1}) {
      queue.fill(p.y, -1.0, rows).wait();
      sides[which](1);
      const auto start = std::chrono::steady_clock::now();
      sides[which](calls);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      best[which] = std::min(best[which], taken.count() / calls);
      results[which].resize(rows);
      queue.copy(p.y, results[which].data(), rows).wait();
    }
  if (results[0] != results[1]) throw std::runtime_error("the results differ");
  std::printf("%d rows, %lld entries: %.2f us, direct %.2f us, speed %.3f\n", rows,
              static_cast<long long>(p.count), best[0] * 1e6, best[1] * 1e6, best[1] / best[0]);
  sparse::release_matrix_handle(queue, &a).wait();
  for (void *const each : std::array<void *, 5>{p.starts, p.columns, p.values, p.x, p.y})
    sycl::free(each, queue);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::puts(queue.get_device().get_info<sycl::info::device::name>().c_str());
  const int calls = queue.get_device().is_cpu() ? 2 : 50;
  measure(queue, 2'000'000, 7, 2000, calls);
  measure(queue, 200'000, 64, 200'000, calls);
  measure(queue, 1000, 7, 1000, 1000);
}
