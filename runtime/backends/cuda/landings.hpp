// Small pieces of pinned memory, where a kernel's results wait to be copied to pageable memory.
#pragma once

#include "runtime/backends/cuda/context.hpp"

namespace sheaf::cuda {

/// Thread-safe.
class landings {
public:
  explicit landings(context &gpu) : m_gpu(gpu) {}

  /// Does now what `borrow` does only once it has been asked often.
  void pin();
  /// As `backend::device::borrow_landing`.
  std::shared_ptr<std::byte> borrow(const backend::strided_copy &copy);
  /// A pinned word for the mover's signals, or null until the pieces are pinned.
  std::uint64_t *signal_word() const { return m_signal_word.load(); }

private:
  void pin_locked();

  context &m_gpu;
  std::mutex m_mutex;
  unsigned m_requests = 0;
  /// A piece is free while nothing else holds it. The memory is never freed, since that would wait
  /// for the device.
  std::vector<std::shared_ptr<std::byte>> m_pieces;
  std::atomic<std::uint64_t *> m_signal_word = nullptr;
};

} // namespace sheaf::cuda
