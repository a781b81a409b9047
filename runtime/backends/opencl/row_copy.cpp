// Strided copies. OpenCL has them only for cl_mem, so a kernel makes copies with many rows.
#include "runtime/backends/opencl/stream.hpp"
#include "support/rounding.hpp"

namespace sheaf::opencl {
namespace {

// Each work-item moves `unit` bytes: 8, 4 or 1.
constexpr char row_copy_source[] = R"(
typedef struct {
  ulong to_pitch, to_slice_pitch, from_pitch, from_slice_pitch, units, rows, unit;
} box;

kernel void sheaf_copy_rows(box b, global uchar *to, global uchar *from) {
  const size_t x = get_global_id(0), row = get_global_id(1), slice = get_global_id(2);
  if (x >= b.units || row >= b.rows) return;
  to += row * b.to_pitch + slice * b.to_slice_pitch;
  from += row * b.from_pitch + slice * b.from_slice_pitch;
  if (b.unit == 8)
    ((global ulong *)to)[x] = ((global ulong *)from)[x];
  else if (b.unit == 4)
    ((global uint *)to)[x] = ((global uint *)from)[x];
  else
    to[x] = from[x];
}
)";

struct box {
  cl_ulong to_pitch, to_slice_pitch, from_pitch, from_slice_pitch, units, rows, unit;
};

/// Up to this many rows, or from this length on, a command for each row costs little.
constexpr std::size_t few_rows = 8, long_row_bytes = 1 << 20;
constexpr std::size_t most_rows = std::size_t{1} << 30;

} // namespace

bool stream::copy_box(const backend::strided_copy &copy) {
  const auto &[to, from, size] = copy;
  const std::size_t rows = size.rows * size.slices;
  const bool is_pinned =
      to.kind == backend::memory_kind::host || from.kind == backend::memory_kind::host;
  if (rows <= few_rows || rows > most_rows || size.row_bytes >= long_row_bytes ||
      (is_pinned && !m_owner.properties().host_allocations) || !device::can_compile())
    return false;

  box work{to.row_pitch_bytes,
           size.slices > 1 ? to.slice_pitch_bytes : 0,
           from.row_pitch_bytes,
           size.slices > 1 ? from.slice_pitch_bytes : 0,
           0,
           size.rows,
           0};
  const cl_ulong addresses = to_native(to.first) | work.to_pitch | work.to_slice_pitch |
                             to_native(from.first) | work.from_pitch | work.from_slice_pitch |
                             size.row_bytes;
  work.unit = addresses % 8 == 0 ? 8 : addresses % 4 == 0 ? 4 : 1;
  work.units = size.row_bytes / work.unit;

  function &code = m_owner.own_kernel(row_copy_source, "sheaf_copy_rows");
  // Only two shapes, because a driver may compile the kernel again for each.
  const std::size_t items = std::min<std::size_t>(std::bit_floor(code.max_group_size), 256);
  const std::size_t width = work.units >= items ? items : std::min<std::size_t>(items, 16);
  const spirv_common::sizes group{width, items / width, 1};

  const std::lock_guard lock(code.mutex);
  code.set_value(0, &work, sizeof work);
  m_owner.within().set_pointer(code.kernel.get(), 1, to.first);
  m_owner.within().set_pointer(code.kernel.get(), 2, from.first);
  launch(code,
         {.dimensions = 3,
          .items = {round_up(work.units, group[0]), round_up(size.rows, group[1]), size.slices},
          .group = group.data()});
  return true;
}

} // namespace sheaf::opencl
