// Copies. With unified addresses the driver works out where each side lies, other GPUs included.
#include "runtime/backends/cuda/stream.hpp"

namespace sheaf::cuda {
namespace {

using backend::strided_copy;
using backend::strided_memory;

constexpr std::size_t max_pitch_bytes = 0x7fffffff;

/// The driver describes a slice by its number of rows.
bool is_box(const strided_memory &side, const backend::extent &size) {
  if (side.is_opaque() || size.is_one_row()) return true;
  if (side.row_pitch_bytes < size.row_bytes || side.row_pitch_bytes > max_pitch_bytes) return false;
  return size.slices == 1 || (side.slice_pitch_bytes % side.row_pitch_bytes == 0 &&
                              side.slice_pitch_bytes / side.row_pitch_bytes >= size.rows);
}

box_side as_box(const strided_memory &side, const backend::extent &size) {
  if (const auto &[array, column_bytes, row, slice] = side.opaque; array)
    return {column_bytes, row, slice, 0, memory_type_array, nullptr, nullptr, array};
  return {.address = side.first,
          .pitch_bytes = size.is_one_row() ? size.row_bytes : side.row_pitch_bytes,
          .rows_per_slice =
              size.slices == 1 ? size.rows : side.slice_pitch_bytes / side.row_pitch_bytes};
}

strided_copy slices_as_rows(strided_copy copy) {
  copy.source.row_pitch_bytes = copy.source.slice_pitch_bytes;
  copy.destination.row_pitch_bytes = copy.destination.slice_pitch_bytes;
  copy.size = {copy.size.row_bytes, copy.size.slices, 1};
  return copy;
}

} // namespace

void stream::copy(const strided_copy &copy) {
  if (copy_with_mover(copy)) return;
  const backend::stream_progress::command in_progress(m_progress);
  const auto &[to, from, size] = copy;
  if (!to.is_opaque() && !from.is_opaque()) {
    if (size.is_one_row())
      return m_gpu.call(m_gpu.api.copy, to.first, from.first, size.row_bytes, m_handle);
    if (size.rows == 1) return this->copy(slices_as_rows(copy));
  }

  if (copy_with_kernel(copy)) return;
  if (is_box(to, size) && is_box(from, size)) {
    const box_copy box{as_box(from, size), as_box(to, size), size.row_bytes, size.rows,
                       size.slices};
    // The driver may refuse pitches that it did not choose.
    const status result = m_gpu.attempt(m_gpu.api.copy_box, &box, m_handle);
    if (result == status::success) return;
    if (result != status::invalid_value || size.is_one_row())
      m_gpu.api.fail(result, m_gpu.api.copy_box.symbol);
  }

  const bool by_slice = size.slices > 1;
  strided_copy part = copy;
  part.size = {size.row_bytes, by_slice ? size.rows : 1, 1};
  for (std::size_t index = 0; index < (by_slice ? size.slices : size.rows); ++index) {
    part.destination = by_slice ? to.moved(0, 0, index) : to.moved(0, index, 0);
    part.source = by_slice ? from.moved(0, 0, index) : from.moved(0, index, 0);
    this->copy(part);
  }
}

} // namespace sheaf::cuda
