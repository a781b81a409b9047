#include "runtime/backends/spirv_common/stream.hpp"

#include "support/rounding.hpp"

#include <thread>
#include <utility>

namespace sheaf::spirv_common {
namespace {

using backend::memory_kind;
using backend::strided_copy;

constexpr std::size_t pinned_block_bytes = 256 << 10;
constexpr std::size_t pinned_alignment = 128;
constexpr std::size_t least_workspace_bytes = 64 << 10;
constexpr std::uint64_t commands_per_pace = 2048;
constexpr std::uint64_t marker_patience_ns = 20'000'000;

} // namespace

// These drivers queue without limit, at kilobytes a command, until the machine has no memory left.
void stream::admit_command() {
  m_device.require_usable();
  if (++m_commands % commands_per_pace != 0) return;
  if (const auto earlier = std::exchange(m_pace, mark({}))) earlier->wait();
}

// Neither API can be asked whether a queue is idle. A new marker shows that, but is not complete at
// once even when nothing is ahead of it.
bool stream::is_users_work_done() {
  const auto end = mark({});
  for (const std::uint64_t start = m_device.now_ns(); !end->reached(); std::this_thread::yield())
    if (m_device.now_ns() - start > marker_patience_ns) return false;
  return true;
}

std::byte *stream::pinned_bytes(std::size_t count) {
  count = round_up(count, pinned_alignment);
  if (count > m_pinned.bytes - m_pinned_used) {
    if (m_pinned.memory) {
      m_pinned.free_after = mark({});
      m_full_pinned.push_back(std::exchange(m_pinned, {}));
    }
    m_pinned_used = 0;
    while (!m_full_pinned.empty() && m_full_pinned.front().free_after->reached())
      m_full_pinned.pop_front();
    const std::size_t bytes = std::max(count, pinned_block_bytes);
    m_pinned = {m_device.take(memory_kind::host, bytes), bytes};
  }
  return m_pinned.memory.get() + std::exchange(m_pinned_used, m_pinned_used + count);
}

void stream::upload(void *to, std::span<const std::byte> data) {
  std::byte *const pinned = pinned_bytes(data.size());
  std::ranges::copy(data, pinned);
  copy_run(to, pinned, data.size());
}

bool stream::reserve(block &workspace, std::size_t bytes) {
  if (bytes <= workspace.bytes) return false;
  bytes = std::bit_ceil(std::max(bytes, least_workspace_bytes));
  m_outgrown.reserve(m_outgrown.size() + 1);
  m_outgrown.push_back(
      std::exchange(workspace, block{m_device.take(memory_kind::device, bytes), bytes}));
  return true;
}

void stream::copy(const strided_copy &copy) {
  admit_command();
  if (m_device.needs_staging(copy.source))
    upload(copy.destination.first, {copy.source.first, copy.size.row_bytes});
  else
    copy_direct(copy);
}

void stream::add_native(backend::native_work work) {
  admit_command();
  const command in_progress(m_progress);
  work.call(native());
  // A driver may keep the user's commands to itself until something is flushed behind them.
  mark({});
}

void stream::copy_direct(const strided_copy &copy) {
  const auto &[to, from, size] = copy;
  if (size.is_one_row() || (size.slices == 1 && to.row_pitch_bytes == size.row_bytes &&
                            from.row_pitch_bytes == size.row_bytes)) {
    if (std::minmax({to.kind, from.kind}) == std::pair(memory_kind::host, memory_kind::device))
      return transfer_run(to.first, from.first, size.total_bytes());
    return copy_run(to.first, from.first, size.total_bytes());
  }
  if (copy_box(copy)) return;

  if (size.slices > 1)
    for (std::size_t slice = 0; slice < size.slices; ++slice)
      copy_direct({to.moved(0, 0, slice), from.moved(0, 0, slice), {size.row_bytes, size.rows}});
  else
    for (std::size_t row = 0; row < size.rows; ++row)
      copy_run(to.row(row, 0), from.row(row, 0), size.row_bytes);
}

} // namespace sheaf::spirv_common
