#include "libraries/math/blas/mixed_product.hpp"

namespace sheaf::math::blas {
namespace {

/// Large enough that converting costs little beside multiplying.
constexpr index tile_side = 2048, tile_depth = 1024;

struct tile {
  index top, left, rows, columns;

  tile stored(transpose trans) const {
    return trans == transpose::nontrans ? *this : tile{left, top, columns, rows};
  }
};

/// Calls `action` with each column of a tile: in the matrix, and in a dense copy of type `wide`.
template <class Action>
void for_each_column(const slot &matrix, void *first, const tile &part, element wide, void *copy,
                     const Action &action) {
  share_columns(part.rows, part.columns, [&](index begin, index end) {
    for (index j = begin; j < end; ++j)
      action(advance(matrix.type, first, part.top + (part.left + j) * matrix.step),
             advance(wide, copy, j * part.rows), j);
  });
}

void widen_tile(engine &on, const slot &matrix, const tile &part, element wide, void *copy,
                int bias) {
  for_each_column(matrix, on[matrix], part, wide, copy, [&](void *from, void *to, index) {
    widen(matrix.type, from, 1, wide, to, part.rows);
    if (bias != 0)
      for (double &each : std::span(static_cast<double *>(to), part.rows)) each -= bias;
  });
}

void narrow_tile(engine &on, const slot &matrix, const tile &part, element wide, void *copy,
                 const biases *added) {
  const auto *const bias = static_cast<const std::int32_t *>(added ? on[added->c] : nullptr);
  for_each_column(matrix, on[matrix], part, wide, copy, [&](void *to, void *from, index j) {
    for (index i = 0; bias && i < part.rows; ++i)
      static_cast<double *>(from)[i] +=
          bias[(part.top + i) * added->down + (part.left + j) * added->across];
    narrow(wide, from, matrix.type, to, 1, part.rows);
  });
}

} // namespace

void mixed_product(engine &on, const matrix_product &of, const biases *added) {
  const element wide = bytes_of(of.a.type) == 1 ? element::f64 : element::f32;
  const index m = of.c.rows, n = of.c.columns;
  const index most_rows = std::min(m, tile_side), most_columns = std::min(n, tile_side);
  const index most_depth = std::min(of.k, tile_depth);
  const bool is_direct = of.c.type == wide;
  void *const a = on.scratch(wide, most_rows * most_depth);
  void *const b = on.scratch(wide, most_depth * most_columns);
  void *const sums = is_direct ? nullptr : on.scratch(wide, most_rows * most_columns);
  const coefficient alpha(wide, on.value(of.alpha)), beta(wide, on.value(of.beta)), one(wide, 1);

  const auto compute = [&](const tile &part) {
    if (!is_direct && !beta.is_zero()) widen_tile(on, of.c, part, wide, sums, 0);
    // With a k of 0 there is one round, which only scales.
    for (index done = 0; done == 0 || done < of.k; done += tile_depth) {
      const index depth = std::min(tile_depth, of.k - done);
      const tile left = tile{part.top, done, part.rows, depth}.stored(of.transa);
      const tile right = tile{done, part.left, depth, part.columns}.stored(of.transb);
      if (depth != 0) {
        widen_tile(on, of.a, left, wide, a, added ? added->a : 0);
        widen_tile(on, of.b, right, wide, b, added ? added->b : 0);
      }
      on.call(function::of(op::gemm), wide, of.transa, of.transb, part.rows, part.columns, depth,
              alpha, a, std::max<index>(left.rows, 1), b, std::max<index>(right.rows, 1),
              done == 0 ? beta : one,
              is_direct ? advance(wide, on[of.c], part.top + part.left * of.c.step) : sums,
              is_direct ? of.c.step : part.rows);
    }
    if (!is_direct) narrow_tile(on, of.c, part, wide, sums, added);
  };
  for (index left = 0; left < n; left += tile_side)
    for (index top = 0; top < m; top += tile_side)
      compute({top, left, std::min(tile_side, m - top), std::min(tile_side, n - left)});
}

} // namespace sheaf::math::blas
