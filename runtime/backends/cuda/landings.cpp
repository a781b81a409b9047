#include "runtime/backends/cuda/landings.hpp"

#include "runtime/backends/cuda/stager.hpp"

#include <algorithm>

namespace sheaf::cuda {
namespace {

constexpr std::size_t piece_bytes = 64 << 10, piece_count = 8;
/// Pinning takes about as long as this many copies save.
constexpr unsigned requests_worth_pinning = 256;

} // namespace

void landings::pin() {
  const std::lock_guard lock(m_mutex);
  pin_locked();
}

void landings::pin_locked() {
  constexpr std::size_t all_bytes = piece_count * piece_bytes;
  void *all = nullptr;
  if (!m_pieces.empty() ||
      m_gpu.attempt_once(m_gpu.api.allocate_host, &all, all_bytes + sizeof(std::uint64_t),
                         host_portable_and_mapped) != status::success)
    return;
  for (std::size_t index = 0; index < piece_count; ++index)
    m_pieces.emplace_back(static_cast<std::byte *>(all) + index * piece_bytes, [](std::byte *) {});
  m_signal_word.store(new (static_cast<std::byte *>(all) + all_bytes) std::uint64_t(0));
}

std::shared_ptr<std::byte> landings::borrow(const backend::strided_copy &copy) {
  if (!copy.size.is_one_row() || copy.size.row_bytes > piece_bytes ||
      !joins_device_and_plain_memory(m_gpu, copy.source, copy.destination))
    return nullptr;
  const std::lock_guard lock(m_mutex);
  if (++m_requests == requests_worth_pinning) pin_locked();
  const auto unused =
      std::ranges::find(m_pieces, 1, [](const auto &piece) { return piece.use_count(); });
  // Counting is relaxed, and the last borrower has to have finished reading.
  std::atomic_thread_fence(std::memory_order_acquire);
  return unused == m_pieces.end() ? nullptr : *unused;
}

} // namespace sheaf::cuda
