// Steps that routines are made of, where CBLAS and cuBLAS do not offer the same function.
#pragma once

#include "libraries/math/blas/engine.hpp"

namespace sheaf::math::blas {

/// A column-major matrix in the engine's memory.
struct matrix_view {
  void *first;
  index leading;
  transpose trans = transpose::nontrans;
  /// From row to row. Only the host takes other values than 1.
  index spacing = 1;
};

/// A vector's first element, which for a negative increment is at its highest address.
void *first_element(engine &on, const slot &vector);
/// Copies a vector to scratch memory, with an increment of 1.
void *gathered(engine &on, const slot &vector);
void conjugate(engine &on, element type, index n, void *first, index increment);
void *gathered_conjugate(engine &on, const slot &vector);

/// C = alpha op(A) + beta op(B), for C of m by n. A term whose `first` is null is left out. C may
/// be a term that is not transposed. The host also takes half and bfloat16.
void combine(engine &on, element type, index m, index n, const coefficient &alpha,
             const matrix_view &a, const coefficient &beta, const matrix_view &b,
             const matrix_view &c);
/// C = op(A)
void assign(engine &on, element type, index m, index n, const matrix_view &a, const matrix_view &c);
/// On the host: each element of C is the product of those of A and B.
void multiply_elements(element type, index m, index n, const matrix_view &a, const matrix_view &b,
                       const matrix_view &c);

/// On CUDA `room` holds n * n elements.
void copy_triangle(engine &on, element type, uplo part, index n, const matrix_view &from,
                   const matrix_view &to, void *room);

} // namespace sheaf::math::blas
