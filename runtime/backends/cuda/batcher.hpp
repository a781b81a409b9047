// Decides which launches wait in a backlog, and owns the thread that issues them.
//
// The driver takes several times as long over a launch as Sheaf does, and longer than a small
// kernel runs. So the launches of a *burst*, which follow each other closely with no wait between
// them, are left for a moment and then issued together.
//
//   absent ──a first burst──► starting ──► watching ◄──a burst── asleep
//                                              └──no work for a while──┘
//
// A launch is left only while the thread is watching, so it never waits for a thread to wake.
#pragma once

#include "runtime/backends/cuda/backlog.hpp"

namespace sheaf::cuda {

/// One for each stream. `offer_launch` and `offer_event` come from one thread at a time, and the
/// rest from any.
class batcher {
public:
  /// If `is_eager`, launches are a burst however far apart they come.
  batcher(context &gpu, stream_handle line, bool is_eager)
      : m_gpu(gpu), m_line(line), m_is_eager(is_eager) {}
  batcher(const batcher &) = delete;
  batcher &operator=(const batcher &) = delete;
  ~batcher();

  /// False if the caller is to launch it, with nothing left ahead of it. Offer only launches that
  /// the driver will not refuse. `write` fills in a `launch_call`.
  template <class Write> bool offer_launch(const Write &write) {
    const unsigned length = lengthen_burst();
    if (has_backlog() || (length > issued_at_once && m_stage.load() == stage::watching)) {
      m_backlog->add_launch(write);
      wake();
      return true;
    }
    if (length == waking_length) wake();
    if (length == starting_length && !has_started()) {
      launch_call sample;
      write(sample);
      start(std::move(sample));
    }
    return false;
  }
  /// Does now what the first burst would have to.
  void start_early(const launch_call &sample);
  /// False if the caller is to record the event.
  bool offer_event(const std::shared_ptr<pooled_event> &event);

  /// The position after all that has been accepted.
  std::uint64_t end() const noexcept { return has_started() ? m_backlog->end() : 0; }
  bool has_issued(std::uint64_t position) const noexcept {
    return position == 0 || m_backlog->has_issued(position);
  }
  /// Returns once the driver has everything up to `position`, and ends the burst.
  void issue_up_to(std::uint64_t position) noexcept {
    m_burst_length.store(0, std::memory_order_relaxed);
    if (position != 0) m_backlog->issue_up_to(position);
  }
  void issue_all() noexcept { issue_up_to(end()); }

private:
  /// A burst's first launches keep the GPU busy while the next ones gather.
  static constexpr unsigned issued_at_once = 4;
  /// Waking the thread costs about one launch, and starting it about ten.
  static constexpr unsigned waking_length = 8, starting_length = 24;

  enum stage : std::uint32_t { absent, starting, watching, asleep, ending, ended };

  bool has_started() const noexcept { return m_stage.load() != stage::absent; }
  bool has_backlog() const noexcept { return has_started() && !m_backlog->is_empty(); }
  unsigned lengthen_burst() noexcept;
  /// The thread first makes the chains, if it is given a sample.
  void start(std::optional<launch_call> sample);
  void wake() noexcept;
  bool move(stage from, stage to) noexcept;
  void watch() noexcept;

  context &m_gpu;
  const stream_handle m_line;
  const bool m_is_eager;
  /// Set before the stage leaves `absent`.
  std::unique_ptr<backlog> m_backlog;
  futex_word m_stage = stage::absent;

  alignas(false_sharing_bytes) std::atomic<unsigned> m_burst_length = 0;
  std::uint64_t m_last_launch_ticks = 0;
};

} // namespace sheaf::cuda
