// Turns copies, fills and launches into the few commands that OpenCL and Level Zero both have.
// Fills are in fill.cpp, and launches in launch.cpp.
#pragma once

#include "runtime/backends/spirv_common/device.hpp"

#include <deque>

namespace sheaf::spirv_common {

/// By axis.
using sizes = std::array<std::uint64_t, 3>;

/// One launch as the driver sees it.
struct dispatch {
  abi::spirv_launch parameters{};
  /// Empty if the closure is at `spilled_closure`.
  std::span<const std::byte> closure;
  void *spilled_closure = nullptr;
  /// Zero if the entry has no such argument.
  std::size_t local_bytes = 0;
  /// The arguments from `function::first_pointer_argument` on.
  std::span<void *const> pointers;
  unsigned dimensions = 1;
  sizes group{1, 1, 1};
  sizes group_count{1, 1, 1};
  /// The driver may cut the work-items into other groups.
  bool is_group_free = false;
};

/// The words of a launch that an entry takes.
struct launch_argument {
  launch_argument(const abi::spirv_launch &launch, const abi::spirv_header &header);

  std::array<std::uint64_t, abi::spirv_launch_words> words;
  std::size_t bytes = 0;
};

/// Where a marker lies in its stream. An adopted marker lies in no stream.
struct place {
  backend::stream_progress *line = nullptr;
  std::uint64_t position = 0;

  /// Records the stream's progress if `is_reached`, and returns `is_reached`.
  bool note(bool is_reached) const {
    if (is_reached && line) line->finished_up_to(position);
    return is_reached;
  }
};

class stream : public backend::stream {
public:
  void copy(const backend::strided_copy &copy) final;
  void fill(const backend::pattern_fill &fill) final;
  void launch(const backend::kernel_launch &launch) final;
  void add_native(backend::native_work work) final;

protected:
  using command = backend::stream_progress::command;

  stream(device &owner, bool is_exposed)
      : m_progress(owner.streams()), m_is_exposed(is_exposed), m_device(owner) {}

  // No memory that these functions are given needs staging.
  virtual void copy_run(void *to, const void *from, std::size_t bytes) = 0;
  /// As `copy_run`, between the host's memory and the device's.
  virtual void transfer_run(void *to, const void *from, std::size_t bytes) {
    copy_run(to, from, bytes);
  }
  /// Copies several rows or slices. False if they are to be copied in parts.
  virtual bool copy_box(const backend::strided_copy &copy) = 0;
  /// The pattern's size is a power of two, at most `most_pattern_bytes`, and `first` is aligned to
  /// it.
  virtual void fill_run(void *first, std::span<const std::byte> pattern, std::size_t bytes) = 0;
  virtual void run(function &code, const dispatch &work) = 0;

  /// Pinned memory that the next command may read.
  std::byte *pinned_bytes(std::size_t count);
  /// For `idle`, on a stream whose native queue the user has. May take a few milliseconds.
  bool is_users_work_done();
  /// The end of the commands that have been enqueued.
  place here() { return {&m_progress, m_progress.position()}; }

  backend::stream_progress m_progress;
  std::mutex m_mutex;
  /// The user has the native queue, and may have put work there that none of our events covers.
  std::atomic<bool> m_is_exposed;

private:
  struct block {
    std::shared_ptr<std::byte> memory;
    std::size_t bytes = 0;
    /// Marks the end of the block's last reader.
    std::unique_ptr<backend::marker> free_after{};
  };

  void admit_command();
  void copy_direct(const backend::strided_copy &copy);
  void upload(void *to, std::span<const std::byte> data);
  void fill_row(std::byte *first, std::span<const std::byte> pattern, std::size_t bytes);
  /// True if `workspace` had to grow.
  bool reserve(block &workspace, std::size_t bytes);
  void choose_groups(const function &code, const backend::kernel_launch &launch,
                     dispatch &work) const;
  std::size_t local_bytes_for(const function &code, const backend::kernel_launch &launch) const;
  /// Makes as many launches as the driver's limits need.
  void run_in_parts(function &code, dispatch work, bool counts_groups);

  device &m_device;
  std::uint64_t m_commands = 0;
  std::unique_ptr<backend::marker> m_pace;

  std::vector<void *> m_pointers;

  block m_pinned;
  std::size_t m_pinned_used = 0;
  std::deque<block> m_full_pinned;

  /// Device memory that one launch after another uses.
  block m_scratch, m_closure;
  /// Earlier launches may still use these blocks. Sizes double.
  std::vector<block> m_outgrown;
};

} // namespace sheaf::spirv_common
