// oneMKL's CBLAS functions, which the system's CBLAS carries out.
#pragma once

#include <oneapi/mkl/detail/host_functions.h>

// NOLINTBEGIN(modernize-*, bugprone-macro-parentheses, performance-enum-size): this is also C
typedef enum CBLAS_LAYOUT { CblasRowMajor = 101, CblasColMajor } CBLAS_LAYOUT;
typedef enum CBLAS_TRANSPOSE { CblasNoTrans = 111, CblasTrans, CblasConjTrans } CBLAS_TRANSPOSE;
typedef enum CBLAS_UPLO { CblasUpper = 121, CblasLower } CBLAS_UPLO;
typedef enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit } CBLAS_DIAG;
typedef enum CBLAS_SIDE { CblasLeft = 141, CblasRight } CBLAS_SIDE;
typedef CBLAS_LAYOUT CBLAS_ORDER;
#define CBLAS_INDEX size_t

// `p` is a type's letter. T is the type of an element, S of a factor, and R of a real number.
#define SHEAF_CBLAS_TRIANGULAR(p, action, T, S)                                                    \
  SHEAF_MKL_PROCEDURE(                                                                             \
      cblas_##p##tr##action##v,                                                                    \
      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, MKL_INT n,    \
       const T *a, MKL_INT lda, T *x, MKL_INT incx),                                               \
      (layout, uplo, trans, diag, SHEAF_FIT(n), a, SHEAF_FIT(lda), x, SHEAF_FIT(incx)))            \
  SHEAF_MKL_PROCEDURE(cblas_##p##tb##action##v,                                                    \
                      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans,                \
                       CBLAS_DIAG diag, MKL_INT n, MKL_INT k, const T *a, MKL_INT lda, T *x,       \
                       MKL_INT incx),                                                              \
                      (layout, uplo, trans, diag, SHEAF_FIT(n), SHEAF_FIT(k), a, SHEAF_FIT(lda),   \
                       x, SHEAF_FIT(incx)))                                                        \
  SHEAF_MKL_PROCEDURE(cblas_##p##tp##action##v,                                                    \
                      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans,                \
                       CBLAS_DIAG diag, MKL_INT n, const T *a, T *x, MKL_INT incx),                \
                      (layout, uplo, trans, diag, SHEAF_FIT(n), a, x, SHEAF_FIT(incx)))            \
  SHEAF_MKL_PROCEDURE(cblas_##p##tr##action##m,                                                    \
                      (CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo,                      \
                       CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, MKL_INT m, MKL_INT n, S alpha,      \
                       const T *a, MKL_INT lda, T *b, MKL_INT ldb),                                \
                      (layout, side, uplo, trans, diag, SHEAF_FIT(m), SHEAF_FIT(n), alpha, a,      \
                       SHEAF_FIT(lda), b, SHEAF_FIT(ldb)))

#define SHEAF_CBLAS_SYMMETRIC_2(p, kind, full, T, S, R)                                            \
  SHEAF_MKL_PROCEDURE(cblas_##p##full##mv,                                                         \
                      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, MKL_INT n, S alpha, const T *a,       \
                       MKL_INT lda, const T *x, MKL_INT incx, S beta, T *y, MKL_INT incy),         \
                      (layout, uplo, SHEAF_FIT(n), alpha, a, SHEAF_FIT(lda), x, SHEAF_FIT(incx),   \
                       beta, y, SHEAF_FIT(incy)))                                                  \
  SHEAF_MKL_PROCEDURE(cblas_##p##kind##bmv,                                                        \
                      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, MKL_INT n, MKL_INT k, S alpha,        \
                       const T *a, MKL_INT lda, const T *x, MKL_INT incx, S beta, T *y,            \
                       MKL_INT incy),                                                              \
                      (layout, uplo, SHEAF_FIT(n), SHEAF_FIT(k), alpha, a, SHEAF_FIT(lda), x,      \
                       SHEAF_FIT(incx), beta, y, SHEAF_FIT(incy)))                                 \
  SHEAF_MKL_PROCEDURE(                                                                             \
      cblas_##p##kind##pmv,                                                                        \
      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, MKL_INT n, S alpha, const T *a, const T *x,           \
       MKL_INT incx, S beta, T *y, MKL_INT incy),                                                  \
      (layout, uplo, SHEAF_FIT(n), alpha, a, x, SHEAF_FIT(incx), beta, y, SHEAF_FIT(incy)))        \
  SHEAF_MKL_PROCEDURE(cblas_##p##full##r,                                                          \
                      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, MKL_INT n, R alpha, const T *x,       \
                       MKL_INT incx, T *a, MKL_INT lda),                                           \
                      (layout, uplo, SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx), a, SHEAF_FIT(lda)))  \
  SHEAF_MKL_PROCEDURE(                                                                             \
      cblas_##p##kind##pr,                                                                         \
      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, MKL_INT n, R alpha, const T *x, MKL_INT incx, T *a),  \
      (layout, uplo, SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx), a))                                  \
  SHEAF_MKL_PROCEDURE(cblas_##p##full##r2,                                                         \
                      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, MKL_INT n, S alpha, const T *x,       \
                       MKL_INT incx, const T *y, MKL_INT incy, T *a, MKL_INT lda),                 \
                      (layout, uplo, SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx), y, SHEAF_FIT(incy),  \
                       a, SHEAF_FIT(lda)))                                                         \
  SHEAF_MKL_PROCEDURE(                                                                             \
      cblas_##p##kind##pr2,                                                                        \
      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, MKL_INT n, S alpha, const T *x, MKL_INT incx,         \
       const T *y, MKL_INT incy, T *a),                                                            \
      (layout, uplo, SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx), y, SHEAF_FIT(incy), a))

#define SHEAF_CBLAS_SYMMETRIC_3(p, full, T, S, R)                                                  \
  SHEAF_MKL_PROCEDURE(cblas_##p##full##mm,                                                         \
                      (CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, MKL_INT m,           \
                       MKL_INT n, S alpha, const T *a, MKL_INT lda, const T *b, MKL_INT ldb,       \
                       S beta, T *c, MKL_INT ldc),                                                 \
                      (layout, side, uplo, SHEAF_FIT(m), SHEAF_FIT(n), alpha, a, SHEAF_FIT(lda),   \
                       b, SHEAF_FIT(ldb), beta, c, SHEAF_FIT(ldc)))                                \
  SHEAF_MKL_PROCEDURE(cblas_##p##full##rk,                                                         \
                      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, MKL_INT n,     \
                       MKL_INT k, R alpha, const T *a, MKL_INT lda, R beta, T *c, MKL_INT ldc),    \
                      (layout, uplo, trans, SHEAF_FIT(n), SHEAF_FIT(k), alpha, a, SHEAF_FIT(lda),  \
                       beta, c, SHEAF_FIT(ldc)))                                                   \
  SHEAF_MKL_PROCEDURE(cblas_##p##full##r2k,                                                        \
                      (CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, MKL_INT n,     \
                       MKL_INT k, S alpha, const T *a, MKL_INT lda, const T *b, MKL_INT ldb,       \
                       R beta, T *c, MKL_INT ldc),                                                 \
                      (layout, uplo, trans, SHEAF_FIT(n), SHEAF_FIT(k), alpha, a, SHEAF_FIT(lda),  \
                       b, SHEAF_FIT(ldb), beta, c, SHEAF_FIT(ldc)))

#define SHEAF_CBLAS_RANK_1(name, T, S)                                                             \
  SHEAF_MKL_PROCEDURE(name,                                                                        \
                      (CBLAS_LAYOUT layout, MKL_INT m, MKL_INT n, S alpha, const T *x,             \
                       MKL_INT incx, const T *y, MKL_INT incy, T *a, MKL_INT lda),                 \
                      (layout, SHEAF_FIT(m), SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx), y,           \
                       SHEAF_FIT(incy), a, SHEAF_FIT(lda)))

#define SHEAF_CBLAS_COMMON(p, norm, T, S, R)                                                       \
  SHEAF_MKL_PROCEDURE(cblas_##p##axpy,                                                             \
                      (MKL_INT n, S alpha, const T *x, MKL_INT incx, T *y, MKL_INT incy),          \
                      (SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx), y, SHEAF_FIT(incy)))               \
  SHEAF_MKL_PROCEDURE(cblas_##p##axpby,                                                            \
                      (MKL_INT n, S alpha, const T *x, MKL_INT incx, S beta, T *y, MKL_INT incy),  \
                      (SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx), beta, y, SHEAF_FIT(incy)))         \
  SHEAF_MKL_PROCEDURE(cblas_##p##copy, (MKL_INT n, const T *x, MKL_INT incx, T *y, MKL_INT incy),  \
                      (SHEAF_FIT(n), x, SHEAF_FIT(incx), y, SHEAF_FIT(incy)))                      \
  SHEAF_MKL_PROCEDURE(cblas_##p##scal, (MKL_INT n, S alpha, T * x, MKL_INT incx),                  \
                      (SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx)))                                   \
  SHEAF_MKL_PROCEDURE(cblas_##p##swap, (MKL_INT n, T * x, MKL_INT incx, T * y, MKL_INT incy),      \
                      (SHEAF_FIT(n), x, SHEAF_FIT(incx), y, SHEAF_FIT(incy)))                      \
  SHEAF_MKL_FUNCTION(CBLAS_INDEX, cblas_i##p##amax, (MKL_INT n, const T *x, MKL_INT incx),         \
                     (SHEAF_FIT(n), x, SHEAF_FIT(incx)))                                           \
  SHEAF_MKL_FUNCTION(CBLAS_INDEX, cblas_i##p##amin, (MKL_INT n, const T *x, MKL_INT incx),         \
                     (SHEAF_FIT(n), x, SHEAF_FIT(incx)))                                           \
  SHEAF_MKL_FUNCTION(R, cblas_##norm##nrm2, (MKL_INT n, const T *x, MKL_INT incx),                 \
                     (SHEAF_FIT(n), x, SHEAF_FIT(incx)))                                           \
  SHEAF_MKL_PROCEDURE(cblas_##p##gemv,                                                             \
                      (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, MKL_INT m, MKL_INT n, S alpha,  \
                       const T *a, MKL_INT lda, const T *x, MKL_INT incx, S beta, T *y,            \
                       MKL_INT incy),                                                              \
                      (layout, trans, SHEAF_FIT(m), SHEAF_FIT(n), alpha, a, SHEAF_FIT(lda), x,     \
                       SHEAF_FIT(incx), beta, y, SHEAF_FIT(incy)))                                 \
  SHEAF_MKL_PROCEDURE(cblas_##p##gbmv,                                                             \
                      (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, MKL_INT m, MKL_INT n,           \
                       MKL_INT kl, MKL_INT ku, S alpha, const T *a, MKL_INT lda, const T *x,       \
                       MKL_INT incx, S beta, T *y, MKL_INT incy),                                  \
                      (layout, trans, SHEAF_FIT(m), SHEAF_FIT(n), SHEAF_FIT(kl), SHEAF_FIT(ku),    \
                       alpha, a, SHEAF_FIT(lda), x, SHEAF_FIT(incx), beta, y, SHEAF_FIT(incy)))    \
  SHEAF_MKL_PROCEDURE(cblas_##p##gemm,                                                             \
                      (CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb,        \
                       MKL_INT m, MKL_INT n, MKL_INT k, S alpha, const T *a, MKL_INT lda,          \
                       const T *b, MKL_INT ldb, S beta, T *c, MKL_INT ldc),                        \
                      (layout, transa, transb, SHEAF_FIT(m), SHEAF_FIT(n), SHEAF_FIT(k), alpha, a, \
                       SHEAF_FIT(lda), b, SHEAF_FIT(ldb), beta, c, SHEAF_FIT(ldc)))                \
  SHEAF_CBLAS_TRIANGULAR(p, m, T, S)                                                               \
  SHEAF_CBLAS_TRIANGULAR(p, s, T, S)                                                               \
  SHEAF_CBLAS_SYMMETRIC_3(p, sy, T, S, S)

#define SHEAF_CBLAS_REAL(p, T)                                                                     \
  SHEAF_CBLAS_COMMON(p, p, T, T, T)                                                                \
  SHEAF_CBLAS_SYMMETRIC_2(p, s, sy, T, T, T)                                                       \
  SHEAF_MKL_FUNCTION(T, cblas_##p##asum, (MKL_INT n, const T *x, MKL_INT incx),                    \
                     (SHEAF_FIT(n), x, SHEAF_FIT(incx)))                                           \
  SHEAF_CBLAS_RANK_1(cblas_##p##ger, T, T)                                                         \
  SHEAF_MKL_FUNCTION(T, cblas_##p##dot,                                                            \
                     (MKL_INT n, const T *x, MKL_INT incx, const T *y, MKL_INT incy),              \
                     (SHEAF_FIT(n), x, SHEAF_FIT(incx), y, SHEAF_FIT(incy)))                       \
  SHEAF_MKL_PROCEDURE(cblas_##p##rot,                                                              \
                      (MKL_INT n, T * x, MKL_INT incx, T * y, MKL_INT incy, T c, T s),             \
                      (SHEAF_FIT(n), x, SHEAF_FIT(incx), y, SHEAF_FIT(incy), c, s))                \
  SHEAF_MKL_PROCEDURE(cblas_##p##rotg, (T * a, T * b, T * c, T * s), (a, b, c, s))                 \
  SHEAF_MKL_PROCEDURE(cblas_##p##rotm,                                                             \
                      (MKL_INT n, T * x, MKL_INT incx, T * y, MKL_INT incy, const T *param),       \
                      (SHEAF_FIT(n), x, SHEAF_FIT(incx), y, SHEAF_FIT(incy), param))               \
  SHEAF_MKL_PROCEDURE(cblas_##p##rotmg, (T * d1, T * d2, T * x1, T y1, T * param),                 \
                      (d1, d2, x1, y1, param))

/// With AVX-512, OpenBLAS 0.3.21 gives wrong sums of complex magnitudes. So these are two real
/// sums.
#define SHEAF_CBLAS_COMPLEX(p, real, T, R)                                                         \
  SHEAF_MKL_INLINE R cblas_##real##p##asum(MKL_INT n, const T *x, MKL_INT incx) {                  \
    const R *const parts = (const R *)x;                                                           \
    const MKL_INT step = incx == 1 ? 1 : 2 * incx;                                                 \
    if (n <= 0) return 0;                                                                          \
    return cblas_##real##asum(n, parts, step) +                                                    \
           cblas_##real##asum(n, parts + (incx == 1 ? n : 1), step);                               \
  }                                                                                                \
  SHEAF_CBLAS_COMMON(p, real##p, T, const T *, R)                                                  \
  SHEAF_CBLAS_SYMMETRIC_2(p, h, he, T, const T *, R)                                               \
  SHEAF_CBLAS_SYMMETRIC_3(p, he, T, const T *, R)                                                  \
  SHEAF_CBLAS_RANK_1(cblas_##p##gerc, T, const T *)                                                \
  SHEAF_CBLAS_RANK_1(cblas_##p##geru, T, const T *)                                                \
  SHEAF_MKL_PROCEDURE(cblas_##p##dotc_sub,                                                         \
                      (MKL_INT n, const T *x, MKL_INT incx, const T *y, MKL_INT incy, T *result),  \
                      (SHEAF_FIT(n), x, SHEAF_FIT(incx), y, SHEAF_FIT(incy), result))              \
  SHEAF_MKL_PROCEDURE(cblas_##p##dotu_sub,                                                         \
                      (MKL_INT n, const T *x, MKL_INT incx, const T *y, MKL_INT incy, T *result),  \
                      (SHEAF_FIT(n), x, SHEAF_FIT(incx), y, SHEAF_FIT(incy), result))              \
  SHEAF_MKL_PROCEDURE(cblas_##p##real##scal, (MKL_INT n, R alpha, T * x, MKL_INT incx),            \
                      (SHEAF_FIT(n), alpha, x, SHEAF_FIT(incx)))

SHEAF_CBLAS_REAL(s, float)
SHEAF_CBLAS_REAL(d, double)
SHEAF_CBLAS_COMPLEX(c, s, void, float)
SHEAF_CBLAS_COMPLEX(z, d, void, double)
SHEAF_MKL_FUNCTION(double, cblas_dsdot,
                   (MKL_INT n, const float *x, MKL_INT incx, const float *y, MKL_INT incy),
                   (SHEAF_FIT(n), x, SHEAF_FIT(incx), y, SHEAF_FIT(incy)))
SHEAF_MKL_FUNCTION(float, cblas_sdsdot,
                   (MKL_INT n, float sb, const float *x, MKL_INT incx, const float *y,
                    MKL_INT incy),
                   (SHEAF_FIT(n), sb, x, SHEAF_FIT(incx), y, SHEAF_FIT(incy)))
// NOLINTEND(modernize-*, bugprone-macro-parentheses, performance-enum-size)
