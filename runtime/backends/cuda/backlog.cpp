#include "runtime/backends/cuda/backlog.hpp"

#include "support/assert.hpp"
#include "support/process_wide.hpp"

#include <bit>
#include <set>
#include <shared_mutex>
#include <thread>

namespace sheaf::cuda {
namespace {

struct all_backlogs : process_wide<all_backlogs> {
  std::shared_mutex mutex;
  std::set<backlog *> live;
};

} // namespace

backlog::backlog(context &gpu, stream_handle line) : m_gpu(gpu), m_line(line) {
  const std::lock_guard lock(all_backlogs::get().mutex);
  all_backlogs::get().live.insert(this);
}

backlog::~backlog() {
  const std::lock_guard lock(all_backlogs::get().mutex);
  all_backlogs::get().live.erase(this);
}

void backlog::issue_all_of(const context &gpu) noexcept {
  const std::shared_lock lock(all_backlogs::get().mutex);
  for (backlog *const each : all_backlogs::get().live)
    if (&each->m_gpu == &gpu) each->issue_up_to(each->end());
}

void backlog::make_chains(const launch_call &sample) noexcept try {
  chains plain, early;
  for (std::size_t length = shortest_chain; length <= longest_chain; length *= 2) {
    plain.push_back(std::make_unique<chain>(m_gpu, length, sample, false));
    if (m_gpu.has_early_starts)
      early.push_back(std::make_unique<chain>(m_gpu, length, sample, true));
  }
  const std::lock_guard lock(m_issuing);
  m_chains = std::move(plain);
  m_early_chains = std::move(early);
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): only speed is lost
}

backlog::entry &backlog::next_entry() {
  const std::uint64_t position = m_added.load(std::memory_order_relaxed);
  if (position >= capacity) issue_up_to(position - capacity + 1);
  return m_entries[position % capacity];
}

void backlog::publish(entry &next, bool is_launch) noexcept {
  next.added_ticks = ticks_now();
  next.is_launch = is_launch;
  ++m_added;
}

void backlog::add_event(const std::shared_ptr<pooled_event> &event) {
  entry &next = next_entry();
  next.event = event;
  publish(next, false);
}

void backlog::issue_up_to(std::uint64_t position) noexcept {
  SHEAF_ASSERT(position <= end());
  for (spin_budget patience(ticks_in_us(100)); !has_issued(position);)
    if (const std::unique_lock lock(m_issuing, std::try_to_lock); lock) {
      while (!has_issued(position)) issue_next(position);
    } else if (!patience.spin()) {
      std::this_thread::yield();
    }
}

std::uint64_t backlog::issue_if_older(std::uint64_t ticks) noexcept {
  const std::unique_lock lock(m_issuing, std::try_to_lock);
  const auto oldest = [&] { return m_entries[m_issued.load() % capacity].added_ticks; };
  if (lock && !is_empty() && oldest() <= ticks) issue_next(end());
  return lock && !is_empty() ? oldest() : ticks;
}

void backlog::issue_next(std::uint64_t limit) noexcept {
  const std::uint64_t first = m_issued.load(std::memory_order_relaxed);
  SHEAF_ASSERT(first < limit);
  try {
    if (const entry &oldest = m_entries[first % capacity]; oldest.is_launch)
      return m_issued.store(issue_run(first, limit));
    else if (const auto event = oldest.event.lock())
      m_gpu.call(m_gpu.api.event_record, event->handle, m_line);
  } catch (const std::exception &problem) {
    // The submission has returned, and later work must not run as if this had.
    m_gpu.lose(problem.what());
  }
  m_issued.store(first + 1);
}

std::uint64_t backlog::issue_run(std::uint64_t first, std::uint64_t limit) {
  const launch_call *calls[longest_chain];
  std::uint64_t ends[longest_chain];
  std::size_t count = 0;
  for (std::uint64_t position = first; position < limit && count < longest_chain; ++position) {
    const entry &next = m_entries[position % capacity];
    if (!next.is_launch && !next.event.expired()) break;
    if (!next.is_launch) continue;
    calls[count] = &next.call;
    ends[count++] = position + 1;
  }
  count = std::bit_floor(count);
  if (count >= shortest_chain && try_chain({calls, count})) return ends[count - 1];
  m_entries[first % capacity].call.launch_on(m_gpu, m_line);
  return first + 1;
}

bool backlog::try_chain(std::span<const launch_call *const> calls) try {
  if (m_chains.empty()) return false;
  const bool is_early = std::ranges::all_of(calls.subspan(1), &launch_call::starts_early);
  SHEAF_ASSERT(!is_early || m_gpu.has_early_starts);
  const chains &suited = is_early ? m_early_chains : m_chains;
  suited[std::countr_zero(calls.size() / shortest_chain)]->launch_on(m_line, calls);
  return true;
} catch (const std::exception &) {
  m_chains.clear();
  return false;
}

} // namespace sheaf::cuda
