// gemm on the host for the types that CBLAS lacks.
#pragma once

#include "libraries/math/blas/engine.hpp"

namespace sheaf::math::blas {

/// C = alpha op(A) op(B) + beta C, in column-major.
struct matrix_product {
  transpose transa, transb;
  index k;
  coefficient alpha, beta;
  slot a, b, c;
};

/// What gemm_bias subtracts from A and B, and adds to C.
struct biases {
  int a, b;
  slot c;
  /// Where in `c` the bias of the next row is, and that of the next column.
  index down, across;
};

/// Converts a tile at a time: 16-bit numbers to float, and integers to double, which is exact.
void mixed_product(engine &on, const matrix_product &of, const biases *added = nullptr);

} // namespace sheaf::math::blas
