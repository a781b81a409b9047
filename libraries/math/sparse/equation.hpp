// Checks the arguments of a product or a solve, and works out where its dense elements are.
#pragma once

#include "libraries/math/common/call.hpp"
#include "libraries/math/sparse/values.hpp"

namespace sheaf::math::sparse {

/// A dense operand, after its `op`.
struct grid {
  std::int64_t rows, columns;
  bool is_row_major;
  std::int64_t leading;
  bool is_conjugated;

  std::int64_t row_stride() const { return is_row_major ? leading : 1; }
  std::int64_t column_stride() const { return is_row_major ? 1 : leading; }
  footprint touched(value_type type) const {
    return footprint(bytes_of(type))
        .repeated(rows, row_stride())
        .repeated(columns, column_stride());
  }
};

struct grids {
  grid x, y;
};

/// The rest of an equation, declared on a command. It holds no buffer.
struct dense_arguments {
  dense_arguments(call &command, const equation &work, const grids &dense, bool reads_y);

  view seen;
  grids dense;
  scalar alpha, beta;
  argument<const std::byte> x;
  argument<std::byte> y;
};

/// The rows and columns of `op` of a matrix.
std::pair<std::int64_t, std::int64_t> size_after(transpose op, const shape &size);

void check(routine name, transpose op);
void check(routine name, const shape &size, const view &seen);
grids check(const sycl::queue &queue, const shape &size, const equation &work);

} // namespace sheaf::math::sparse
