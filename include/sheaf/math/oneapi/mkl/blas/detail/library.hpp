// What libsheaf-math exports of the BLAS: a function for each family of routines. Types, layouts
// and batches are arguments, so that neither the program nor the library repeats code for them.
#pragma once

#include <oneapi/mkl/blas/types.hpp>
#include <oneapi/mkl/detail/operand.hpp>

namespace sheaf::math::blas {

using oneapi::mkl::diag;
using oneapi::mkl::index_base;
using oneapi::mkl::layout;
using oneapi::mkl::offset;
using oneapi::mkl::side;
using oneapi::mkl::transpose;
using oneapi::mkl::uplo;
using oneapi::mkl::blas::compute_mode;
using sheaf::math::events;
using index = std::int64_t;

// Programs hold the numbers of both enumerations, so add only at their ends.
enum class element : char { f32, f64, c32, c64, f16, bf16, i8, u8, i32, i64 };

// clang-format off
#define SHEAF_BLAS_ROUTINES(X)                                                                     \
  X(asum) X(axpby) X(axpy) X(copy) X(dot) X(dotc) X(dotu) X(iamax) X(iamin) X(nrm2) X(rot) X(rotg) \
  X(rotm) X(rotmg) X(scal) X(sdsdot) X(swap) X(gbmv) X(gemv) X(ger) X(gerc) X(geru) X(hbmv)        \
  X(hemv) X(her) X(her2) X(hpmv) X(hpr) X(hpr2) X(sbmv) X(spmv) X(spr) X(spr2) X(symv) X(syr)      \
  X(syr2) X(tbmv) X(tbsv) X(tpmv) X(tpsv) X(trmv) X(trsv) X(gemm) X(gemm_bias) X(gemmt) X(gemmtr)  \
  X(hemm) X(her2k) X(herk) X(symm) X(syr2k) X(syrk) X(trmm) X(trsm) X(dgmm) X(imatcopy) X(omatadd) \
  X(omatcopy) X(omatcopy2)
// clang-format on
#define SHEAF_BLAS_ENUMERATOR(name) name,
enum class op : char { SHEAF_BLAS_ROUTINES(SHEAF_BLAS_ENUMERATOR) };
#undef SHEAF_BLAS_ENUMERATOR

struct scalar {
  element type;
  /// In `type`'s own form. cuBLAS reads a complex double with one aligned instruction.
  alignas(16) unsigned char value[2 * sizeof(double)];
  /// If this is not null, it counts and `value` does not.
  const void *pointer;
};

struct array {
  element type;
  operand data;
  /// Whether `data` holds a pointer for each entry of a batch.
  bool holds_pointers = false;
  /// Otherwise, the elements from one entry to the next.
  index stride = 0;
};

struct request {
  sycl::queue &queue;
  op routine;
  layout order;
  const events &dependencies;
  compute_mode mode = compute_mode::unset;
  /// The number of entries, if this is a batch.
  std::optional<index> batch{};
  /// Throw what the call would throw, and submit nothing.
  bool only_checks = false;
};

// A routine ignores the arguments that only others of its family have.
#define SHEAF_BLAS_FAMILY(name, ...)                                                               \
  SHEAF_EXPORT sycl::event name(const request &asked, __VA_ARGS__)

/// axpby, axpy and copy
SHEAF_BLAS_FAMILY(add_vectors, index n, const scalar &alpha, const array &x, index incx,
                  const scalar &beta, const array &y, index incy);
SHEAF_BLAS_FAMILY(scale_vector, index n, const scalar &alpha, const array &x, index incx);
SHEAF_BLAS_FAMILY(swap_vectors, index n, const array &x, index incx, const array &y, index incy);
/// dot, dotc, dotu and sdsdot
SHEAF_BLAS_FAMILY(inner_product, index n, float sb, const array &x, index incx, const array &y,
                  index incy, const array &result);
/// asum and nrm2
SHEAF_BLAS_FAMILY(norm, index n, const array &x, index incx, const array &result);
/// iamax and iamin
SHEAF_BLAS_FAMILY(find_extreme, index n, const array &x, index incx, const array &result,
                  index_base base);
SHEAF_BLAS_FAMILY(rotate, index n, const array &x, index incx, const array &y, index incy,
                  const scalar &c, const scalar &s);
SHEAF_BLAS_FAMILY(make_rotation, const array &a, const array &b, const array &c, const array &s);
SHEAF_BLAS_FAMILY(rotate_modified, index n, const array &x, index incx, const array &y, index incy,
                  const array &param);
SHEAF_BLAS_FAMILY(make_modified_rotation, const array &d1, const array &d2, const array &x1,
                  const scalar &y1, const array &param);

/// gbmv and gemv
SHEAF_BLAS_FAMILY(general_times_vector, transpose trans, index m, index n, index kl, index ku,
                  const scalar &alpha, const array &a, index lda, const array &x, index incx,
                  const scalar &beta, const array &y, index incy);
/// hbmv, hemv, hpmv, sbmv, spmv and symv
SHEAF_BLAS_FAMILY(symmetric_times_vector, uplo part, index n, index k, const scalar &alpha,
                  const array &a, index lda, const array &x, index incx, const scalar &beta,
                  const array &y, index incy);
/// tbmv, tbsv, tpmv, tpsv, trmv and trsv
SHEAF_BLAS_FAMILY(triangle_on_vector, uplo part, transpose trans, diag unit, index n, index k,
                  const array &a, index lda, const array &x, index incx);
/// ger, gerc and geru
SHEAF_BLAS_FAMILY(general_rank_1, index m, index n, const scalar &alpha, const array &x, index incx,
                  const array &y, index incy, const array &a, index lda);
/// her, hpr, spr and syr, and their forms of rank 2
SHEAF_BLAS_FAMILY(symmetric_rank_1, uplo part, index n, const scalar &alpha, const array &x,
                  index incx, const array &y, index incy, const array &a, index lda);

SHEAF_BLAS_FAMILY(general_product, transpose transa, transpose transb, index m, index n, index k,
                  const scalar &alpha, const array &a, index lda, const array &b, index ldb,
                  const scalar &beta, const array &c, index ldc);
SHEAF_BLAS_FAMILY(biased_product, transpose transa, transpose transb, offset shape, index m,
                  index n, index k, const scalar &alpha, const array &a, index lda, int ao,
                  const array &b, index ldb, int bo, const scalar &beta, const array &c, index ldc,
                  const array &co);
/// gemmt and gemmtr
SHEAF_BLAS_FAMILY(triangle_of_product, uplo part, transpose transa, transpose transb, index n,
                  index k, const scalar &alpha, const array &a, index lda, const array &b,
                  index ldb, const scalar &beta, const array &c, index ldc);
/// hemm and symm
SHEAF_BLAS_FAMILY(symmetric_product, side where, uplo part, index m, index n, const scalar &alpha,
                  const array &a, index lda, const array &b, index ldb, const scalar &beta,
                  const array &c, index ldc);
/// her2k, herk, syr2k and syrk
SHEAF_BLAS_FAMILY(symmetric_rank_k, uplo part, transpose trans, index n, index k,
                  const scalar &alpha, const array &a, index lda, const array &b, index ldb,
                  const scalar &beta, const array &c, index ldc);
/// trmm and trsm. They work in place if `c` is null.
SHEAF_BLAS_FAMILY(triangle_on_matrix, side where, uplo part, transpose trans, diag unit, index m,
                  index n, const scalar &alpha, const array &a, index lda, const array &b,
                  index ldb, const scalar &beta, const array *c, index ldc);

SHEAF_BLAS_FAMILY(diagonal_product, side where, index m, index n, const array &a, index lda,
                  const array &x, index incx, const array &c, index ldc);
/// imatcopy, omatcopy and omatcopy2
SHEAF_BLAS_FAMILY(copy_matrix, transpose trans, index m, index n, const scalar &alpha,
                  const array &a, index lda, index stridea, const array &b, index ldb,
                  index strideb);
SHEAF_BLAS_FAMILY(add_matrices, transpose transa, transpose transb, index m, index n,
                  const scalar &alpha, const array &a, index lda, const scalar &beta,
                  const array &b, index ldb, const array &c, index ldc);

/// Copies one of a grouped batch's lists of sizes or factors, which may be in any memory.
SHEAF_EXPORT void read_list(const request &asked, const void *list, index count,
                            std::size_t element_bytes, std::vector<unsigned char> &copy);
/// Calls `submit_group` for each group, with the number of entries that come before it. No group is
/// submitted unless all are valid.
SHEAF_BLAS_FAMILY(
    submit_groups, const std::vector<index> &sizes,
    const std::function<sycl::event(const request &, index group, index first)> &submit_group);

#undef SHEAF_BLAS_FAMILY

} // namespace sheaf::math::blas
