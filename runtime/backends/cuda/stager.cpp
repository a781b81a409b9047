#include "runtime/backends/cuda/stager.hpp"

#include "support/system/futex.hpp"
#include "support/system/threads.hpp"

#include <cstring>

namespace sheaf::cuda {
namespace {

using backend::memory_kind;

constexpr std::size_t piece_bytes = 1 << 20;
constexpr std::size_t most_threads = 8;
/// Fewer would not pay for starting the thread.
constexpr std::size_t pieces_per_thread = 2;
/// The driver copies this much in the time that it takes to pin the buffers.
constexpr std::size_t bytes_worth_buffers = 32 << 20;

std::size_t threads_for(std::size_t bytes) {
  return std::min({most_threads, process_cores().size(), bytes / piece_bytes / pieces_per_thread});
}

struct transfer {
  context &gpu;
  const backend::strided_copy copy;
  const stream_handle line;
  futex_word threads_at_work;
  std::atomic<std::size_t> next = 0;
  std::once_flag has_failed{};
  std::exception_ptr failure{};

  void move_pieces(std::byte *buffer) {
    const pooled_event arrived(gpu, backend::timing::untimed);
    const bool is_upload = copy.source.kind == memory_kind::pageable;
    for (std::size_t at = 0; (at = next.fetch_add(piece_bytes)) < copy.size.row_bytes;) {
      const std::size_t bytes = std::min(piece_bytes, copy.size.row_bytes - at);
      std::byte *const to = copy.destination.first + at, *const from = copy.source.first + at;
      if (is_upload) std::memcpy(buffer, from, bytes);
      gpu.call(gpu.api.copy, is_upload ? to : buffer, is_upload ? buffer : from, bytes, line);
      gpu.call(gpu.api.event_record, arrived.handle, line);
      gpu.call(gpu.api.event_synchronize, arrived.handle);
      if (!is_upload) std::memcpy(to, buffer, bytes);
    }
  }

  void work(std::byte *buffer) noexcept {
    try {
      move_pieces(buffer);
    } catch (const std::exception &) {
      std::call_once(has_failed, [&] { failure = std::current_exception(); });
      // A piece may be on its way, and the buffer is about to be free again.
      gpu.release(gpu.api.stream_synchronize, line);
    }
    leave();
  }

  void leave() noexcept {
    if (--threads_at_work == 0) futex_wake(threads_at_work);
  }

  void wait_for_threads() const noexcept {
    while (const std::uint32_t left = threads_at_work.load()) futex_wait(threads_at_work, left);
  }
};

} // namespace

bool joins_device_and_plain_memory(context &gpu, const backend::strided_memory &far,
                                   const backend::strided_memory &near) {
  if (near.kind != memory_kind::pageable || far.kind != memory_kind::device || far.is_opaque())
    return false;
  // Memory that Sheaf does not know may still be the driver's, and then need not be on the host.
  unsigned type = 0;
  return gpu.attempt(gpu.api.pointer_query, &type, pointer_memory_type, near.first) ==
         status::invalid_value;
}

bool stager::suits(const backend::strided_copy &copy) const {
  const bool is_upload = copy.source.kind == memory_kind::pageable;
  const backend::strided_memory &near = is_upload ? copy.source : copy.destination;
  const backend::strided_memory &far = is_upload ? copy.destination : copy.source;
  return copy.size.is_one_row() && threads_for(copy.size.row_bytes) >= 2 &&
         joins_device_and_plain_memory(m_gpu, far, near);
}

bool stager::copy(const backend::strided_copy &copy, stream_handle line) {
  if (!suits(copy)) return false;
  const std::unique_lock lock(m_mutex, std::try_to_lock);
  if (!lock) return false;
  if (!m_buffers) {
    m_unstaged_bytes += copy.size.row_bytes;
    if (m_unstaged_bytes < bytes_worth_buffers ||
        m_gpu.attempt_once(m_gpu.api.allocate_host, &m_buffers, most_threads * piece_bytes,
                           host_portable_and_mapped) != status::success)
      return false;
  }

  const std::size_t threads = threads_for(copy.size.row_bytes);
  const std::shared_ptr<transfer> shared(
      new transfer{m_gpu, copy, line, static_cast<std::uint32_t>(threads)});
  auto *const buffers = static_cast<std::byte *>(m_buffers);
  for (std::size_t index = 1; index < threads; ++index)
    if (!start_thread("sheaf-copy", [=] { shared->work(buffers + index * piece_bytes); }))
      shared->leave();
  shared->work(buffers);
  shared->wait_for_threads();
  if (shared->failure) std::rethrow_exception(shared->failure);
  return true;
}

} // namespace sheaf::cuda
