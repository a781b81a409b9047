#include "runtime/backends/cuda/batcher.hpp"

#include "runtime/jit/background.hpp"
#include "support/system/threads.hpp"

#include <thread>
#include <utility>

namespace sheaf::cuda {
namespace {

constexpr std::uint64_t longest_gap_in_burst = ticks_in_us(40);
/// How long a launch is left for others to join it, unless something waits for it.
constexpr std::uint64_t gathering_time = ticks_in_us(16);
/// Long enough to span the wait between the bursts of most loops.
constexpr std::uint64_t watching_time = ticks_in_us(500);

/// Launches that take turns on several streams are no burst, or each stream would keep a core busy.
thread_local const batcher *t_last_used = nullptr;

} // namespace

batcher::~batcher() {
  if (!has_started()) return;
  issue_all();
  if (m_stage.exchange(stage::ending) == stage::ended) return;
  futex_wake(m_stage);
  while (m_stage.load() != stage::ended) std::this_thread::yield();
}

unsigned batcher::lengthen_burst() noexcept {
  const std::uint64_t now = ticks_now();
  const bool is_close =
      now - std::exchange(m_last_launch_ticks, now) < longest_gap_in_burst || m_is_eager;
  const bool is_same_stream = std::exchange(t_last_used, this) == this;
  unsigned length = is_close && is_same_stream ? m_burst_length.load(std::memory_order_relaxed) : 0;
  // A long burst passes each length again, in case the thread has fallen asleep meanwhile.
  if (length == starting_length) length = issued_at_once;
  m_burst_length.store(++length, std::memory_order_relaxed);
  return length;
}

bool batcher::offer_event(const std::shared_ptr<pooled_event> &event) {
  if (!has_backlog()) return false;
  m_backlog->add_event(event);
  wake();
  return true;
}

void batcher::start_early(const launch_call &sample) {
  start(std::nullopt);
  m_backlog->make_chains(sample);
}

void batcher::start(std::optional<launch_call> sample) {
  m_backlog = std::make_unique<backlog>(m_gpu, m_line);
  m_stage.store(stage::starting);
  if (!start_thread("sheaf-launches", [this, sample = std::move(sample)] {
        if (sample) jit::unless_exiting([&] { m_backlog->make_chains(*sample); });
        move(stage::starting, stage::watching);
        watch();
      }))
    m_stage.store(stage::ended);
}

bool batcher::move(stage from, stage to) noexcept {
  std::uint32_t expected = from;
  return m_stage.compare_exchange_strong(expected, to);
}

// The caller adds and then looks at the stage, and the thread changes the stage and then looks at
// the backlog. So one of them sees the other.
void batcher::wake() noexcept {
  if (m_stage.load() == stage::asleep && move(stage::asleep, stage::starting)) futex_wake(m_stage);
}

void batcher::watch() noexcept {
  for (spin_budget patience(watching_time); m_stage.load() != stage::ending;) {
    if (!m_backlog->is_empty()) {
      const std::uint64_t oldest = m_backlog->issue_if_older(ticks_now() - gathering_time);
      // Looking at the backlog meanwhile would take its cache lines from the thread that adds.
      while (ticks_now() < oldest + gathering_time) spin_pause();
      patience.renew();
    } else if (!patience.spin() && move(stage::watching, stage::asleep)) {
      while (m_backlog->is_empty() && m_stage.load() == stage::asleep)
        futex_wait(m_stage, stage::asleep);
      if (!move(stage::asleep, stage::watching)) move(stage::starting, stage::watching);
      patience.renew();
    }
  }
  m_stage.store(stage::ended);
}

} // namespace sheaf::cuda
