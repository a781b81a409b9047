#include "runtime/core/reclaimer.hpp"

#include "runtime/core/outstanding.hpp"
#include "runtime/core/shutdown.hpp"
#include "runtime/jit/background.hpp"
#include "support/process_wide.hpp"
#include "support/system/huge_pages.hpp"
#include "support/system/pages.hpp"
#include "support/system/process_limits.hpp"
#include "support/system/threads.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <optional>
#include <thread>

namespace sheaf::core {
namespace {

using namespace std::chrono_literals;

/// Allocations pause when more than this share of a pool is deferred.
constexpr std::uint64_t large_fraction = 8;
/// The limit is lower on the host, where other programs want the memory too.
constexpr std::uint64_t most_deferred_host_bytes = 128 << 20;
/// Once this much host memory is deferred, a thread looks for memory to release.
constexpr std::uint64_t least_swept_bytes = 4 << 20;
constexpr std::uint64_t least_trimmed_bytes = 32 << 20;

/// The work may be waiting for the very thread that allocates, so these waits must end.
constexpr auto longest_pause = 250ms;
constexpr auto longest_wait_for_host_tasks = 10s;
constexpr std::chrono::microseconds shortest_interval = 100us, longest_interval = 20ms;

/// Work tends to end in order, so a search gives up after this many entries that are still in use.
constexpr int quick_search = 2, thorough_search = 64;

struct deferred {
  unwanted_memory freed;
  std::optional<work_in_flight> work;
  std::vector<command_ref> users;

  bool poll() {
    while (!users.empty() && users.back()->poll()) users.pop_back();
    return users.empty() && (!work || work->poll());
  }
  bool is_up_to_user() {
    const auto may_last = [](const command_ref &user) {
      return user && user->is_held() && user->is_up_to_user;
    };
    return std::ranges::any_of(users, may_last) || (work && may_last(work->first_held()));
  }
  /// False if the work turns out to be up to the user.
  bool wait() {
    for (const command_ref &user : users) user->wait_for_results();
    return !work || work->wait_unless_up_to_user();
  }
};

bool is_worth_sweeping() { return memory_pool::host().deferred >= least_swept_bytes; }

/// An entry is taken out while it is examined, so that no driver is called under the lock.
class reclaimer : public process_wide<reclaimer> {
public:
  std::uint64_t releases() const { return m_releases.load(); }

  void add(deferred entry) {
    release_unused(quick_search);
    if (entry.poll()) return;
    const std::size_t bytes = entry.freed.bytes = std::max<std::size_t>(entry.freed.bytes, 1);
    const std::lock_guard lock(m_mutex);
    m_entries.emplace_back(std::move(entry)).freed.pool.deferred += bytes;
    m_bytes += bytes;
    if (is_worth_sweeping() && !m_is_swept && !is_forked_child)
      m_is_swept = start_thread("sheaf-memory", [this] { sweep(); });
  }

  void release_unused(int most_misses) {
    for (int misses = 0; misses < most_misses && m_bytes.load() != 0;) {
      std::list<deferred> taken = take_oldest(misses);
      if (taken.empty()) return;
      if (taken.front().poll())
        release(taken);
      else
        ++misses;
      put_back(taken);
    }
  }

  /// False if no entry can be waited for, here or in another thread's hands.
  bool release_one_waiting() {
    if (is_forked_child) return false;
    std::list<deferred> taken;
    {
      std::unique_lock lock(m_mutex);
      const auto next = [&] {
        return std::ranges::find_if_not(m_entries, &deferred::is_up_to_user);
      };
      auto found = next();
      for (; found == m_entries.end(); found = next()) {
        if (m_taken_out == 0) return false;
        m_entry_settled.wait(lock);
      }
      taken.splice(taken.end(), m_entries, found);
      ++m_taken_out;
    }
    if (taken.front().wait()) release(taken);
    put_back(taken);
    return true;
  }

  /// Releases memory as its work ends. False if `is_enough` does not come true in time.
  template <class Condition>
  bool release_until(const Condition &is_enough, std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!is_enough()) {
      if (is_forked_child || std::chrono::steady_clock::now() > deadline) return false;
      std::this_thread::sleep_for(shortest_interval);
      release_unused(thorough_search);
    }
    return true;
  }

private:
  /// Nothing if the `missed` entries that this search has put back are all that there are.
  std::list<deferred> take_oldest(std::size_t missed) {
    std::list<deferred> taken;
    const std::lock_guard lock(m_mutex);
    if (m_entries.size() > missed) taken.splice(taken.end(), m_entries, m_entries.begin());
    m_taken_out += taken.size();
    return taken;
  }

  void release(std::list<deferred> &taken) {
    memory_pool &pool = taken.front().freed.pool;
    const std::size_t bytes = taken.front().freed.bytes;
    taken.clear();
    m_bytes -= bytes;
    if (bytes < huge_page_bytes) m_small_bytes_freed += bytes;
    pool.overdue.store(std::min(pool.overdue.load(), pool.deferred -= bytes));
    ++m_releases;
  }

  /// Ends an entry's examination. `taken` is empty if it was released.
  void put_back(std::list<deferred> &taken) {
    const std::lock_guard lock(m_mutex);
    m_entries.splice(m_entries.end(), taken);
    --m_taken_out;
    m_entry_settled.notify_all();
  }

  /// Polls, because the entries wait for different work, of which some may never end.
  void sweep() {
    for (auto interval = shortest_interval;;) {
      std::this_thread::sleep_for(interval);
      const std::uint64_t before = releases();
      bool is_exiting = true;
      jit::unless_exiting([&] {
        is_exiting = false;
        release_unused(thorough_search);
      });
      if (is_exiting) return;
      // Small blocks come from the C library, which would otherwise keep them.
      if (m_small_bytes_freed.load() >= least_trimmed_bytes) {
        m_small_bytes_freed.store(0);
        trim_heap();
      }
      interval = releases() == before ? std::min(2 * interval, longest_interval)
                                      : std::max(interval / 4, shortest_interval);
      const std::lock_guard lock(m_mutex);
      m_is_swept = is_worth_sweeping();
      if (!m_is_swept) return;
    }
  }

  std::mutex m_mutex;
  std::list<deferred> m_entries;
  std::size_t m_taken_out = 0;
  bool m_is_swept = false;
  std::condition_variable m_entry_settled;
  std::atomic<std::uint64_t> m_bytes = 0;
  std::atomic<std::uint64_t> m_releases = 0;
  std::atomic<std::uint64_t> m_small_bytes_freed = 0;
};

void let_the_device_catch_up(memory_pool &pool, std::size_t wanted) {
  const bool is_host = &pool == &memory_pool::host();
  const std::uint64_t large = pool.capacity / large_fraction;
  const std::uint64_t limit = is_host ? std::min(large, most_deferred_host_bytes) : large;
  reclaimer &waiting = reclaimer::get();
  // Deferred memory that nothing has touched costs the host nothing.
  if (pool.deferred <= limit || (is_host && resident_memory_bytes() <= limit)) return;
  // The host's allocations do not fail when its memory runs out: the process is killed.
  while (is_host && pool.deferred > limit && available_memory_bytes() < wanted + large &&
         waiting.release_one_waiting()) {
  }
  const std::uint64_t before = pool.deferred;
  if (waiting.release_until([&] { return pool.deferred <= limit + pool.overdue; }, longest_pause))
    return;
  // Work that has freed nothing in all that time may go on for ever, so pauses become rare.
  const std::uint64_t left = pool.deferred;
  pool.overdue.store(left < before ? left : 4 * left);
}

} // namespace

memory_pool &memory_pool::host() {
  static memory_pool instance{usable_memory_bytes()};
  return instance;
}

void release_after_work(unwanted_memory freed, const backend::platform *family, moment allocated) {
  reclaimer::get().add({std::move(freed), work_in_flight(family, allocated), {}});
}

void release_after(unwanted_memory freed, std::vector<command_ref> users) {
  reclaimer::get().add({std::move(freed), {}, std::move(users)});
}

void reclaim_unused() { reclaimer::get().release_unused(quick_search); }

void *allocate_reclaiming(memory_pool &pool, std::size_t bytes,
                          const std::function<void *()> &allocate) {
  if (bytes > pool.capacity) return nullptr;
  reclaimer &waiting = reclaimer::get();
  reclaim_unused();
  if (pool.deferred != 0) let_the_device_catch_up(pool, bytes);
  for (;;) {
    const std::uint64_t releases = waiting.releases();
    if (void *const memory = allocate()) return memory;
    // Another thread may have made room since.
    const auto has_released = [&] { return waiting.releases() != releases; };
    const bool could_fit = pool.granted + bytes <= pool.capacity + pool.deferred;
    if (has_released() || (could_fit && waiting.release_one_waiting()) || has_released()) continue;
    if (!could_fit || pool.deferred < pool.capacity / large_fraction ||
        !waiting.release_until(has_released, longest_wait_for_host_tasks))
      return nullptr;
  }
}

} // namespace sheaf::core
