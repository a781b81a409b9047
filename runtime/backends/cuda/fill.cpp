// Fills. The driver sets runs of 1, 2 or 4 aligned bytes; a small kernel does everything else.
#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/launch_shape.hpp"
#include "runtime/backends/cuda/stream.hpp"
#include "runtime/backends/interface/fill_pattern.hpp"

#include <bit>
#include <cstring>

namespace sheaf::cuda {
namespace {

// The grid's x strides along a row, and its y over the rows. Each step moves `unit` bytes: 8, 4 or
// 1. The place in the pattern advances by addition, since a remainder costs more than the store.
constexpr char fill_ptx[] = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry sheaf_fill(
  .param .u64 first, .param .u64 row_bytes, .param .u64 rows, .param .u64 pitch,
  .param .u64 pattern, .param .u64 pattern_bytes, .param .u64 unit)
{
  .reg .pred %by8, %by4, %by1, %stop, %wrap;
  .reg .u32 %lanes, %block, %blocks, %thread, %y, %ys;
  .reg .u64 %first, %width, %rows, %pitch, %pattern, %period, %unit, %value, %from, %to;
  .reg .u64 %start, %step, %start_phase, %step_phase, %row, %row_step, %at, %phase;
  ld.param.u64 %first, [first];
  ld.param.u64 %width, [row_bytes];
  ld.param.u64 %rows, [rows];
  ld.param.u64 %pitch, [pitch];
  ld.param.u64 %pattern, [pattern];
  ld.param.u64 %period, [pattern_bytes];
  ld.param.u64 %unit, [unit];
  setp.eq.u64 %by8, %unit, 8;
  setp.eq.u64 %by4, %unit, 4;
  setp.eq.u64 %by1, %unit, 1;
  mov.u32 %lanes, %ntid.x;
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  mov.u32 %thread, %tid.x;
  mad.lo.u32 %thread, %block, %lanes, %thread;
  cvt.u64.u32 %start, %thread;
  mul.lo.u64 %start, %start, %unit;
  mul.wide.u32 %step, %blocks, %lanes;
  mul.lo.u64 %step, %step, %unit;
  setp.ge.u64 %stop, %start, %width;
  @%stop ret;
  rem.u64 %start_phase, %start, %period;
  rem.u64 %step_phase, %step, %period;
  mov.u32 %y, %ctaid.y;
  mov.u32 %ys, %nctaid.y;
  cvt.u64.u32 %row, %y;
  cvt.u64.u32 %row_step, %ys;
next_row:
  mov.u64 %at, %start;
  mov.u64 %phase, %start_phase;
next_unit:
  add.u64 %from, %pattern, %phase;
  mad.lo.u64 %to, %row, %pitch, %first;
  add.u64 %to, %to, %at;
  @%by8 ld.global.nc.u64 %value, [%from];
  @%by4 ld.global.nc.u32 %value, [%from];
  @%by1 ld.global.nc.u8 %value, [%from];
  @%by8 st.global.u64 [%to], %value;
  @%by4 st.global.u32 [%to], %value;
  @%by1 st.global.u8 [%to], %value;
  add.u64 %phase, %phase, %step_phase;
  setp.ge.u64 %wrap, %phase, %period;
  @%wrap sub.u64 %phase, %phase, %period;
  add.u64 %at, %at, %step;
  setp.ge.u64 %stop, %at, %width;
  @!%stop bra next_unit;
  add.u64 %row, %row, %row_step;
  setp.ge.u64 %stop, %row, %rows;
  @!%stop bra next_row;
  ret;
}
)";

constexpr unsigned fill_threads = 256;
constexpr unsigned fill_blocks_per_multiprocessor = 32;

template <class Word> Word as_word(std::span<const std::byte> pattern) {
  Word word;
  std::memcpy(&word, pattern.data(), sizeof word);
  return word;
}

} // namespace

void stream::fill(const backend::pattern_fill &fill) {
  if (fill_with_mover(fill)) return;
  const backend::stream_progress::command in_progress(m_progress);
  const auto pattern = backend::shortest_form(fill.pattern);
  std::byte *first = fill.destination.first;
  const std::size_t count = fill.size.row_bytes / pattern.size();
  if (fill.size.is_one_row() && reinterpret_cast<std::uintptr_t>(first) % pattern.size() == 0) {
    switch (pattern.size()) {
    case 1:
      return m_gpu.call(m_gpu.api.set_8, first, as_word<std::uint8_t>(pattern), count, m_handle);
    case 2:
      return m_gpu.call(m_gpu.api.set_16, first, as_word<std::uint16_t>(pattern), count, m_handle);
    case 4:
      return m_gpu.call(m_gpu.api.set_32, first, as_word<std::uint32_t>(pattern), count, m_handle);
    default: break;
    }
  }
  fill_with_kernel(fill, pattern);
}

void stream::fill_with_kernel(const backend::pattern_fill &fill,
                              std::span<const std::byte> pattern) {
  const backend::strided_memory &to = fill.destination;
  backend::extent size = fill.size;
  std::size_t pitch = size.rows > 1 ? to.row_pitch_bytes : 0;
  const std::size_t addresses = reinterpret_cast<std::uintptr_t>(to.first) | size.row_bytes |
                                pitch | (size.slices > 1 ? to.slice_pitch_bytes : 0);
  std::size_t unit = addresses % 8 == 0 ? 8 : addresses % 4 == 0 ? 4 : 1;

  // The pattern is repeated until it is a whole number of units.
  std::vector<std::byte> repeated;
  do repeated.insert(repeated.end(), pattern.begin(), pattern.end());
  while (repeated.size() % unit != 0);
  std::size_t period = repeated.size();

  const function_handle kernel = m_owner.own_kernel(fill_ptx, "sheaf_fill");
  void *source = upload(repeated, unit);
  const std::uint64_t units = size.row_bytes / unit;
  const auto threads = static_cast<unsigned>(std::min<std::uint64_t>(units, fill_threads));
  const std::uint64_t blocks = m_owner.properties().compute_units * fill_blocks_per_multiprocessor;
  const auto across = static_cast<unsigned>(std::min(divide_rounding_up(units, threads), blocks));
  const auto down = static_cast<unsigned>(std::min(size.rows, blocks / across));
  for (std::size_t slice = 0; slice < size.slices; ++slice) {
    void *first = to.row(0, slice);
    void *arguments[] = {static_cast<void *>(&first),  &size.row_bytes, &size.rows, &pitch,
                         static_cast<void *>(&source), &period,         &unit};
    m_gpu.call(m_gpu.api.launch, kernel, across, down, 1U, threads, 1U, 1U, 0U, m_handle, arguments,
               nullptr);
  }
}

} // namespace sheaf::cuda
