// The launches and events that a stream has accepted and has not yet given to the driver.
// They are issued in order, and runs of launches go as chains.
#pragma once

#include "runtime/backends/cuda/chain.hpp"
#include "support/system/futex.hpp"

namespace sheaf::cuda {

/// One thread at a time adds, and any thread may issue. A position is a number of entries.
class backlog {
public:
  backlog(context &gpu, stream_handle line);
  backlog(const backlog &) = delete;
  backlog &operator=(const backlog &) = delete;
  ~backlog();

  /// Call before loading code. A load holds up all launches until the running kernels have ended,
  /// and those may be waiting for a launch that has been accepted.
  static void issue_all_of(const context &gpu) noexcept;

  /// Until this has succeeded, launches go one by one.
  void make_chains(const launch_call &sample) noexcept;

  /// `write` is given a `launch_call` to overwrite, whose memory is used again.
  template <class Write> void add_launch(const Write &write) {
    entry &next = next_entry();
    write(next.call);
    publish(next, true);
  }
  /// The event is not recorded if it has gone by its turn, and then does not cut a run in two.
  void add_event(const std::shared_ptr<pooled_event> &event);

  std::uint64_t end() const noexcept { return m_added.load(); }
  bool has_issued(std::uint64_t position) const noexcept { return m_issued.load() >= position; }
  bool is_empty() const noexcept { return has_issued(end()); }

  /// Returns once the driver has everything up to `position`. It does not wait for later entries,
  /// which a full queue in the driver could hold up for ever.
  void issue_up_to(std::uint64_t position) noexcept;
  /// Issues one event or one run, if the oldest entry was added at `ticks` or before and no other
  /// thread is issuing. Returns when the entry that is then the oldest was added, or else `ticks`.
  std::uint64_t issue_if_older(std::uint64_t ticks) noexcept;

private:
  static constexpr std::size_t capacity = 1024;
  /// The chains have these lengths, and the powers of two between them.
  static constexpr std::size_t shortest_chain = 4, longest_chain = 32;

  /// From the shortest.
  using chains = std::vector<std::unique_ptr<chain>>;

  struct entry {
    std::uint64_t added_ticks = 0;
    bool is_launch = false;
    launch_call call;
    std::weak_ptr<pooled_event> event;
  };

  entry &next_entry();
  void publish(entry &next, bool is_launch) noexcept;
  void issue_next(std::uint64_t limit) noexcept;
  /// Returns the position after the launches that it has issued.
  std::uint64_t issue_run(std::uint64_t first, std::uint64_t limit);
  bool try_chain(std::span<const launch_call *const> calls);

  context &m_gpu;
  const stream_handle m_line;
  std::vector<entry> m_entries{capacity};

  alignas(false_sharing_bytes) std::atomic<std::uint64_t> m_added = 0;
  alignas(false_sharing_bytes) std::atomic<std::uint64_t> m_issued = 0;
  /// Guards the chains too.
  alignas(false_sharing_bytes) std::mutex m_issuing;
  /// Empty once the driver has refused a chain of either kind.
  chains m_chains;
  chains m_early_chains;
};

} // namespace sheaf::cuda
