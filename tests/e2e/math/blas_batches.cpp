// BUILD: -O0 -qmkl
// The BLAS's batches and mixed types, its ways of taking arguments, and what it refuses.
// NOT ON x86_64-w64-mingw32: Debian has no OpenBLAS for Windows
#include "blas_reference.hpp"
#include "gate.hpp"

#include <oneapi/math.hpp>

namespace {

using namespace blas_test;
using complex_float = std::complex<float>;
using sycl::half;
using entries = std::vector<dense>;
constexpr auto N = transpose::N, Tr = transpose::T, C = transpose::C;
constexpr size count = 3;

entries each(const std::function<dense(size)> &entry) { return {entry(0), entry(1), entry(2)}; }
entries several(size rows, size columns) {
  return each([&](size) { return any(rows, columns); });
}

/// The pointers to a batch's entries, in the device's memory.
template <class T> class listed {
public:
  explicit listed(held<T> &batch) : m_list(sycl::malloc_device<T *>(count, g_queue)) {
    const std::array host{*batch, *batch + batch.stride, *batch + 2 * batch.stride};
    g_queue.copy(host.data(), m_list, count).wait();
  }
  listed(const listed &) = delete;
  listed &operator=(const listed &) = delete;
  ~listed() {
    g_queue.wait();
    sycl::free(static_cast<void *>(m_list), g_queue);
  }
  T **operator*() const { return m_list; }

private:
  T **m_list;
};

// There are three groups, of which the second is empty.
constexpr size sizes[] = {2, 0, 1};
template <class T> std::array<T, 3> thrice(T value) { return {value, value, value}; }
#define ALL(value) thrice(value).data()
#define LIST(batch) *listed(batch)

template <class T, bool B> void strided_batches() {
  constexpr size m = 5, n = 3;
  const number alpha = factor(2), beta = factor(-3);
  const T p = as<T>(alpha), q = as<T>(beta);
  const entries g = several(m, n), u = several(m, 1);
  held<T, B> a(g, full(m, n)), c(g, full(m, n, 1)), b(several(n, m), full(n, m));
  for (const size inc : {1, -2}) {
    const entries v = several(m, 1), w = several(n, 1);
    held<T, B> x(u, strided(m, inc)), y(v, strided(m, 1)), z(w, strided(n, 2));
    BLAS(axpy_batch, m, p, *x, inc, x.stride, *y, 1, y.stride, count);
    y.expect("axpy_batch", each([&](size i) { return alpha * u[i] + v[i]; }));
    BLAS(copy_batch, m, *x, inc, x.stride, *y, 1, y.stride, count);
    y.expect("copy_batch", u);
    BLAS(gemv_batch, C, m, n, p, *a, a.step, a.stride, *x, inc, 0, q, *z, 2, z.stride, count);
    z.expect("gemv_batch", each([&](size i) { return alpha * op(C, g[i]) * u[0] + beta * w[i]; }));
    BLAS(dgmm_batch, side::L, m, n, *a, a.step, a.stride, *x, inc, x.stride, *c, c.step, c.stride,
         count);
    c.expect("dgmm_batch", each([&](size e) {
               return dense(m, n, [&](size i, size j) { return g[e](i, j) * u[e](i, 0); });
             }));
  }
  BLAS(omatcopy_batch, C, m, n, p, *a, a.step, a.stride, *b, b.step, b.stride, count);
  b.expect("omatcopy_batch", each([&](size i) { return alpha * op(C, g[i]); }));
  BLAS(omatadd_batch, N, C, m, n, q, *a, a.step, a.stride, 1, *b, b.step, b.stride, *c, c.step,
       c.stride, count);
  c.expect("omatadd_batch", each([&](size i) { return (beta + std::conj(alpha)) * g[i]; }));

  const entries f = several(m, m),
                t = each([](size) { return triangular(m, uplo::L, diag::N, m); });
  held<T, B> square(f, full(m, m)), lower(f, only(uplo::L, full(m, m))),
      triangle(t, only(uplo::L, full(m, m)));
  BLAS(imatcopy_batch, Tr, m, m, p, *square, square.step, square.step, square.stride, count);
  square.expect("imatcopy_batch", each([&](size i) { return alpha * op(Tr, f[i]); }));
  BLAS(syrk_batch, uplo::L, N, m, n, p, *a, a.step, a.stride, q, *lower, lower.step, lower.stride,
       count);
  lower.expect("syrk_batch",
               each([&](size i) { return alpha * g[i] * op(Tr, g[i]) + beta * f[i]; }));
  held<T, B> sides(each([&](size i) { return t[i] * g[i]; }), full(m, n));
  BLAS(trsm_batch, side::L, uplo::L, N, diag::N, m, n, p, *triangle, triangle.step, triangle.stride,
       *sides, sides.step, sides.stride, count);
  sides.expect("trsm_batch", each([&](size i) { return alpha * g[i]; }), rounding<T>());
  BLAS(gemm_batch, N, C, m, m, n, p, *a, a.step, a.stride, *a, a.step, 0, 0, *square, square.step,
       square.stride, count);
  square.expect("gemm_batch", each([&](size i) { return alpha * g[i] * op(C, g[0]); }));
}

template <class T, class Int> void grouped_batches() {
  constexpr Int m = 5, n = 3, one = 1, back = -2, groups[] = {2, 0, 1};
  const number alpha = factor(2), beta = factor(-3);
  // The last group has factors of its own.
  const T p[] = {as<T>(alpha), 0, as<T>(beta)};
  const auto own = [&](size entry) { return entry == 2 ? beta : alpha; };
  const entries g = several(m, n), u = several(m, 1), v = several(m, 1), w = several(n, 1);
  held<T> a(g, full(m, n)), c(g, full(m, n)), b(several(n, m), full(n, m));
  held<T> x(u, strided(m, back)), y(v, strided(m, 1)), z(w, strided(n, 1));
  const auto lda = thrice<Int>(a.step), ldb = thrice<Int>(b.step);
  BLAS(axpy_batch, ALL(m), p, LIST(x), ALL(back), LIST(y), ALL(one), 3, groups);
  y.expect("axpy_batch", each([&](size i) { return own(i) * u[i] + v[i]; }));
  BLAS(copy_batch, ALL(m), LIST(x), ALL(back), LIST(y), ALL(one), 3, groups);
  y.expect("copy_batch", u);
  BLAS(gemv_batch, ALL(C), ALL(m), ALL(n), p, LIST(a), lda.data(), LIST(y), ALL(one), p, LIST(z),
       ALL(one), 3, groups);
  z.expect("gemv_batch", each([&](size i) { return own(i) * (op(C, g[i]) * u[i] + w[i]); }));
  BLAS(dgmm_batch, ALL(side::L), ALL(m), ALL(n), LIST(a), lda.data(), LIST(x), ALL(back), LIST(c),
       lda.data(), 3, groups);
  c.expect("dgmm_batch", each([&](size e) {
             return dense(m, n, [&](size i, size j) { return g[e](i, j) * u[e](i, 0); });
           }));
  BLAS(omatcopy_batch, ALL(Tr), ALL(m), ALL(n), p, LIST(a), lda.data(), LIST(b), ldb.data(), 3,
       groups);
  b.expect("omatcopy_batch", each([&](size i) { return own(i) * op(Tr, g[i]); }));
  BLAS(omatadd_batch, ALL(N), ALL(Tr), ALL(m), ALL(n), p, LIST(a), lda.data(), p, LIST(b),
       ldb.data(), LIST(c), lda.data(), 3, groups);
  c.expect("omatadd_batch", each([&](size i) { return (own(i) + own(i) * own(i)) * g[i]; }));

  const entries f = several(m, m),
                t = each([](size) { return triangular(m, uplo::U, diag::N, m); });
  held<T> square(f, full(m, m)), upper(f, only(uplo::U, full(m, m))),
      triangle(t, only(uplo::U, full(m, m)));
  const auto ld = thrice<Int>(square.step);
  BLAS(imatcopy_batch, ALL(C), ALL(m), ALL(m), p, LIST(square), ld.data(), ld.data(), 3, groups);
  square.expect("imatcopy_batch", each([&](size i) { return own(i) * op(C, f[i]); }));
  BLAS(syrk_batch, ALL(uplo::U), ALL(N), ALL(m), ALL(n), p, LIST(a), lda.data(), p, LIST(upper),
       ld.data(), 3, groups);
  upper.expect("syrk_batch", each([&](size i) { return own(i) * (g[i] * op(Tr, g[i]) + f[i]); }));
  held<T> sides(each([&](size i) { return t[i] * g[i]; }), full(m, n));
  BLAS(trsm_batch, ALL(side::L), ALL(uplo::U), ALL(N), ALL(diag::N), ALL(m), ALL(n), p,
       LIST(triangle), ld.data(), LIST(sides), lda.data(), 3, groups);
  sides.expect("trsm_batch", each([&](size i) { return own(i) * g[i]; }), rounding<T>());
}

/// gemm and both its batches. Multiples of 4 are what cuBLAS takes of bytes.
template <class In, class Out> void products() {
  using scalar =
      std::conditional_t<std::is_integral_v<Out> || std::is_same_v<Out, bfloat16>, float, Out>;
  for (const auto &[m, n, k] : {std::array<size, 3>{5, 3, 7}, {8, 4, 4}, {4, 4, 0}})
    for (const transpose transa : {N, Tr})
      for (const transpose transb : {N, Tr}) {
        const entries g = several(m, k), h = several(k, n);
        entries sum = several(m, n);
        const auto stored = [](transpose trans, const entries &wanted) {
          const entries turned = each([&](size i) { return op(trans, wanted[i]); });
          storage how = full(turned[0].rows, turned[0].columns, 4);
          how.length += 3;
          return held<In>(turned, how);
        };
        held<In> a = stored(transa, g), b = stored(transb, h);
        held<Out> c(sum, full(m, n, 4));
        const auto advance = [&](size done) {
          return sum = each(
                     [&](size i) { return i < done ? 2 * g[i] * h[i] + -1 * sum[i] : sum[i]; });
        };
        BLAS(gemm, transa, transb, m, n, k, 2.0, *a, a.step, *b, b.step, -1, *c, c.step);
        c.expect("gemm", advance(1));
        BLAS(gemm_batch, transa, transb, m, n, k, 2, *a, a.step, a.stride, *b, b.step, b.stride, -1,
             *c, c.step, c.stride, count);
        c.expect("strided gemm_batch", advance(count));
        BLAS(gemm_batch, ALL(transa), ALL(transb), ALL(m), ALL(n), ALL(k), ALL(scalar(2)), LIST(a),
             ALL(a.step), LIST(b), ALL(b.step), ALL(scalar(-1)), LIST(c), ALL(c.step), 3, sizes);
        c.expect("grouped gemm_batch", advance(count));
      }
}

/// Sizes that take more than one tile, band or worker.
template <class In, class Out> void large_sizes() {
  for (const auto &[m, n, k] : {std::array<size, 3>{2051, 2, 3}, {2, 2051, 3}, {67, 2, 1031}}) {
    const dense g = any(m, k), h = any(k, n), before = any(m, n);
    held<In> a(op(Tr, g), full(k, m)), b(h, full(k, n));
    held<Out> c(before, full(m, n));
    BLAS(gemm, Tr, N, m, n, k, 1, *a, a.step, *b, b.step, 1, *c, c.step);
    c.expect("gemm", g * h + before);
  }
  if constexpr (std::is_same_v<Out, float>) {
    const size n = g_queue.get_device().is_gpu() ? 515 : 259;
    const dense u = any(n), before = any(n, n);
    held<float> x(u, full(n, 1)), c(before, only(uplo::L, full(n, n))), whole(before, full(n, n));
    BLAS(gemmtr, uplo::L, N, Tr, n, 1, 1, *x, x.step, *x, x.step, 1, *c, c.step);
    c.expect("gemmtr", u * op(Tr, u) + before);
    BLAS(imatcopy, Tr, n, n, 1, *whole, whole.step, whole.step);
    whole.expect("imatcopy", op(Tr, before));
  }
}

template <class A, class B> void biased_products() {
  constexpr size m = 5, n = 3, k = 7;
  const auto shifted = [](const dense &a) {
    return dense(a.rows, a.columns, [&](size i, size j) { return a(i, j) + 100.0; });
  };
  for (const offset shape : {offset::row, offset::column, offset::fix}) {
    const dense g = any(m, k), h = any(k, n), before = any(m, n), bias = any(m);
    held<A> a(shifted(g), full(m, k));
    held<B> b(shifted(shifted(h) + dense(k, n, [](size, size) { return -99; })), full(k, n));
    held<std::int32_t> c(before, full(m, n)), co(bias, strided(m, 1));
    BLAS(gemm_bias, N, N, shape, m, n, k, 2, *a, a.step, 100, *b, b.step, 101, 3, *c, c.step, *co);
    c.expect("gemm_bias",
             2 * g * h + 3 * before + dense(m, n, [&](size i, size j) {
               return bias(shape == offset::row ? j : shape == offset::column ? i : 0, 0);
             }));
  }
}

template <class T, bool B> void short_vectors() {
  constexpr size n = 5;
  dense u = any(n), v = any(n);
  held<T, B> x(u, strided(n, -2)), y(v, strided(n, 1)), result(0);
  BLAS(dot, n, *x, -2, *y, 1, *result);
  result.expect("dot", op(Tr, u) * v);
  BLAS(nrm2, n, *y, 1, *result);
  result.expect("nrm2", single(std::sqrt((op(Tr, v) * v)(0, 0))),
                std::numeric_limits<T>::epsilon());
  BLAS(axpy, n, 2, *x, -2, *y, 1);
  y.expect("axpy", v = 2 * u + v);
  BLAS(scal, n, -1, *x, -2);
  x.expect("scal", u = -1 * u);
  BLAS(rot, n, *x, -2, *y, 1, 2, 1);
  x.expect("rot", 2 * u + v), y.expect("rot", 2 * v + -1 * u);
}

/// The first term would swallow the others in a float.
template <class T, bool B> void sums_in_double() {
  constexpr size n = 1031;
  const dense u(n, 1, [](size i, size) { return i == 0 ? 1 << 25 : 1; });
  held<float, B> x(u, strided(n, 1)), y(single(1), strided(1, 1)), narrow(0);
  held<T, B> wide(0);
  BLAS(dot, n, *x, 1, *y, 0, *wide);
  wide.expect("dot", single((1 << 25) + n - 1));
  BLAS(sdsdot, n, -0x1p25F, *x, 1, *y, 0, *narrow);
  narrow.expect("sdsdot", single(n - 1));
}

/// Each call uses the one before it, also as a factor, and none starts before the first's event.
template <class T, bool> void chain() {
  const dense u = any(3), g = any(3, 3);
  held<T> x(0 * u, strided(3, 1)), source(u, strided(3, 1)), y(u, strided(3, 1)), a(g, full(3, 3)),
      s(0);
  test::gate closed(g_queue);
  const sycl::event opened = closed.event;
  sycl::event last = BLAS(copy, 3, *source, 1, *x, 1, {opened});
  last = BLAS(copy, 0, *source, 1, *x, 1, {last});
  last = BLAS(dotc, 3, *x, 1, *x, 1, *s, {last});
  last = BLAS(gemv, C, 3, 3, *s, *a, a.step, *x, 1, 2, *y, 1, {last, opened});
  last =
      BLAS(gemm, N, N, 1, 1, 1, 0, *a, 1, *a, 1, -1, *s, 1, blas::compute_mode::standard, {last});
  last = BLAS(axpby, 3, value_or_pointer<T>(*s), *y, 1, {0, 1}, *x, 1, std::vector{last});
  closed.open();
  const number length = (op(C, u) * u)(0, 0);
  x.expect("chain", -length * (length * op(C, g) * u + 2 * u) + number(0, 1) * u);
}

void results_in_any_memory() {
  const dense u(4, 1, [](size i, size) { return i == 2 ? -4 : 0; });
  held<float> x(u, strided(4, 1));
  for (const auto kind : {sycl::usm::alloc::host, sycl::usm::alloc::shared}) {
    auto *const result = sycl::malloc<float>(1, g_queue, kind);
    blas::nrm2(g_queue, 4, *x, 1, result).wait();
    CHECK_EQ(*result, 4);
    sycl::free(result, g_queue);
  }
  float plain = 0;
  size position = 0;
  blas::dot(g_queue, 4, *x, 1, *x, 1, &plain).wait();
  blas::iamax(g_queue, 4, *x, 1, &position, {}).wait();
  CHECK(plain == 16 && position == 2);
}

void factor_of_zero_hides_nan() {
  const double nan = std::nan("");
  held<float> a(3), c(nan), y(nan), z(nan), w(nan);
  blas::gemm(g_queue, N, N, 1, 1, 1, 1, *a, 1, *a, 1, 0, *c, 1, {});
  blas::gemv(g_queue, N, 1, 1, 1, *a, 1, *a, 1, 0, *y, 1);
  blas::axpby(g_queue, 1, 3, *a, 1, 0, *z, 1);
  blas::omatadd(g_queue, N, N, 1, 1, 3, *a, 1, 0, nullptr, 0, *w, 1);
  for (held<float> *const result : {&c, &y, &z, &w}) result->expect("a factor of 0", single(9));
}

void other_spellings() {
  held<float> a(3), c(0);
  namespace math = oneapi::math;
  const math::backend_selector<math::backend::netlib> chosen{g_queue};
  math::blas::column_major::gemm(chosen, math::transpose::N, N, 1, 1, 1, 1, *a, 1, *a, 1, 0, *c, 1,
                                 blas::compute_mode::float_to_tf32 |
                                     blas::compute_mode::complex_3m);
  c.expect("oneapi::math", single(9));

  transpose trans = N;
  size one = 1;
  std::size_t entries_in_group = 1;
  float two = 2, *out = *c;
  const float *in = *a;
  const auto of = [](auto &value) { return sycl::span(&value, 1); };
  blas::gemm_batch(g_queue, of(trans), of(trans), of(one), of(one), of(one), of(two), of(in),
                   of(one), of(in), of(one), of(two), of(out), of(one), 1, of(entries_in_group));
  c.expect("spans", single(36));

  held<size> on_device(1);
  blas::copy_batch(g_queue, *on_device, &in, *on_device, &out, *on_device, 1, *on_device);
  c.expect("sizes on the device", single(3));
}

template <class Error, class Call> void expect_error(const char *cause, Call call) {
  try {
    call();
    FAIL("nothing was thrown for: ", cause);
  } catch (const Error &error) {
    if (!std::strstr(error.what(), cause)) FAIL("wrong message: ", error.what());
  }
}
#define REFUSED(cause, name, ...)                                                                  \
  expect_error<invalid_argument>(cause, [&] { blas::name(g_queue, __VA_ARGS__); })

void bad_arguments() {
  const dense g = any(3, 3);
  held<float> kept(g, full(3, 3, 0));
  held<complex_float> wide(g, full(3, 3, 0));
  float *const a = *kept;
  REFUSED("gemm: m is -1", gemm, N, N, -1, 3, 3, 1, a, 3, a, 3, 0, a, 3);
  REFUSED("lda is 2, but must be at least 3", gemm, N, N, 3, 1, 1, 1, a, 2, a, 1, 0, a, 3);
  REFUSED("ldc is 2", row_major::gemm, N, N, 1, 3, 1, 1, a, 1, a, 3, 0, a, 2);
  REFUSED("lda is 2", gbmv, N, 3, 3, 1, 1, 1, a, 2, a, 1, 0, a, 1);
  REFUSED("incx must not be 0", trsv, uplo::U, N, diag::N, 3, a, 3, a, 0);
  REFUSED("x is null", axpy, 3, 1, nullptr, 1, a, 1);
  REFUSED("trans has no valid value", gemv, static_cast<transpose>(9), 1, 1, 1, a, 1, a, 1, 0, a,
          1); // NOLINT(clang-analyzer-*)
  REFUSED("nontrans or conjtrans", herk, uplo::U, Tr, 3, 3, 1, *wide, 3, 0, *wide, 3);
  REFUSED("gemm_batch: batch_size is -1", gemm_batch, N, N, 1, 1, 1, 1, a, 1, 1, a, 1, 1, 0, a, 1,
          1, -1);
  REFUSED("the stride of y is 0", axpy_batch, 1, 1, a, 1, 1, a, 1, 0, 2);
  REFUSED("must not be transposed", omatadd, Tr, N, 3, 3, 1, a, 3, 0, a, 3, a, 3);
  sycl::buffer<float> few(2);
  REFUSED("its buffer has 8", scal, 3, 2, few, 1);
  const size lengths[] = {1, 1, -1};
  REFUSED("n is -1", axpy_batch, lengths, ALL(1.0F), ALL(a), ALL(size{1}), ALL(a), ALL(size{1}), 3,
          sizes);
  expect_error<unimplemented>("compute_mode", [&] {
    blas::gemm(g_queue, N, N, 1, 1, 1, 1, a, 1, a, 1, 0, a, 1, blas::compute_mode::force_alternate);
  });
  if (g_queue.get_backend() != sycl::backend::ext_oneapi_cuda)
    expect_error<unimplemented>("32 bits", [&] { blas::scal(g_queue, size{1} << 32, 2, a, 1); });
  kept.expect("refused calls", g);
}

} // namespace

int main() {
  RUN(strided_batches, float, false);
  RUN(strided_batches, number, true);
  RUN(grouped_batches, complex_float, size);
  RUN(grouped_batches, double, std::int32_t);
  RUN(products, float, float);
  RUN(products, number, number);
  RUN(products, half, half);
  RUN(products, half, float);
  RUN(products, bfloat16, bfloat16);
  RUN(products, bfloat16, float);
  RUN(products, std::int8_t, float);
  RUN(products, std::int8_t, std::int32_t);
  RUN(large_sizes, half, half);
  RUN(large_sizes, half, float);
  RUN(biased_products, std::int8_t, std::uint8_t);
  RUN(biased_products, std::uint8_t, std::int8_t);
  RUN(short_vectors, half, false);
  RUN(short_vectors, bfloat16, true);
  RUN(sums_in_double, double, false);
  RUN(chain, complex_float, false);
  g_is_complex = g_is_row_major = false;
  g_case = "the interface";
  results_in_any_memory();
  factor_of_zero_hides_nan();
  other_spellings();
  bad_arguments();
  return g_failures == 0 ? 0 : 1;
}
