// Routines that copy, add or scale whole matrices.
#include "libraries/math/blas/job.hpp"
#include "libraries/math/blas/steps.hpp"

namespace sheaf::math::blas {
namespace {

/// The workers share the entries of a batch up to this many elements, and otherwise each entry.
constexpr double small_matrix = 1 << 16;

matrix_view view(engine &on, const slot &matrix, transpose trans = transpose::nontrans) {
  return {on[matrix], matrix.step, trans, matrix.spacing};
}

} // namespace

sycl::event diagonal_product(const request &asked, side where, index m, index n, const array &a,
                             index lda, const array &x, index incx, const array &c, index ldc) {
  job work(asked);
  work.check("left_right", where);
  work.size("m", m), work.size("n", n);
  work.is_empty_if(m == 0 || n == 0);
  if (work.is_row_major()) where = flipped(where), std::swap(m, n);
  const bool scales_rows = where == side::left;
  const slot from = work.matrix("a", a, m, n, "lda", lda, use::read);
  const slot diagonal = work.vector("x", x, scales_rows ? m : n, nullptr, incx, use::read);
  const slot to = work.matrix("c", c, m, n, "ldc", ldc, use::write);
  if (work.prefers_kernel(to))
    return work.run_kernel({m, n, nullptr, matrix_term(a, from), nullptr,
                            vector_term(x, diagonal, scales_rows), matrix_term(c, to), true});
  const auto scale = [=](engine &on) {
    if (on.is_cuda())
      return on.call_cublas(function::of(op::dgmm), to.type, where, m, n, on[from], from.step,
                            on[diagonal], diagonal.step, on[to], to.step);
    const matrix_view repeated{first_element(on, diagonal), 0,
                               scales_rows ? transpose::nontrans : transpose::trans, diagonal.step};
    multiply_elements(to.type, m, n, view(on, from), repeated, view(on, to));
  };
  return work.run(scale, at_most(small_matrix, m, n));
}

sycl::event copy_matrix(const request &asked, transpose trans, index m, index n,
                        const scalar &alpha, const array &a, index lda, index stridea,
                        const array &b, index ldb, index strideb) {
  job work(asked, stridea != 1 || strideb != 1);
  const bool is_in_place = asked.routine == op::imatcopy;
  const element type = b.type;
  work.check("trans", trans, type);
  work.size("m", m), work.size("n", n), work.size("stridea", stridea),
      work.size("strideb", strideb);
  work.require(stridea != 0 && strideb != 0, "stridea and strideb must be positive");
  work.is_empty_if(m == 0 || n == 0);
  if (work.is_row_major()) std::swap(m, n);
  const coefficient scale = work.factor("alpha", alpha);
  const slot from = work.matrix(is_in_place ? "ab" : "a", a, m, n, "lda", lda, use::read, stridea);
  if (trans != transpose::nontrans) std::swap(m, n);
  const slot to = work.matrix(is_in_place ? "ab" : "b", b, m, n, "ldb", ldb, use::write, strideb);
  const bool moves_in_place = is_in_place && (trans != transpose::nontrans || lda != ldb);
  if (!moves_in_place && work.prefers_kernel(to))
    return work.run_kernel(
        {m, n, &scale, matrix_term(a, from, trans), nullptr, {}, matrix_term(b, to)});
  const auto copy = [=](engine &on) {
    const matrix_view first =
        moves_in_place ? matrix_view{on.scratch(type, m * n), m} : view(on, to);
    combine(on, type, m, n, scale, view(on, from, trans), scale, {}, first);
    if (moves_in_place) assign(on, type, m, n, first, view(on, to));
  };
  return work.run(copy, at_most(small_matrix, m, n));
}

sycl::event add_matrices(const request &asked, transpose transa, transpose transb, index m, index n,
                         const scalar &alpha, const array &a, index lda, const scalar &beta,
                         const array &b, index ldb, const array &c, index ldc) {
  job work(asked);
  work.check("transa", transa, c.type), work.check("transb", transb, c.type);
  work.size("m", m), work.size("n", n);
  work.is_empty_if(m == 0 || n == 0);
  const coefficient first = work.factor("alpha", alpha), second = work.factor("beta", beta);
  // A term whose factor is 0 need not exist.
  const auto term = [&](const char *name, const array &given, transpose trans,
                        const coefficient &factor, const char *leading_name, index leading) {
    const bool exists = !factor.is_zero();
    work.require(!exists || !given.data.first || given.data.first != c.data.first ||
                     (trans == transpose::nontrans && leading == ldc),
                 "a term that is also c must not be transposed, and must have c's layout");
    return operand_matrix(work, name, given, trans, exists ? m : 0, exists ? n : 0, leading_name,
                          leading);
  };
  const slot x = term("a", a, transa, first, "lda", lda);
  const slot y = term("b", b, transb, second, "ldb", ldb);
  const slot sum = laid_out_matrix(work, "c", c, m, n, "ldc", ldc, use::write);
  if (work.prefers_kernel(sum))
    return work.run_kernel({sum.rows, sum.columns, &first, matrix_term(a, x, transa), &second,
                            matrix_term(b, y, transb), matrix_term(c, sum)});
  const auto add = [=](engine &on) {
    combine(on, sum.type, sum.rows, sum.columns, first, view(on, x, transa), second,
            view(on, y, transb), view(on, sum));
  };
  return work.run(add, at_most(small_matrix, m, n));
}

} // namespace sheaf::math::blas
