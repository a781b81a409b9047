// A CUDA stream. Copies are in copy.cpp and row_copy.cpp, fills in fill.cpp, and the small ones
// of both kinds in movements.cpp.
#pragma once

#include "runtime/backends/cuda/batcher.hpp"
#include "runtime/backends/cuda/launch_plan.hpp"
#include "runtime/backends/cuda/mover.hpp"
#include "runtime/backends/interface/device.hpp"

#include <sheaf/abi/print_ring.hpp>

namespace sheaf::cuda {

class device;

/// Up to this much pageable memory travels with the command itself: the driver reads it during the
/// call, and does not wait for the stream.
inline constexpr std::size_t max_inline_upload_bytes = 64 * 1024;

class stream final : public backend::stream {
public:
  explicit stream(device &owner, backend::priority rank = backend::priority::normal);
  /// Adopts a stream that stays its owner's. Null is CUDA's default stream.
  stream(device &owner, stream_handle adopted);
  stream(const stream &) = delete;
  stream &operator=(const stream &) = delete;
  ~stream() override;

  void copy(const backend::strided_copy &copy) override;
  void fill(const backend::pattern_fill &fill) override;
  void launch(const backend::kernel_launch &launch) override;
  void add_native(backend::native_work work) override;
  void prefetch(const void *first, std::size_t bytes) override;
  void advise(const void *first, std::size_t bytes, int advice) override;

  std::unique_ptr<backend::marker> mark(backend::timing kind) override;
  void wait_for(backend::marker &done) override;
  void synchronize() override;
  bool idle() override;

  backend::native_handle native() override {
    m_is_exposed.store(true);
    m_signalled_position.store(0);
    m_batches.issue_all();
    return reinterpret_cast<backend::native_handle>(m_handle);
  }

  /// Pays for the driver's first upload, and for batches if there is a `sample`, which is not run.
  void warm_up(const std::optional<launch_call> &sample);

  /// `kernels` are the names of those in the graph, for messages.
  void launch_graph(ready_graph_handle graph, std::span<const std::string *const> kernels);

  // For markers.
  stream_handle handle() const { return m_handle; }
  batcher &batches() { return m_batches; }
  std::uint64_t position() const { return m_progress.position(); }
  /// Asks the driver about this stream or one of its events. The answer covers the work up to
  /// `position`.
  template <class Handle>
  bool ask(const entry_point<status(Handle)> &question, Handle handle, std::uint64_t position) {
    try {
      if (!m_gpu.is_done(question, handle)) return false;
    } catch (const backend::error &) {
      finish_printing(m_gpu.is_lost() ? UINT64_MAX : 0);
      throw;
    }
    note_finished(position);
    return true;
  }

private:
  /// Lives while work is being given straight to the driver.
  struct command : backend::stream_progress::command {
    explicit command(stream &line) : backend::stream_progress::command(line.m_progress) {
      line.m_batches.issue_all();
    }
  };

  /// Device memory that one command after another uses.
  struct workspace {
    std::byte *first = nullptr;
    std::size_t bytes = 0;
  };

  stream(device &owner, stream_handle handle, bool owns_handle);

  bool offer_to_batcher(const backend::kernel_launch &launch, const launch_plan &plan);
  void note_finished(std::uint64_t position);
  /// For the launch that is being enqueued.
  abi::print_channel start_printing();
  void finish_printing(std::uint64_t position);
  workspace allocate_workspace(std::size_t bytes);
  void *launch_scratch(std::size_t bytes);
  /// Puts host bytes where the next command can read them.
  void *upload(std::span<const std::byte> data, std::size_t alignment);
  /// False if the driver should make this copy.
  bool copy_with_kernel(backend::strided_copy copy);
  void fill_with_kernel(const backend::pattern_fill &fill, std::span<const std::byte> pattern);

  // If one of these four returns false, the driver has been given all earlier work, and is to get
  // this too.
  bool fill_with_mover(const backend::pattern_fill &fill);
  bool copy_with_mover(const backend::strided_copy &copy);
  bool offer_to_batcher(const std::optional<movement> &work);
  bool download(movement work);
  const function *usable_mover();
  /// Whether a download that ends at `position` has given its signal.
  bool has_signalled(std::uint64_t position);
  bool listen_for_signal(std::uint64_t position);

  device &m_owner;
  context &m_gpu;
  backend::stream_progress m_progress;
  kernels_in_flight &m_kernels;
  const stream_handle m_handle;
  const bool m_owns_handle;
  batcher m_batches;
  /// The user may have put work on the stream.
  std::atomic<bool> m_is_exposed = !m_owns_handle;

  std::mutex m_printing_mutex;
  abi::print_channel m_channel;
  /// Where the last kernel that prints ends. Zero once that kernel is known to have finished.
  std::atomic<std::uint64_t> m_printing_until = 0;

  /// Kept for its memory.
  launch_call m_download;
  /// The last download's ticket, and where that download ends. The position is zero if an event or
  /// the user's work may lie behind it, which its signal would not cover.
  std::atomic<std::uint64_t> m_ticket = 0, m_signalled_position = 0;

  workspace m_scratch, m_uploads;
  /// Includes outgrown blocks, since freeing one would wait for the device. Sizes double.
  std::vector<void *> m_blocks;
};

} // namespace sheaf::cuda
