// Routines on a matrix and vectors.
//
// A row-major matrix is its transpose in column-major. That leaves some routines needing the
// conjugate of a matrix, which no BLAS offers, so they conjugate the vectors instead.
#include "libraries/math/blas/job.hpp"
#include "libraries/math/blas/steps.hpp"

namespace sheaf::math::blas {
namespace {

constinit const function gemv_listed{"%gemvBatched"}, gemv_strided{"%gemvStridedBatched"};

/// OpenBLAS's gemv uses one thread below this many elements.
constexpr double small_matrix = 9000;

// The BLAS's names say what a routine's matrix is like.
bool is_hermitian(op routine) { return name_of(routine)[0] == 'h'; }
bool is_band(op routine) { return name_of(routine)[1] == 'b'; }
bool is_packed(op routine) { return name_of(routine)[1] == 'p'; }

/// A symmetric, Hermitian or triangular matrix.
slot square(job &work, op routine, const array &a, index n, index k, index lda, use how) {
  if (!is_packed(routine))
    return work.matrix("a", a, is_band(routine) ? k + 1 : n, n, "lda", lda, how);
  work.require(n <= UINT32_MAX, "a would be larger than any memory");
  return work.vector("a", a, n % 2 == 0 ? n / 2 * (n + 1) : (n + 1) / 2 * n, nullptr, 1, how);
}

struct product {
  coefficient alpha, beta;
  slot a, x, y;
};

/// `multiply` computes y = alpha A x + beta y. This gives it the conjugate of A if asked to.
template <class Multiply>
void apply(engine &on, const product &of, bool conjugates, const Multiply &multiply) {
  if (!conjugates) return multiply(of.alpha, on[of.x], of.x.step, of.beta);
  const element type = of.y.type;
  const coefficient alpha(type, std::conj(on.value(of.alpha)));
  const coefficient beta(type, std::conj(on.value(of.beta)));
  void *const x = gathered_conjugate(on, of.x);
  if (!beta.is_zero()) conjugate(on, type, of.y.columns, on[of.y], of.y.step);
  multiply(alpha, x, index{1}, beta);
  conjugate(on, type, of.y.columns, on[of.y], of.y.step);
}

product declare_vectors(job &work, const scalar &alpha, const slot &a, const array &x, index x_size,
                        index incx, const scalar &beta, const array &y, index y_size, index incy) {
  const coefficient scale = work.factor("beta", beta);
  return {work.factor("alpha", alpha), scale, a,
          work.vector("x", x, x_size, "incx", incx, use::read),
          work.vector("y", y, y_size, "incy", incy, use_with(scale))};
}

/// CBLAS has complex symmetric matrices only at level 3.
void complex_symmetric_times_vector(engine &on, uplo part, const product &of) {
  const index n = of.y.columns;
  void *const y = gathered(on, of.y);
  on.call(function::of(op::symm), of.y.type, side::left, part, n, index{1}, of.alpha, on[of.a],
          of.a.step, gathered(on, of.x), n, of.beta, y, n);
  on.call_on_vectors(function::of(op::copy), of.y.type, n, y, index{1}, on[of.y], of.y.step);
}

void complex_symmetric_rank_1(engine &on, uplo part, const coefficient &alpha, const slot &x,
                              const slot *y, const slot &a) {
  const index n = x.columns;
  const coefficient one(a.type, 1);
  if (y)
    on.call(function::of(op::syr2k), a.type, part, transpose::nontrans, n, index{1}, alpha,
            gathered(on, x), n, gathered(on, *y), n, one, on[a], a.step);
  else
    on.call(function::of(op::syrk), a.type, part, transpose::nontrans, n, index{1}, alpha,
            gathered(on, x), n, one, on[a], a.step);
}

} // namespace

sycl::event general_times_vector(const request &asked, transpose trans, index m, index n, index kl,
                                 index ku, const scalar &alpha, const array &a, index lda,
                                 const array &x, index incx, const scalar &beta, const array &y,
                                 index incy) {
  job work(asked);
  const element type = y.type;
  work.check("trans", trans, type);
  work.size("m", m), work.size("n", n), work.size("kl", kl), work.size("ku", ku);
  work.is_empty_if(m == 0 || n == 0);
  const bool conjugates = work.is_row_major() && trans == transpose::conjtrans;
  if (work.is_row_major()) trans = flipped(trans), std::swap(m, n), std::swap(kl, ku);
  const bool has_band = is_band(asked.routine), is_plain = trans == transpose::nontrans;
  const product of = declare_vectors(
      work, alpha, work.matrix("a", a, has_band ? kl + ku + 1 : m, n, "lda", lda, use::read), x,
      is_plain ? n : m, incx, beta, y, is_plain ? m : n, incy);

  const auto multiply_one = [=](engine &on) {
    apply(on, of, conjugates, [&](const auto &scale, void *v, index step, const auto &keep) {
      if (has_band)
        on.call(function::of(op::gbmv), type, trans, m, n, kl, ku, scale, on[of.a], of.a.step, v,
                step, keep, on[of.y], of.y.step);
      else
        on.call(function::of(op::gemv), type, trans, m, n, scale, on[of.a], of.a.step, v, step,
                keep, on[of.y], of.y.step);
    });
  };
  if (!asked.batch) return work.run(multiply_one);
  return work.run_whole([=](engine &on) {
    if (!on.is_cuda() || conjugates || of.x.step < 0 || of.y.step < 0)
      on.for_each_entry(at_most(small_matrix, m, n), multiply_one);
    else if (of.y.holds_pointers)
      on.call_cublas(gemv_listed, type, trans, m, n, of.alpha, on.pointers(of.a), of.a.step,
                     on.pointers(of.x), of.x.step, of.beta, on.pointers(of.y), of.y.step,
                     on.entries);
    else
      on.call_cublas(gemv_strided, type, trans, m, n, of.alpha, on[of.a], of.a.step,
                     batch_stride{of.a.stride}, on[of.x], of.x.step, batch_stride{of.x.stride},
                     of.beta, on[of.y], of.y.step, batch_stride{of.y.stride}, on.entries);
  });
}

sycl::event symmetric_times_vector(const request &asked, uplo part, index n, index k,
                                   const scalar &alpha, const array &a, index lda, const array &x,
                                   index incx, const scalar &beta, const array &y, index incy) {
  job work(asked);
  const op routine = asked.routine;
  work.check("upper_lower", part);
  work.size("n", n), work.size("k", k);
  work.is_empty_if(n == 0);
  const bool conjugates = work.is_row_major() && is_hermitian(routine);
  if (work.is_row_major()) part = flipped(part);
  const product of = declare_vectors(work, alpha, square(work, routine, a, n, k, lda, use::read), x,
                                     n, incx, beta, y, n, incy);
  return work.run([=](engine &on) {
    const element type = of.y.type;
    if (routine == op::symv && is_complex(type) && !on.is_cuda())
      return complex_symmetric_times_vector(on, part, of);
    apply(on, of, conjugates, [&](const auto &scale, void *v, index step, const auto &keep) {
      const auto call = [&](const auto &...matrix) {
        on.call(function::of(routine), type, part, n, matrix..., v, step, keep, on[of.y],
                of.y.step);
      };
      if (is_packed(routine)) return call(scale, on[of.a]);
      is_band(routine) ? call(k, scale, on[of.a], of.a.step) : call(scale, on[of.a], of.a.step);
    });
  });
}

sycl::event triangle_on_vector(const request &asked, uplo part, transpose trans, diag unit, index n,
                               index k, const array &a, index lda, const array &x, index incx) {
  job work(asked);
  const op routine = asked.routine;
  work.check("upper_lower", part), work.check("trans", trans, x.type),
      work.check("unit_diag", unit);
  work.size("n", n), work.size("k", k);
  work.is_empty_if(n == 0);
  const bool conjugates = work.is_row_major() && trans == transpose::conjtrans;
  if (work.is_row_major()) part = flipped(part), trans = flipped(trans);
  const slot triangle = square(work, routine, a, n, k, lda, use::read);
  const slot v = work.vector("x", x, n, "incx", incx, use::update);
  return work.run([=](engine &on) {
    const auto call = [&](auto... matrix) {
      on.call(function::of(routine), v.type, part, trans, unit, n, matrix..., on[v], v.step);
    };
    if (conjugates) conjugate(on, v.type, n, on[v], v.step);
    if (is_packed(routine))
      call(on[triangle]);
    else
      is_band(routine) ? call(k, on[triangle], triangle.step) : call(on[triangle], triangle.step);
    if (conjugates) conjugate(on, v.type, n, on[v], v.step);
  });
}

sycl::event general_rank_1(const request &asked, index m, index n, const scalar &alpha,
                           const array &x, index incx, const array &y, index incy, const array &a,
                           index lda) {
  job work(asked);
  work.size("m", m), work.size("n", n);
  work.is_empty_if(m == 0 || n == 0);
  const coefficient scale = work.factor("alpha", alpha);
  slot u = work.vector("x", x, m, "incx", incx, use::read);
  slot v = work.vector("y", y, n, "incy", incy, use::read);
  const slot sum = laid_out_matrix(work, "a", a, m, n, "lda", lda, use::update);
  const bool conjugates = work.is_row_major() && asked.routine == op::gerc;
  if (work.is_row_major()) std::swap(u, v);
  return work.run([=, routine = conjugates ? op::geru : asked.routine](engine &on) {
    on.call(function::of(routine), sum.type, sum.rows, sum.columns, scale,
            conjugates ? gathered_conjugate(on, u) : on[u], conjugates ? 1 : u.step, on[v], v.step,
            on[sum], sum.step);
  });
}

sycl::event symmetric_rank_1(const request &asked, uplo part, index n, const scalar &alpha,
                             const array &x, index incx, const array &y, index incy, const array &a,
                             index lda) {
  job work(asked);
  const op routine = asked.routine;
  const bool has_two = std::string_view(name_of(routine)).ends_with('2');
  work.check("upper_lower", part);
  work.size("n", n);
  work.is_empty_if(n == 0);
  const coefficient scale = work.factor("alpha", alpha);
  slot u = work.vector("x", x, n, "incx", incx, use::read);
  slot v = has_two ? work.vector("y", y, n, "incy", incy, use::read) : u;
  const slot sum = square(work, routine, a, n, 0, lda, use::update);
  const bool conjugates = work.is_row_major() && is_hermitian(routine);
  if (work.is_row_major()) part = flipped(part), std::swap(u, v);
  return work.run([=](engine &on) {
    if (is_complex(sum.type) && !is_hermitian(routine) && !on.is_cuda())
      return complex_symmetric_rank_1(on, part, scale, u, has_two ? &v : nullptr, sum);
    const auto first = [&](const slot &of) {
      return conjugates ? gathered_conjugate(on, of) : on[of];
    };
    const auto step = [&](const slot &of) { return conjugates ? 1 : of.step; };
    const auto call = [&](const auto &...terms) {
      if (is_packed(routine))
        on.call(function::of(routine), sum.type, part, n, terms..., on[sum]);
      else
        on.call(function::of(routine), sum.type, part, n, terms..., on[sum], sum.step);
    };
    if (has_two) return call(scale, first(u), step(u), first(v), step(v));
    is_hermitian(routine) ? call(real{scale}, first(u), step(u)) : call(scale, first(u), step(u));
  });
}

} // namespace sheaf::math::blas
