// When a stream gives a copy or a fill to the mover, and how it hears the mover's signal.
#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/stream.hpp"
#include "runtime/backends/interface/fill_pattern.hpp"

namespace sheaf::cuda {
namespace {

using backend::memory_kind;

/// After this, the signal's lead over the driver is too small a share to matter.
constexpr std::uint64_t listening_time = ticks_in_us(200);

std::atomic<std::uint64_t> tickets_given;

bool is_linear_memory_of(const device &gpu, const backend::strided_memory &side) {
  return side.kind == memory_kind::device && side.owner == &gpu && !side.is_opaque();
}

} // namespace

// Beside another stream's kernels the mover would have to queue for a multiprocessor, perhaps for
// ever. The copy engine does not.
const function *stream::usable_mover() {
  if (m_is_exposed.load()) return nullptr;
  m_owner.own_mover().try_to_load();
  const function *const code = m_owner.own_mover().code();
  return code && m_progress.is_alone() ? code : nullptr;
}

bool stream::offer_to_batcher(const std::optional<movement> &work) {
  const function *const code = work && m_owner.batches_launches() ? usable_mover() : nullptr;
  if (!code) {
    m_batches.issue_all();
    return false;
  }
  const backend::stream_progress::command in_progress(m_progress);
  return m_batches.offer_launch([&](launch_call &call) { mover::describe(*code, *work, call); });
}

bool stream::fill_with_mover(const backend::pattern_fill &fill) {
  const auto &[to, size, pattern] = fill;
  return offer_to_batcher(
      size.is_one_row() && is_linear_memory_of(m_owner, to)
          ? movement::of_fill(to.first, size.row_bytes, backend::shortest_form(pattern))
          : std::nullopt);
}

bool stream::copy_with_mover(const backend::strided_copy &copy) {
  const auto &[to, from, size] = copy;
  std::optional<movement> work;
  if (size.is_one_row() && is_linear_memory_of(m_owner, from)) {
    if (to.kind == memory_kind::host || is_linear_memory_of(m_owner, to))
      work = movement::of_copy(to.first, from.first, size.row_bytes);
    if (work && to.kind == memory_kind::host) return download(*work);
  } else if (size.is_one_row() && is_linear_memory_of(m_owner, to) &&
             size.row_bytes <= sizeof work->pattern && from.kind == memory_kind::pageable &&
             m_owner.own_mover().code() && joins_device_and_plain_memory(m_gpu, to, from)) {
    work = movement::of_fill(to.first, size.row_bytes, {from.first, size.row_bytes});
  }
  return offer_to_batcher(work);
}

bool stream::download(movement work) {
  m_batches.issue_all();
  work.signal = m_owner.signal_word();
  const function *const code = work.suits_one_block() ? usable_mover() : nullptr;
  if (!code || !work.signal) return false;

  const command in_progress(*this);
  work.ticket = ++tickets_given;
  mover::describe(*code, work, m_download);
  m_download.launch_on(m_gpu, m_handle);
  m_ticket.store(work.ticket);
  m_signalled_position.store(position() + 1);
  if (m_is_exposed.load()) m_signalled_position.store(0);
  return true;
}

// A later download may change the ticket meanwhile, but its signal covers `position` too. If
// another stream's ticket takes the word's place, the driver still answers.
bool stream::has_signalled(std::uint64_t position) {
  if (position == 0 || m_signalled_position.load() != position ||
      std::atomic_ref(*m_owner.signal_word()).load() != m_ticket.load())
    return false;
  note_finished(position);
  return true;
}

bool stream::listen_for_signal(std::uint64_t position) {
  for (spin_budget patience(listening_time);
       position != 0 && m_signalled_position.load() == position && patience.spin();)
    if (has_signalled(position)) return true;
  return false;
}

} // namespace sheaf::cuda
