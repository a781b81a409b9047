// Intel's interface for products and solves with a sparse matrix and dense operands.
#pragma once

#include <oneapi/mkl/spblas/handles.hpp>

namespace oneapi::mkl::sparse {

#define SHEAF_SPARSE_TRIANGLE {op, matrix_descr::triangular, triangle, diagonal}

#define SHEAF_SPARSE_OPTIMIZE(name, prepare, seen, ...)                                            \
  inline sycl::event optimize_##name(sycl::queue &queue, __VA_ARGS__,                              \
                                     const detail::events &dependencies = {}) {                    \
    return detail::prepare("optimize_" #name, queue, a, seen, dependencies);                       \
  }
SHEAF_SPARSE_OPTIMIZE(gemv, prepare_product, {op}, transpose op, matrix_handle_t a)
SHEAF_SPARSE_OPTIMIZE(gemm, prepare_product, {op}, transpose op, matrix_handle_t a)
SHEAF_SPARSE_OPTIMIZE(gemm, prepare_product, {op}, layout, transpose op, transpose,
                      matrix_handle_t a, std::int64_t)
SHEAF_SPARSE_OPTIMIZE(trmv, prepare_product, SHEAF_SPARSE_TRIANGLE, uplo triangle, transpose op,
                      diag diagonal, matrix_handle_t a)
SHEAF_SPARSE_OPTIMIZE(trsv, prepare_solve, SHEAF_SPARSE_TRIANGLE, uplo triangle, transpose op,
                      diag diagonal, matrix_handle_t a)
SHEAF_SPARSE_OPTIMIZE(trsm, prepare_solve, SHEAF_SPARSE_TRIANGLE, uplo triangle, transpose op,
                      diag diagonal, matrix_handle_t a)
SHEAF_SPARSE_OPTIMIZE(trsm, prepare_solve, SHEAF_SPARSE_TRIANGLE, layout, uplo triangle,
                      transpose op, diag diagonal, matrix_handle_t a, std::int64_t)
#undef SHEAF_SPARSE_OPTIMIZE

// Makes the buffer and the USM form. `parameters` declares arrays as `In` and `Out`, and the last
// arguments are those of `function` between the queue and the dependencies.
#define SHEAF_SPARSE_ROUTINE(name, parameters, function, ...)                                      \
  template <class T>                                                                               \
  void name(sycl::queue &queue, parameters(sycl::buffer<T> &, sycl::buffer<T> &)) {                \
    detail::function(queue, __VA_ARGS__, {});                                                      \
  }                                                                                                \
  template <class T>                                                                               \
  sycl::event name(sycl::queue &queue, parameters(const detail::same<T> *, T *),                   \
                   const detail::events &dependencies = {}) {                                      \
    return detail::function(queue, __VA_ARGS__, dependencies);                                     \
  }
#define SHEAF_SPARSE_EQUATION(name, ...) {#name, detail::type_of<T>(), a, __VA_ARGS__}

#define SHEAF_SPARSE_PRODUCT(In, Out)                                                              \
  detail::same<T> alpha, matrix_handle_t a, In x, detail::same<T> beta, Out y
#define SHEAF_SPARSE_GEMV(In, Out) transpose op, SHEAF_SPARSE_PRODUCT(In, Out)
#define SHEAF_SPARSE_GEMVDOT(In, Out) SHEAF_SPARSE_GEMV(In, Out), Out d
#define SHEAF_SPARSE_SYMV(In, Out) uplo triangle, SHEAF_SPARSE_PRODUCT(In, Out)
#define SHEAF_SPARSE_TRMV(In, Out)                                                                 \
  uplo triangle, transpose op, diag diagonal, SHEAF_SPARSE_PRODUCT(In, Out)
#define SHEAF_SPARSE_OLD_GEMM(In, Out)                                                             \
  transpose op, detail::same<T> alpha, matrix_handle_t a, In x, std::int64_t columns,              \
      std::int64_t ldx, detail::same<T> beta, Out y, std::int64_t ldy
#define SHEAF_SPARSE_GEMM(In, Out)                                                                 \
  layout order, transpose op, transpose op_x, detail::same<T> alpha, matrix_handle_t a, In x,      \
      std::int64_t columns, std::int64_t ldx, detail::same<T> beta, Out y, std::int64_t ldy
#define SHEAF_SPARSE_OLD_TRSV(In, Out)                                                             \
  uplo triangle, transpose op, diag diagonal, matrix_handle_t a, In x, Out y
#define SHEAF_SPARSE_TRSV(In, Out)                                                                 \
  uplo triangle, transpose op, diag diagonal, detail::same<T> alpha, matrix_handle_t a, In x, Out y
#define SHEAF_SPARSE_TRSM(In, Out)                                                                 \
  layout order, transpose op, transpose op_x, uplo triangle, diag diagonal, detail::same<T> alpha, \
      matrix_handle_t a, In x, std::int64_t columns, std::int64_t ldx, Out y, std::int64_t ldy

SHEAF_SPARSE_ROUTINE(gemv, SHEAF_SPARSE_GEMV, multiply,
                     SHEAF_SPARSE_EQUATION(gemv, {op}, {alpha}, {x}, {beta}, {y}))
SHEAF_SPARSE_ROUTINE(gemvdot, SHEAF_SPARSE_GEMVDOT, multiply_and_dot,
                     SHEAF_SPARSE_EQUATION(gemvdot, {op}, {alpha}, {x}, {beta}, {y}), d)
SHEAF_SPARSE_ROUTINE(symv, SHEAF_SPARSE_SYMV, multiply,
                     SHEAF_SPARSE_EQUATION(symv, {transpose::N, matrix_descr::symmetric, triangle},
                                           {alpha}, {x}, {beta}, {y}))
SHEAF_SPARSE_ROUTINE(trmv, SHEAF_SPARSE_TRMV, multiply,
                     SHEAF_SPARSE_EQUATION(trmv, SHEAF_SPARSE_TRIANGLE, {alpha}, {x}, {beta}, {y}))
SHEAF_SPARSE_ROUTINE(gemm, SHEAF_SPARSE_OLD_GEMM, multiply,
                     SHEAF_SPARSE_EQUATION(gemm, {op}, {alpha}, {x, layout::R, ldx}, {beta},
                                           {y, layout::R, ldy}, columns))
SHEAF_SPARSE_ROUTINE(gemm, SHEAF_SPARSE_GEMM, multiply,
                     SHEAF_SPARSE_EQUATION(gemm, {op}, {alpha}, {x, order, ldx, op_x}, {beta},
                                           {y, order, ldy}, columns))
SHEAF_SPARSE_ROUTINE(trsv, SHEAF_SPARSE_OLD_TRSV, solve,
                     SHEAF_SPARSE_EQUATION(trsv, SHEAF_SPARSE_TRIANGLE, {1.0}, {x}, {}, {y}))
SHEAF_SPARSE_ROUTINE(trsv, SHEAF_SPARSE_TRSV, solve,
                     SHEAF_SPARSE_EQUATION(trsv, SHEAF_SPARSE_TRIANGLE, {alpha}, {x}, {}, {y}))
SHEAF_SPARSE_ROUTINE(trsm, SHEAF_SPARSE_TRSM, solve,
                     SHEAF_SPARSE_EQUATION(trsm, SHEAF_SPARSE_TRIANGLE, {alpha},
                                           {x, order, ldx, op_x}, {}, {y, order, ldy}, columns))

#undef SHEAF_SPARSE_TRIANGLE
#undef SHEAF_SPARSE_ROUTINE
#undef SHEAF_SPARSE_EQUATION
#undef SHEAF_SPARSE_PRODUCT
#undef SHEAF_SPARSE_GEMV
#undef SHEAF_SPARSE_GEMVDOT
#undef SHEAF_SPARSE_SYMV
#undef SHEAF_SPARSE_TRMV
#undef SHEAF_SPARSE_OLD_GEMM
#undef SHEAF_SPARSE_GEMM
#undef SHEAF_SPARSE_OLD_TRSV
#undef SHEAF_SPARSE_TRSV
#undef SHEAF_SPARSE_TRSM

} // namespace oneapi::mkl::sparse
