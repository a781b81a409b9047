// Products of matrices. In row-major each is the transposed product in column-major.
#include "libraries/math/blas/job.hpp"
#include "libraries/math/blas/mixed_product.hpp"
#include "libraries/math/blas/steps.hpp"

#include <cmath>

namespace sheaf::math::blas {
namespace {

constinit const function gemm_ex{"GemmEx"}, gemm_strided{"GemmStridedBatchedEx"},
    gemm_listed{"GemmBatchedEx"}, trsm_listed{"%trsmBatched"};

/// OpenBLAS's gemm uses one thread up to this many multiplications, and its others up to fewer.
constexpr double small_product = 64 * 64 * 64, small_triangle = 32 * 32 * 32;

matrix_product declare_product(job &work, transpose transa, transpose transb, index m, index n,
                               index k, const scalar &alpha, const array &a, index lda,
                               const array &b, index ldb, const scalar &beta, const array &c,
                               index ldc, bool fills_c = true) {
  work.check("transa", transa, a.type), work.check("transb", transb, b.type);
  work.size("n", n), work.size("m", m), work.size("k", k);
  work.is_empty_if(m == 0 || n == 0);
  work.apply_mode(a.type);
  const coefficient scale = work.factor("alpha", alpha), keep = work.factor("beta", beta);
  // Then A and B need not exist.
  if (scale.is_zero()) k = 0;
  matrix_product of{
      transa,
      transb,
      k,
      scale,
      keep,
      operand_matrix(work, "a", a, transa, m, k, "lda", lda),
      operand_matrix(work, "b", b, transb, k, n, "ldb", ldb),
      laid_out_matrix(work, "c", c, m, n, "ldc", ldc, fills_c ? use_with(keep) : use::update)};
  if (work.is_row_major()) std::swap(of.a, of.b), std::swap(of.transa, of.transb);
  return of;
}

void multiply_one(engine &on, const matrix_product &of) {
  if (!is_standard(of.a.type)) return mixed_product(on, of);
  on.call(function::of(op::gemm), of.c.type, of.transa, of.transb, of.c.rows, of.c.columns, of.k,
          of.alpha, on[of.a], of.a.step, on[of.b], of.b.step, of.beta, on[of.c], of.c.step);
}

/// cuBLAS cannot see the pointers in a list, and some of its kernels take them to be
/// aligned to 16 bytes. Reading the lists waits for the stream.
bool can_pass_lists(engine &on, const matrix_product &of) {
  if (of.a.type == element::c64) return true;
  std::uintptr_t addresses = 0;
  on.for_each_entry(false, [&](engine &entry) {
    for (const slot *const matrix : {&of.a, &of.b, &of.c})
      addresses |= std::bit_cast<std::uintptr_t>(entry[*matrix]);
  });
  return addresses % 16 == 0;
}

/// With cuBLAS's functions for any type.
void multiply_all(engine &on, const matrix_product &of) {
  const element result = of.c.type;
  const element factors = bytes_of(result) == 2 ? element::f32 : result;
  const int arithmetic = result == element::i32              ? cublas::compute_i32
                         : real_type(result) == element::f64 ? cublas::compute_f64
                         : on.allows_tf32                    ? cublas::compute_tf32
                                                             : cublas::compute_f32;
  const coefficient alpha = on.converted(of.alpha, factors), beta = on.converted(of.beta, factors);
  const int in = cublas::data_type(of.a.type), out = cublas::data_type(result);
  const auto call = [&](const function &wanted, const auto &...rest) {
    on.call_cublas(wanted, element::f32, of.transa, of.transb, of.c.rows, of.c.columns, of.k, alpha,
                   rest..., arithmetic, cublas::default_algorithm);
  };
  if (of.c.holds_pointers && can_pass_lists(on, of))
    call(gemm_listed, on.pointers(of.a), in, of.a.step, on.pointers(of.b), in, of.b.step, beta,
         on.pointers(of.c), out, of.c.step, on.entries);
  else if (of.c.holds_pointers || on.entries == 1)
    on.for_each_entry(false, [&](engine &entry) {
      call(gemm_ex, entry[of.a], in, of.a.step, entry[of.b], in, of.b.step, beta, entry[of.c], out,
           of.c.step);
    });
  else
    call(gemm_strided, on[of.a], in, of.a.step, batch_stride{of.a.stride}, on[of.b], in, of.b.step,
         batch_stride{of.b.stride}, beta, on[of.c], out, of.c.step, batch_stride{of.c.stride},
         on.entries);
}

/// cuBLAS takes bytes four at a time. For a result in integers it wants matrices that are aligned
/// to 16 bytes, and factors that are integers.
bool cublas_takes_bytes(std::initializer_list<index> sizes, const scalar &alpha, const array &a,
                        const array &b, const scalar &beta, const array &c) {
  const auto is_whole = [](const scalar &factor) {
    const double value = load(factor.type, factor.value).real();
    return !factor.pointer && value == std::trunc(value) && std::abs(value) <= INT16_MAX;
  };
  const index unit = c.type == element::f32 ? 4 : 16;
  const auto is_aligned = [=](const array &matrix) {
    return !matrix.holds_pointers && matrix.stride * bytes_of(matrix.type) % unit == 0 &&
           std::bit_cast<std::uintptr_t>(matrix.data.first) % unit == 0;
  };
  return std::ranges::all_of(sizes, [](index size) { return size % 4 == 0; }) && is_aligned(a) &&
         is_aligned(b) && is_aligned(c) &&
         (c.type == element::f32 || (is_whole(alpha) && is_whole(beta)));
}

/// A band of columns at a time. The square on the diagonal is computed whole, in a copy.
void multiply_triangle(engine &on, uplo part, const matrix_product &of) {
  const element type = of.c.type;
  const index n = of.c.rows, band = std::min<index>(n, on.is_cuda() ? 512 : 128);
  const matrix_view square{on.scratch(type, band * band), band};
  void *const room = on.is_cuda() ? on.scratch(type, band * band) : nullptr;
  const auto in_c = [&](index i, index j) {
    return matrix_view{advance(type, on[of.c], i + j * of.c.step), of.c.step};
  };
  const auto multiply = [&](index top, index rows, index left, index columns, matrix_view to) {
    const index down = of.transa == transpose::nontrans ? 1 : of.a.step;
    const index across = of.transb == transpose::nontrans ? of.b.step : 1;
    on.call(function::of(op::gemm), type, of.transa, of.transb, rows, columns, of.k, of.alpha,
            advance(type, on[of.a], of.k == 0 ? 0 : top * down), of.a.step,
            advance(type, on[of.b], of.k == 0 ? 0 : left * across), of.b.step, of.beta, to.first,
            to.leading);
  };
  for (index left = 0; left < n; left += band) {
    const index width = std::min(band, n - left);
    assign(on, type, width, width, in_c(left, left), square);
    multiply(left, width, left, width, square);
    copy_triangle(on, type, part, width, square, in_c(left, left), room);
    const index top = part == uplo::upper ? 0 : left + width;
    if (const index rows = part == uplo::upper ? left : n - top)
      multiply(top, rows, left, width, in_c(top, left));
  }
}

} // namespace

sycl::event general_product(const request &asked, transpose transa, transpose transb, index m,
                            index n, index k, const scalar &alpha, const array &a, index lda,
                            const array &b, index ldb, const scalar &beta, const array &c,
                            index ldc) {
  job work(asked, a.type == element::i8 &&
                      !cublas_takes_bytes({m, n, k, lda, ldb, ldc}, alpha, a, b, beta, c));
  const matrix_product of =
      declare_product(work, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  return work.run_whole([of](engine &on) {
    const bool is_plain = on.entries == 1 && !of.c.holds_pointers && is_standard(of.a.type);
    if (is_plain) return multiply_one(on, of);
    if (on.is_cuda()) return multiply_all(on, of);
    on.for_each_entry(at_most(small_product, of.c.rows, of.c.columns, of.k),
                      [&](engine &entry) { multiply_one(entry, of); });
  });
}

sycl::event biased_product(const request &asked, transpose transa, transpose transb, offset shape,
                           index m, index n, index k, const scalar &alpha, const array &a,
                           index lda, int ao, const array &b, index ldb, int bo, const scalar &beta,
                           const array &c, index ldc, const array &co) {
  job work(asked, true);
  if (shape != offset::fix) work.check("offset_type", shape);
  const matrix_product of =
      declare_product(work, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  const bool by_row = shape == offset::column, by_column = shape == offset::row;
  const index count = by_row ? m : by_column ? n : 1;
  biases added{ao, bo, work.vector("co", co, count, nullptr, 1, use::read), by_row, by_column};
  if (work.is_row_major()) std::swap(added.a, added.b), std::swap(added.down, added.across);
  return work.run([=](engine &on) { mixed_product(on, of, &added); });
}

sycl::event triangle_of_product(const request &asked, uplo part, transpose transa, transpose transb,
                                index n, index k, const scalar &alpha, const array &a, index lda,
                                const array &b, index ldb, const scalar &beta, const array &c,
                                index ldc) {
  job work(asked);
  work.check("upper_lower", part);
  const matrix_product of =
      declare_product(work, transa, transb, n, n, k, alpha, a, lda, b, ldb, beta, c, ldc, false);
  if (work.is_row_major()) part = flipped(part);
  return work.run([=](engine &on) { multiply_triangle(on, part, of); });
}

sycl::event symmetric_product(const request &asked, side where, uplo part, index m, index n,
                              const scalar &alpha, const array &a, index lda, const array &b,
                              index ldb, const scalar &beta, const array &c, index ldc) {
  job work(asked);
  work.check("left_right", where), work.check("upper_lower", part);
  work.size("m", m), work.size("n", n);
  work.is_empty_if(m == 0 || n == 0);
  work.apply_mode(c.type);
  const coefficient scale = work.factor("alpha", alpha), keep = work.factor("beta", beta);
  const index order = where == side::left ? m : n;
  const slot square = work.matrix("a", a, order, order, "lda", lda, use::read);
  const slot other = laid_out_matrix(work, "b", b, m, n, "ldb", ldb, use::read);
  const slot sum = laid_out_matrix(work, "c", c, m, n, "ldc", ldc, use_with(keep));
  if (work.is_row_major()) where = flipped(where), part = flipped(part);
  return work.run([=, routine = asked.routine](engine &on) {
    on.call(function::of(routine), sum.type, where, part, sum.rows, sum.columns, scale, on[square],
            square.step, on[other], other.step, keep, on[sum], sum.step);
  });
}

sycl::event symmetric_rank_k(const request &asked, uplo part, transpose trans, index n, index k,
                             const scalar &alpha, const array &a, index lda, const array &b,
                             index ldb, const scalar &beta, const array &c, index ldc) {
  job work(asked);
  const op routine = asked.routine;
  const bool is_hermitian = routine == op::herk || routine == op::her2k;
  const bool has_two = routine == op::syr2k || routine == op::her2k;
  const transpose turned = is_hermitian ? transpose::conjtrans : transpose::trans;
  work.check("upper_lower", part), work.check("trans", trans, c.type);
  work.require(trans == transpose::nontrans || trans == turned,
               is_hermitian ? "trans must be nontrans or conjtrans"
                            : "trans must be nontrans or trans");
  work.size("n", n), work.size("k", k);
  work.is_empty_if(n == 0);
  work.apply_mode(c.type);
  const coefficient scale = work.factor("alpha", alpha), keep = work.factor("beta", beta);
  slot x = operand_matrix(work, "a", a, trans, n, k, "lda", lda);
  slot y = has_two ? operand_matrix(work, "b", b, trans, n, k, "ldb", ldb) : x;
  const slot sum = work.matrix("c", c, n, n, "ldc", ldc, use::update);
  if (work.is_row_major()) {
    part = flipped(part);
    trans = trans == turned ? transpose::nontrans : turned;
    std::swap(x, y);
  }
  const auto update = [=](engine &on) {
    const auto call = [&](const auto &...terms) {
      on.call(function::of(routine), sum.type, part, trans, n, k, terms..., on[sum], sum.step);
    };
    switch (routine) {
    case op::herk: return call(real{scale}, on[x], x.step, real{keep});
    case op::her2k: return call(scale, on[x], x.step, on[y], y.step, real{keep});
    case op::syr2k: return call(scale, on[x], x.step, on[y], y.step, keep);
    default: return call(scale, on[x], x.step, keep);
    }
  };
  return work.run(update, at_most(small_triangle, n, n, k));
}

sycl::event triangle_on_matrix(const request &asked, side where, uplo part, transpose trans,
                               diag unit, index m, index n, const scalar &alpha, const array &a,
                               index lda, const array &b, index ldb, const scalar &beta,
                               const array *c, index ldc) {
  job work(asked);
  const op routine = asked.routine;
  const element type = b.type;
  work.check("left_right", where), work.check("upper_lower", part);
  work.check("trans", trans, type), work.check("unit_diag", unit);
  work.size("m", m), work.size("n", n);
  work.is_empty_if(m == 0 || n == 0);
  work.apply_mode(type);
  const coefficient scale = work.factor("alpha", alpha), keep = work.factor("beta", beta);
  const index order = where == side::left ? m : n;
  const slot triangle = work.matrix("a", a, order, order, "lda", lda, use::read);
  const slot other = laid_out_matrix(work, "b", b, m, n, "ldb", ldb, c ? use::read : use::update);
  if (work.is_row_major()) where = flipped(where), part = flipped(part), std::swap(m, n);

  const auto apply = [=](engine &on, const matrix_view &to) {
    // cuBLAS's trmm is told where the result goes.
    if (routine == op::trmm && on.is_cuda())
      on.call_cublas(function::of(routine), type, where, part, trans, unit, m, n, scale,
                     on[triangle], triangle.step, to.first, to.leading, to.first, to.leading);
    else
      on.call(function::of(routine), type, where, part, trans, unit, m, n, scale, on[triangle],
              triangle.step, to.first, to.leading);
  };
  if (c) {
    const slot sum = work.matrix("c", *c, m, n, "ldc", ldc, use_with(keep));
    return work.run([=](engine &on) {
      const matrix_view copy{on.scratch(type, m * n), m}, result{on[sum], sum.step};
      assign(on, type, m, n, {on[other], other.step}, copy);
      apply(on, copy);
      combine(on, type, m, n, {type, 1}, copy, keep, result, result);
    });
  }
  return work.run_whole([=](engine &on) {
    if (on.is_cuda() && (on.entries > 1 || other.holds_pointers))
      return on.call_cublas(trsm_listed, type, where, part, trans, unit, m, n, scale,
                            on.pointers(triangle), triangle.step, on.pointers(other), other.step,
                            on.entries);
    on.for_each_entry(at_most(small_triangle, m, n, order),
                      [&](engine &entry) { apply(entry, {entry[other], other.step}); });
  });
}

} // namespace sheaf::math::blas
