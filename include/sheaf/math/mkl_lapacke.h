// The LAPACKE functions with which programs make test matrices, and check their results.
#pragma once

#include <oneapi/mkl/detail/host_functions.h>

// NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is also C
#define LAPACK_ROW_MAJOR 101
#define LAPACK_COL_MAJOR 102
#ifndef lapack_int
#define lapack_int MKL_INT
#endif

#define SHEAF_LAPACKE(p, T)                                                                        \
  SHEAF_MKL_FUNCTION(T, LAPACKE_##p##lamch, (char what), (what))                                   \
  SHEAF_MKL_FUNCTION(T, LAPACKE_##p##lange,                                                        \
                     (int layout, char norm, MKL_INT m, MKL_INT n, const T *a, MKL_INT lda),       \
                     (layout, norm, SHEAF_FIT(m), SHEAF_FIT(n), a, SHEAF_FIT(lda)))                \
  SHEAF_MKL_FUNCTION(T, LAPACKE_##p##lansy,                                                        \
                     (int layout, char norm, char uplo, MKL_INT n, const T *a, MKL_INT lda),       \
                     (layout, norm, uplo, SHEAF_FIT(n), a, SHEAF_FIT(lda)))                        \
  SHEAF_MKL_FUNCTION(                                                                              \
      int, LAPACKE_##p##lacpy,                                                                     \
      (int layout, char uplo, MKL_INT m, MKL_INT n, const T *a, MKL_INT lda, T *b, MKL_INT ldb),   \
      (layout, uplo, SHEAF_FIT(m), SHEAF_FIT(n), a, SHEAF_FIT(lda), b, SHEAF_FIT(ldb)))            \
  SHEAF_MKL_FUNCTION(                                                                              \
      int, LAPACKE_##p##laset,                                                                     \
      (int layout, char uplo, MKL_INT m, MKL_INT n, T others, T diagonal, T *a, MKL_INT lda),      \
      (layout, uplo, SHEAF_FIT(m), SHEAF_FIT(n), others, diagonal, a, SHEAF_FIT(lda)))             \
  SHEAF_MKL_INLINE int LAPACKE_##p##larnv(MKL_INT distribution, MKL_INT *seed, MKL_INT n, T *x) {  \
    SHEAF_MKL_CALL(int, LAPACKE_##p##larnv, (int, int *, int, T *))                                \
    int narrow[4];                                                                                 \
    for (int i = 0; i < 4; ++i) narrow[i] = SHEAF_FIT(seed[i]);                                    \
    const int info = function(SHEAF_FIT(distribution), narrow, SHEAF_FIT(n), x);                   \
    for (int i = 0; i < 4; ++i) seed[i] = narrow[i];                                               \
    return info;                                                                                   \
  }

SHEAF_LAPACKE(s, float)
SHEAF_LAPACKE(d, double)
// NOLINTEND(modernize-*, bugprone-macro-parentheses)
