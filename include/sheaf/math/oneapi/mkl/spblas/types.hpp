// The handles and enumerations of the sparse domain.
#pragma once

#include <oneapi/mkl/types.hpp>

namespace oneapi::mkl::sparse {

#define SHEAF_SPARSE_OPAQUE(name)                                                                  \
  struct name;                                                                                     \
  using name##_t = name *;
SHEAF_SPARSE_OPAQUE(matrix_handle)
SHEAF_SPARSE_OPAQUE(dense_vector_handle)
SHEAF_SPARSE_OPAQUE(dense_matrix_handle)
SHEAF_SPARSE_OPAQUE(matmat_descr)
SHEAF_SPARSE_OPAQUE(omatadd_descr)
SHEAF_SPARSE_OPAQUE(omatconvert_descr)
SHEAF_SPARSE_OPAQUE(spmm_descr)
SHEAF_SPARSE_OPAQUE(spmv_descr)
SHEAF_SPARSE_OPAQUE(spsv_descr)
#undef SHEAF_SPARSE_OPAQUE

enum class property : char { symmetric, sorted };
enum class matrix_property { symmetric, sorted, sorted_by_rows };

enum class matrix_descr { general, symmetric, hermitian, triangular, diagonal };

struct matrix_view {
  matrix_descr type_view = matrix_descr::general;
  uplo uplo_view = uplo::lower;
  diag diag_view = diag::nonunit;

  matrix_view() = default;
  matrix_view(matrix_descr type_view) : type_view(type_view) {}
};

enum class matrix_view_descr : std::int32_t { general = 1 };

enum class matmat_request : std::int32_t {
  get_work_estimation_buf_size = 1,
  work_estimation,
  get_compute_structure_buf_size,
  compute_structure,
  finalize_structure,
  get_compute_buf_size,
  compute,
  get_nnz,
  finalize,
};

enum class omatadd_alg : std::int32_t { default_alg };
enum class omatconvert_alg : std::int32_t { default_alg };
enum class spsv_alg { default_alg, no_optimize_alg };
enum class spmv_alg {
  default_alg,
  no_optimize_alg,
  coo_alg1,
  coo_alg2,
  csr_alg1,
  csr_alg2,
  csr_alg3,
};
enum class spmm_alg {
  default_alg,
  no_optimize_alg,
  coo_alg1,
  coo_alg2,
  coo_alg3,
  coo_alg4,
  csr_alg1,
  csr_alg2,
  csr_alg3,
};

} // namespace oneapi::mkl::sparse
