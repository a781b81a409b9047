#include "runtime/backends/cpu/pool.hpp"

#include "support/rounding.hpp"
#include "support/system/threads.hpp"

#include <algorithm>
#include <utility>

namespace sheaf::backend::cpu {
namespace {

constexpr std::uint64_t worker_spin_limit = ticks_in_us(250);
constexpr std::uint64_t waiter_spin_limit = ticks_in_us(100);
/// A spinner may be sharing its core with the very thread whose work it awaits.
constexpr std::uint64_t yield_interval = ticks_in_us(20);
constexpr std::uint64_t scout_interval = ticks_in_us(3);

/// Below this run time, passing cache lines between cores costs more than the help brings.
constexpr std::uint64_t worth_sharing = ticks_in_us(3);
constexpr std::uint64_t worth_the_reserve = ticks_in_us(1000);

// Chunks are short enough that threads finish together, and long enough to hide their cost.
constexpr std::uint64_t chunks_per_partition = 64;
constexpr std::uint64_t shortest_chunk = ticks_in_us(1);
constexpr std::uint64_t longest_chunk = ticks_in_us(100);

/// The scout forgets idle queues once there are more than this.
constexpr std::size_t listed_without_cleaning = 16;

std::uint64_t chunk_count(const loop &work, unsigned threads) {
  const std::uint64_t usual = threads * chunks_per_partition;
  if (work.expected_ticks == 0) return usual;
  const std::uint64_t most = std::max<std::uint64_t>(work.expected_ticks / shortest_chunk, threads);
  return std::min(std::max(usual, work.expected_ticks / longest_chunk), most);
}

/// Takes up to `wanted` from `count`, and returns how many were taken.
unsigned take(std::atomic<unsigned> &count, unsigned wanted) {
  unsigned had = count.load();
  while (had != 0 && !count.compare_exchange_weak(had, had - std::min(had, wanted))) {
  }
  return std::min(had, wanted);
}

} // namespace

pool::pool(unsigned threads)
    : m_size(threads), m_cores(process_cores()), m_unstarted(std::max(threads - 1, 1U)) {}

pool::pool(unsigned threads, std::span<const unsigned> cores)
    : m_size(threads), m_is_confined(true), m_cores(cores.begin(), cores.end()),
      m_unstarted(threads) {}

bool pool::has_worker() noexcept {
  const unsigned workers = m_is_confined ? m_size : std::max(m_size - 1, 1U);
  if (m_unstarted.load() == workers) wake(1);
  return m_unstarted.load() != workers;
}

std::uint64_t pool::waiter_spin_ticks() const noexcept {
  return m_size == 1 ? 0 : waiter_spin_limit;
}

std::uint64_t pool::run(loop work, runner &owner) noexcept {
  if (work.units == 1) {
    work.body(work.context, owner, 0, 1);
    return 0;
  }
  if (m_size == 1) {
    const std::uint64_t start = ticks_now();
    work.body(work.context, owner, 0, work.units);
    return std::max<std::int64_t>(static_cast<std::int64_t>(ticks_now() - start), 0);
  }

  // A job that looks too short to share is still opened: if it lasts, the scout posts it.
  const bool is_short = work.expected_ticks != 0 && work.expected_ticks < worth_sharing;
  if (!is_short && work.units < work.granule * m_size)
    work.granule = divide_rounding_up(work.units, m_size);
  if (work.most_threads != 0)
    work.granule = round_up(divide_rounding_up(work.units, work.most_threads), work.granule);
  const std::uint64_t granules = divide_rounding_up(work.units, work.granule);
  const std::uint64_t chunk =
      divide_rounding_up(granules, chunk_count(work, m_size)) * work.granule;
  const unsigned partitions = is_short ? 1 : std::min<std::uint64_t>(granules, m_size);

  job &shared = owner.own_job;
  shared.open(work, chunk, partitions, owner.seat);
  if (is_short) {
    if (granules > 1) ensure_watched();
  } else {
    post(shared, partitions - 1);
    if (owner.kind == runner::role::worker && !m_is_confined) {
      owner.unattended_ticks += work.expected_ticks == 0 ? worth_the_reserve : work.expected_ticks;
      if (m_waiters.load(std::memory_order_relaxed) != 0) owner.unattended_ticks = 0;
      if (owner.unattended_ticks >= worth_the_reserve) call_reserve();
    }
  }

  const std::uint64_t start = ticks_now();
  const std::uint64_t ran = shared.run_as_owner(owner);
  const auto elapsed = static_cast<std::int64_t>(ticks_now() - start);
  shared.await_helpers(waiter_spin_limit);
  if (ran == 0 || elapsed <= 0) return 0;
  constexpr double longest_estimate = 0x1p60;
  return std::min(double(elapsed) * double(work.units) / double(ran), longest_estimate);
}

void pool::post(job &shared, unsigned helpers) noexcept {
  if (m_board.load() != &shared) m_board.store(&shared);
  const unsigned spinning = m_spinning.load();
  if (spinning < helpers) wake(helpers - spinning);
}

void pool::list(std::shared_ptr<work_queue> queue) {
  const std::lock_guard lock(m_listed_mutex);
  m_listed.push_back({std::move(queue)});
}

void pool::retry_stalled_queues() noexcept {
  ++m_stall_epoch;
  if (!is_watched() && anything_unattended()) wake(1);
}

void pool::wake(unsigned workers) noexcept {
  if (const unsigned woken = take(m_asleep, workers)) {
    m_spinning += woken;
    m_wake_tokens += woken;
    futex_wake(m_wake_tokens, static_cast<int>(woken));
    workers -= woken;
  }
  for (unsigned seat = m_unstarted.load(); workers != 0 && seat != 0;) {
    if (!m_unstarted.compare_exchange_weak(seat, seat - 1)) continue;
    ++m_spinning;
    if (!start_worker(seat)) {
      // Waiting threads still run everything, and the next submission tries again.
      --m_spinning;
      ++m_unstarted;
      return;
    }
    --seat;
    --workers;
  }
}

void pool::call_reserve() noexcept {
  if (m_reserve.load() == reserve_called) return;
  const std::uint32_t was = m_reserve.exchange(reserve_called);
  if (was == reserve_asleep) futex_wake(m_reserve);
  if (was == reserve_unstarted && !start_worker(0)) m_reserve.store(reserve_unstarted);
}

bool pool::start_worker(unsigned seat) noexcept try {
  const auto self =
      std::make_shared<runner>(runner::role::worker, m_is_confined ? seat - 1 : seat, m_size);
  return start_thread("sheaf-cpu",
                      [this, self] {
                        if (self->seat == 0 && !m_is_confined) stand_in(*self);
                        work(*self);
                      },
                      {kernel_stack_bytes, m_cores});
} catch (const std::bad_alloc &) {
  return false;
}

void pool::work(runner &self) noexcept {
  for (;;) {
    spin_for_work(self);
    self.unattended_ticks = 0;
    sleep();
  }
}

template <class Action> void pool::while_busy(const Action &action) noexcept {
  // Submitters that saw this worker spin woke nobody, so the last spinner passes the watch on.
  if (--m_spinning == 0 && m_asleep.load() + m_unstarted.load() != 0 && anything_unattended())
    wake(1);
  action();
  ++m_spinning;
}

void pool::spin_for_work(runner &self) noexcept {
  // On one core, spinning can only delay whoever would bring work.
  const std::uint64_t patience = m_size == 1 ? 2 * scout_interval : worker_spin_limit;
  bool is_scout = false;
  const auto stop_scouting = [&] {
    if (std::exchange(is_scout, false)) m_has_scout.store(false);
  };

  std::uint64_t last_useful = ticks_now();
  std::uint64_t last_yield = last_useful;
  std::uint64_t last_look = 0;
  for (std::uint64_t now = last_useful; now - last_useful < patience; now = ticks_now()) {
    if (job *const posted = m_board.load(); posted && posted->try_enter()) {
      stop_scouting();
      while_busy([&] { posted->help(self); });
      posted->leave();
      last_useful = last_yield = ticks_now();
      continue;
    }

    is_scout = is_scout || (!m_has_scout.load() && !m_has_scout.exchange(true));
    if (is_scout && now - last_look >= scout_interval) {
      last_look = now;
      const findings found = look_at_queues(self);
      if (found.activity) last_useful = now;
      if (found.wants_help) post(*found.wants_help, m_size - 1);
      if (found.claimed) {
        stop_scouting();
        while_busy([&] { found.claimed->serve(self); });
        last_useful = last_yield = ticks_now();
        if (found.claimed->needs_worker()) last_look = 0;
      }
    } else if (now - last_yield >= yield_interval) {
      sched_yield();
      last_yield = ticks_now();
    } else {
      spin_pause();
    }
  }
  stop_scouting();
}

pool::findings pool::look_at_queues(runner &scout) noexcept {
  const std::lock_guard lock(m_listed_mutex);
  if (m_listed.size() > listed_without_cleaning) delist_idle_queues();

  findings found;
  for (std::size_t left = m_listed.size(); left != 0; --left) {
    if (++m_next_listed >= m_listed.size()) m_next_listed = 0;
    listing &entry = m_listed[m_next_listed];
    work_queue &queue = *entry.queue;

    const ticket earlier = std::exchange(entry.enqueued, queue.enqueued());
    found.activity = found.activity || entry.enqueued != earlier;
    if (queue.done() < earlier && queue.needs_worker() && queue.try_claim(scout)) {
      found.claimed = entry.queue;
      break;
    }

    runner *const owner = queue.owner();
    if (!owner || !owner->own_job.is_open()) continue;
    job &open = owner->own_job;
    if (entry.open_job == &open && entry.job_serial == open.serial()) found.wants_help = &open;
    entry.open_job = &open;
    entry.job_serial = open.serial();
    found.activity = true;
  }
  return found;
}

bool pool::anything_unattended() noexcept {
  // The scout may have been ended with the lock, and there is no worker left to tell.
  if (other_threads_are_gone()) return false;
  const std::lock_guard lock(m_listed_mutex);
  return std::ranges::any_of(m_listed, [](const listing &entry) {
    const runner *const owner = entry.queue->owner();
    return owner ? owner->own_job.is_open() : entry.queue->needs_worker();
  });
}

void pool::delist_idle_queues() noexcept {
  std::erase_if(m_listed, [](const listing &entry) { return entry.queue->try_delist(); });
}

void pool::sleep() noexcept {
  {
    const std::lock_guard lock(m_listed_mutex);
    delist_idle_queues();
  }
  ++m_asleep;
  // Work that arrived while this worker still counted as spinning has woken nobody.
  if (--m_spinning == 0 && anything_unattended()) wake(1);
  while (take(m_wake_tokens, 1) == 0) futex_wait(m_wake_tokens, 0);
}

void pool::stand_in(runner &self) noexcept {
  for (;;) {
    spin_budget budget(worker_spin_limit);
    while (m_waiters.load(std::memory_order_relaxed) == 0 && budget.spin()) {
      job *const posted = m_board.load();
      if (!posted || !posted->try_enter()) continue;
      posted->help(self, &m_waiters);
      posted->leave();
      budget.renew();
    }
    m_reserve.store(reserve_asleep);
    while (m_reserve.load() == reserve_asleep) futex_wait(m_reserve, reserve_asleep);
  }
}

runner *pool::take_spare() {
  const std::lock_guard lock(m_spares_mutex);
  return m_spares ? std::exchange(m_spares, m_spares->next_spare)
                  : new runner(runner::role::waiter, 0, m_size);
}

pool::borrowed_runner::borrowed_runner(pool &lender) : m_lender(lender) {
  const bool is_first = lender.m_waiters++ == 0;
  try {
    m_runner = is_first && lender.m_first_waiter ? lender.m_first_waiter : lender.take_spare();
  } catch (...) {
    --lender.m_waiters;
    throw;
  }
  m_is_spare = !is_first;
  if (is_first) lender.m_first_waiter = m_runner;
}

pool::borrowed_runner::~borrowed_runner() {
  if (m_is_spare) {
    const std::lock_guard lock(m_lender.m_spares_mutex);
    m_runner->next_spare = std::exchange(m_lender.m_spares, m_runner);
  }
  --m_lender.m_waiters;
}

} // namespace sheaf::backend::cpu
