// BUILD: -O0 -qmkl
// BUILD: -O0 -qmkl -DSHEAF_LAPACK_THROWS
// How LAPACK calls are ordered, and how they report bad arguments and bad matrices.
// NOT ON x86_64-w64-mingw32: Debian has no OpenBLAS for Windows
#include "check.hpp"

#include <oneapi/mkl.hpp>

#include <future>

namespace {

namespace lapack = oneapi::mkl::lapack;
using oneapi::mkl::diag, oneapi::mkl::transpose, oneapi::mkl::uplo, std::int64_t;

// Programs check their results with the C interface, which oneapi/mkl.hpp brings.
static_assert(MKL_COL_MAJOR == LAPACK_COL_MAJOR);

#ifdef SHEAF_LAPACK_THROWS
constexpr bool calls_throw = true;
#else
constexpr bool calls_throw = false;
#endif

template <class T> struct on_device {
  on_device(sycl::queue &queue, const std::vector<T> &values)
      : queue(queue), size(values.size()), first(sycl::malloc_device<T>(size, queue)) {
    queue.copy(values.data(), first, size).wait();
  }
  on_device(const on_device &) = delete;
  ~on_device() { sycl::free(first, queue); }

  std::vector<T> read(const std::vector<sycl::event> &after = {}) const {
    std::vector<T> values(size);
    queue.copy(first, values.data(), size, after).wait();
    return values;
  }

  sycl::queue &queue;
  std::size_t size;
  T *first;
};
using floats = std::vector<float>;

int g_failures = 0;

/// The error must come from the call or from the handler, as the build asks, and satisfy
/// `is_right`.
template <class Error>
void expect_failure(sycl::queue &queue, const char *name, const std::function<void()> &call,
                    const std::function<bool(const Error &)> &is_right) {
  bool has_returned = false;
  try {
    call();
    has_returned = true;
    queue.wait_and_throw();
    std::cerr << name << " did not fail\n";
  } catch (const Error &error) {
    CHECK(has_returned != calls_throw);
    if (std::strstr(error.what(), name) && is_right(error)) return;
    std::cerr << name << " failed in the wrong way: " << error.what() << '\n';
  }
  ++g_failures;
}

void bad_matrices(sycl::queue &queue) {
  const on_device<int64_t> rows(queue, {1, 2});
  const auto fails = [&](const char *name, int64_t info, const floats &matrix,
                         const std::function<void(float *, float *)> &call) {
    const on_device<float> a(queue, matrix), b(queue, {1, 0, 0, -1, 0, 0});
    expect_failure<lapack::computation_error>(
        queue, name, [&] { call(a.first, b.first); },
        [&](const auto &error) { return error.info() == info; });
    return a.read();
  };
#define FAILS(name, info, matrix, ...)                                                             \
  fails(#name, info, matrix, [&](float *a, [[maybe_unused]] float *b) {                            \
    lapack::name(queue, __VA_ARGS__, nullptr, 0);                                                  \
  })
  const floats singular{1, 1, 4, 4}, indefinite{1, 2, 2, 4}, zero_corner{1, 0, 3, -0.0F};
  FAILS(getri, 2, zero_corner, 2, a, 2, rows.first);
  CHECK(FAILS(getrf, 2, singular, 2, 2, a, 2, rows.first) == floats{1, 1, 4, 0});
  FAILS(getrfnp, 2, singular, 2, 2, a, 2);
  FAILS(gesv, 2, singular, 2, 1, a, 2, rows.first, b, 2);
  FAILS(potrf, 2, indefinite, uplo::U, 2, a, 2);
  FAILS(potri, 2, zero_corner, uplo::U, 2, a, 2);
  FAILS(trtri, 2, zero_corner, uplo::U, diag::N, 2, a, 2);
  FAILS(trtrs, 2, zero_corner, uplo::U, transpose::N, diag::N, 2, 1, a, 2, b, 2);
  FAILS(gels, 2, zero_corner, transpose::N, 2, 2, 1, a, 2, b, 2);
  FAILS(sygvd, 4, indefinite, 1, oneapi::mkl::job::N, uplo::U, 2, a, 2, b, 2, b + 4);
#undef FAILS
}

/// Enough problems for several threads.
void bad_batches(sycl::queue &queue) {
  constexpr int64_t count = 5000, bad = 4321;
  floats values;
  for (int64_t item = 0; item < count; ++item)
    values.insert(values.end(), {item == 7 ? 0.0F : 4, 0, 0, item == bad ? 0.0F : 9});
  const on_device<int64_t> rows(queue, std::vector<int64_t>(2 * count));
  const auto is_right = [](const lapack::batch_error &error) {
    if (error.info() != 2 || error.ids() != std::vector<int64_t>{7, bad}) return false;
    try {
      std::rethrow_exception(error.exceptions().at(1));
    } catch (const lapack::exception &inner) {
      return inner.info() == 2;
    }
  };
  const auto fails = [&](const char *name, const std::function<void(float *, float *)> &call) {
    const on_device<float> a(queue, values), b(queue, values);
    expect_failure<lapack::batch_error>(queue, name, [&] { call(a.first, b.first); }, is_right);
    return a.read();
  };
#define FAILS(name, ...)                                                                           \
  fails(#name, [&](float *a, [[maybe_unused]] float *b) {                                          \
    lapack::name(queue, __VA_ARGS__, count, nullptr, 0);                                           \
  })
  CHECK(std::abs(FAILS(potrf_batch, uplo::L, 2, a, 2, 4).back() - 3) < 1e-6);
  FAILS(getrf_batch, 2, 2, a, 2, 4, rows.first, 2);
  FAILS(getrfnp_batch, 2, 2, a, 2, 4);
  FAILS(geinv_batch, 2, a, 2, 4);
  FAILS(gels_batch, transpose::N, 2, 2, 1, a, 2, 4, b, 2, 4);
  FAILS(trtrs_batch, uplo::L, transpose::N, diag::N, 2, 1, a, 2, 4, b, 2, 4);
#undef FAILS
}

void bad_arguments(sycl::queue &queue) {
  const on_device<float> a(queue, {1, 2, 3, 4});
  const auto refused = [&](int64_t info, const char *cause, const std::function<void()> &call) {
    try {
      call();
      FAIL("nothing was thrown for ", cause);
    } catch (const lapack::invalid_argument &error) {
      if (error.info() != info || !std::strstr(error.what(), cause))
        FAIL(error.what(), ", info ", error.info());
    }
  };
  refused(-2, "n is -1", [&] { lapack::potrf(queue, uplo::U, -1, a.first, 2, nullptr, 0); });
  refused(-4, "lda is 1", [&] { lapack::potrf(queue, uplo::U, 2, a.first, 1, nullptr, 0); });
  refused(-3, "lda is 1", [&] { lapack::potrf_scratchpad_size<float>(queue, uplo::U, 2, 1); });
  refused(-6, "scratchpad_size",
          [&] { lapack::potrf(queue, uplo::U, 2, a.first, 2, nullptr, -1); });
  refused(-5, "ipiv is null", [&] { lapack::getrf(queue, 2, 2, a.first, 2, nullptr, nullptr, 0); });
  refused(-5, "stride_a is 3",
          [&] { lapack::potrf_batch(queue, uplo::U, 2, a.first, 2, 3, 2, nullptr, 0); });
  refused(-2, "n is 2", [&] { lapack::orgqr(queue, 1, 2, 1, a.first, 1, a.first, nullptr, 0); });
  refused(-1, "jobz", [&] {
    lapack::syevd(queue, oneapi::mkl::job::A, uplo::U, 1, a.first, 1, a.first, nullptr, 0);
  });
  refused(-1, "trans", [&] {
    lapack::gels_scratchpad_size<std::complex<float>>(queue, transpose::T, 1, 1, 1, 1, 1);
  });
  sycl::buffer<float> small{sycl::range<1>(3)};
  refused(-3, "its buffer has 12", [&] { lapack::potrf(queue, uplo::U, 2, small, 2, small, 1); });
  try {
    lapack::potrf(queue, uplo::U, 1, a.first, int64_t{1} << 31, nullptr, 0);
    FAIL("a size was cut");
  } catch (const oneapi::mkl::unimplemented &error) {
    CHECK(std::strstr(error.what(), "32 bits"));
  }
  queue.wait_and_throw();
  CHECK(a.read() == floats{1, 2, 3, 4});
}

/// Groups of different sizes and an empty call, behind a gate. The sizes and the arrays of pointers
/// are gone by the time that it opens.
void chain(sycl::queue &queue) {
  const on_device<float> a(queue, {4, 0, 2, 1, 0, 2, 0, 0, 8}), b(queue, {2, 3, 4, 6, 8});
  const on_device<int64_t> pivots(queue, std::vector<int64_t>(5));
  std::promise<void> gate;
  if (calls_throw) gate.set_value();
  sycl::event last = queue.submit([&](sycl::handler &group) {
    group.host_task([opened = gate.get_future().share()] { opened.wait(); });
  });
  {
    std::vector<int64_t> orders{1, 0, 2}, sides{1, 1, 1}, sizes{1, 1, 2};
    std::vector<transpose> plain(3, transpose::N);
    std::vector<float *> matrices{a.first, nullptr, a.first + 1, a.first + 5},
        vectors{b.first, nullptr, b.first + 1, b.first + 3};
    std::vector<int64_t *> rows{pivots.first, nullptr, pivots.first + 1, pivots.first + 3};
    last = lapack::getrf_batch(queue, orders.data(), orders.data(), matrices.data(), orders.data(),
                               rows.data(), 3, sizes.data(), nullptr, 0, {last});
    last = lapack::potrf<float>(queue, uplo::U, 0, nullptr, 1, nullptr, 0, {last});
    last = lapack::getrs_batch(queue, plain.data(), orders.data(), sides.data(), matrices.data(),
                               orders.data(), rows.data(), vectors.data(), orders.data(), 3,
                               sizes.data(), nullptr, 0, {last});
    last = lapack::getrs(queue, transpose::N, 2, 1, a.first + 5, 2, pivots.first + 3, b.first + 3,
                         2, nullptr, 0, {last});
  }
  if (!calls_throw) gate.set_value();
  CHECK(b.read({last}) == floats{0.5, 2, 3, 1.5, 0.125});
  CHECK(pivots.read() == std::vector<int64_t>{1, 2, 2, 1, 2});
  queue.wait_and_throw();
}

} // namespace

int main() {
  sycl::queue queue(
      [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); });
  chain(queue);
  bad_arguments(queue);
  bad_batches(queue);
  bad_matrices(queue);
  return g_failures != 0;
}
