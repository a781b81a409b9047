// The sparse domain's SYCL kernels. Arguments have been checked, and sizes are not zero.
#pragma once

#include "libraries/math/sparse/equation.hpp"

namespace sheaf::math::sparse {

/// A `pattern` in a device's memory. All null if the matrix's arrays were refused.
struct index_header {
  const std::int64_t *starts, *columns, *places;
};

/// With no `index`, the view is the stored CSR matrix itself.
sycl::event launch_product(sycl::queue &queue, const shape &size, const arrays &data,
                           const index_header *index, const equation &work, const grids &dense,
                           const events &dependencies);

/// result = the sum of conj(x[i]) * y[i], in an order that depends only on `length`, which may be
/// 0.
sycl::event launch_dot(sycl::queue &queue, value_type type, std::int64_t length, const operand &x,
                       const operand &y, const operand &result, const events &dependencies);

} // namespace sheaf::math::sparse
