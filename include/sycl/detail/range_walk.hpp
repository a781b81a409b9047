// Spreads a range of any size over the work-items of a one-dimensional nd_range kernel.
//
// A GPU wants neighbouring work-items on neighbouring indices at every step, so each strides by the
// size of the launch. A thread that runs a whole work-group wants one stream through memory, so
// there each group takes a contiguous block, a group's width of one row at a time. So it does on a
// SPIR-V driver, which may be running on a CPU.
// Either way, only the start of the walk divides.
#pragma once

#include <sycl/detail/geometry.hpp>

namespace sycl::detail {

/// The inverse of `linear_index`. The slowest dimension takes whatever is left.
template <int Dimensions>
id<Dimensions> index_at(std::size_t linear, [[maybe_unused]] const range<Dimensions> &extent) {
  if constexpr (Dimensions == 1) {
    return linear;
  } else if constexpr (Dimensions == 2) {
    return {linear / extent[1], linear % extent[1]};
  } else {
    const std::size_t row = linear / extent[2];
    return {row / extent[1], row % extent[1], linear % extent[2]};
  }
}

/// Adds a result of `index_at` to `index`, with carries.
template <int Dimensions>
void advance(id<Dimensions> &index, const id<Dimensions> &step,
             [[maybe_unused]] const range<Dimensions> &extent) {
  index += step;
  [[maybe_unused]] const auto carry_from = [&](int dimension) {
    if (index[dimension] < extent[dimension]) return;
    index[dimension] -= extent[dimension];
    ++index[dimension - 1];
  };
  if constexpr (Dimensions > 2) carry_from(2);
  if constexpr (Dimensions > 1) carry_from(1);
}

/// Calls `visit(id)` on this work-item's share of `extent`.
template <int Dimensions, class Visit>
void walk_range(const range<Dimensions> &extent, Visit visit) {
  constexpr int fastest = Dimensions - 1;
  if (extent.size() == 0) return;

  // A walker is a group or a work-item, and a cell is what it covers in one step.
  const bool in_blocks = __sheaf_items_run_in_order() || __sheaf_has_group_sums();
  const std::size_t width = in_blocks ? __sheaf_local_size(0) : 1;
  const std::size_t walker = in_blocks ? __sheaf_group_id(0) : __sheaf_global_id(0);
  const std::size_t walkers = in_blocks ? __sheaf_group_count(0) : __sheaf_global_size(0);
  range<Dimensions> cells = extent;
  cells[fastest] = (extent[fastest] - 1) / width + 1;

  const std::size_t each = cells.size() / walkers;
  const std::size_t spare = cells.size() % walkers;
  const std::size_t block_start = walker * each + (walker < spare ? walker : spare);
  const id<Dimensions> step = index_at(in_blocks ? 1 : walkers, cells);
  id<Dimensions> cell = index_at(in_blocks ? block_start : walker, cells);

  std::size_t left = each + (walker < spare ? 1 : 0);
  if (Dimensions == 1 && __sheaf_has_group_sums()) {
    // In the general loop, Intel's CPU driver multiplies in every lane at every step.
    id<Dimensions> index;
    for (index[0] = cell[0] * width + __sheaf_local_id(0); left != 0; --left, index[0] += width)
      if (index[0] < extent[0]) visit(index);
    return;
  }
  for (; left != 0; --left) {
    id<Dimensions> index = cell;
    if (in_blocks) index[fastest] = cell[fastest] * width + __sheaf_local_id(0);
    if (!in_blocks || index[fastest] < extent[fastest]) visit(index);
    advance(cell, step, cells);
  }
}

} // namespace sycl::detail
