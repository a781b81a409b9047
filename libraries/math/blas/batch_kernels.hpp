// One kernel for a whole batch of sums or scaled copies. cuBLAS would take a launch for each entry,
// and could not follow a list of pointers.
#pragma once

#include <oneapi/mkl/blas/detail/library.hpp>

namespace sheaf::math::blas {

/// Element (i, j) of an entry is at `start + i * down + j * across`.
struct batch_term {
  /// Null for a term that is left out.
  const array *given = nullptr;
  index start = 0, down = 0, across = 0;
  bool conjugates = false;
};

/// C = alpha A + beta B, or the product of A's and B's elements. A null factor is 1.
struct batch_formula {
  index rows, columns;
  const scalar *alpha;
  batch_term a;
  const scalar *beta;
  batch_term b, c;
  bool multiplies = false;
};

/// For the four standard types. A factor that is a pointer is in USM.
sycl::event submit_formula(const request &asked, const batch_formula &formula);

} // namespace sheaf::math::blas
