#include "runtime/core/reclaimer.hpp"

#include "runtime/core/outstanding.hpp"
#include "runtime/core/shutdown.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <optional>

namespace sheaf::core {
namespace {

/// A loop that allocates, submits and frees must not run so far ahead that memory fills up.
constexpr std::uint64_t most_deferred_fraction = 8;

struct deferred {
  std::shared_ptr<void> memory;
  std::size_t bytes;
  std::optional<work_in_flight> work;
  std::vector<command_ref> users;

  bool poll() {
    while (!users.empty() && users.back()->poll()) users.pop_back();
    return users.empty() && (!work || work->poll());
  }
  bool is_up_to_user() const {
    return std::ranges::any_of(
        users, [](const command_ref &user) { return user->is_held() && user->is_up_to_user; });
  }
  void wait() {
    for (const command_ref &user : users) user->wait_for_results();
    if (work) work->wait();
  }
};

/// An entry is taken out while it is examined, so that no driver is called under the lock.
class reclaimer {
public:
  static reclaimer &get() {
    static auto *const instance = new reclaimer;
    return *instance;
  }

  std::uint64_t bytes() const { return m_bytes.load(); }
  std::uint64_t releases() const { return m_releases.load(); }

  void add(deferred entry) {
    if (entry.poll()) return;
    const std::lock_guard lock(m_mutex);
    m_bytes += entry.bytes;
    m_entries.push_back(std::move(entry));
  }

  /// Work tends to end in order, so it gives up at the second entry that is still in use.
  void release_unused() {
    for (int misses = 0; misses < 2 && bytes() != 0;) {
      std::list<deferred> taken = take_oldest();
      if (taken.empty()) return;
      if (taken.front().poll()) {
        release(taken);
      } else {
        put_back(taken);
        ++misses;
      }
    }
  }

  /// False if there is none that can be waited for, here or in another thread's hands.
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
    taken.front().wait();
    release(taken);
    return true;
  }

private:
  std::list<deferred> take_oldest() {
    std::list<deferred> taken;
    const std::lock_guard lock(m_mutex);
    if (!m_entries.empty()) taken.splice(taken.end(), m_entries, m_entries.begin());
    m_taken_out += taken.size();
    return taken;
  }

  void release(std::list<deferred> &taken) {
    m_bytes -= taken.front().bytes;
    taken.clear();
    ++m_releases;
    put_back(taken);
  }

  /// Ends an entry's examination. `taken` is empty if it was released.
  void put_back(std::list<deferred> &taken) {
    const std::lock_guard lock(m_mutex);
    m_entries.splice(m_entries.end(), taken);
    --m_taken_out;
    m_entry_settled.notify_all();
  }

  std::mutex m_mutex;
  std::list<deferred> m_entries;
  std::size_t m_taken_out = 0;
  std::condition_variable m_entry_settled;
  std::atomic<std::uint64_t> m_bytes = 0;
  std::atomic<std::uint64_t> m_releases = 0;
};

} // namespace

void release_after_work(std::shared_ptr<void> memory, std::size_t bytes,
                        const backend::platform *family) {
  reclaim_unused();
  reclaimer::get().add({std::move(memory), bytes, work_in_flight(family), {}});
}

void release_after(std::shared_ptr<void> memory, std::size_t bytes,
                   std::vector<command_ref> users) {
  reclaim_unused();
  reclaimer::get().add({std::move(memory), std::max<std::size_t>(bytes, 1), {}, std::move(users)});
}

void reclaim_unused() { reclaimer::get().release_unused(); }

void *allocate_reclaiming(std::uint64_t capacity, const std::function<void *()> &allocate) {
  reclaimer &waiting = reclaimer::get();
  waiting.release_unused();
  while (waiting.bytes() > capacity / most_deferred_fraction && waiting.release_one_waiting()) {
  }
  for (;;) {
    const std::uint64_t releases = waiting.releases();
    if (void *const memory = allocate()) return memory;
    // Another thread may have made room since.
    if (!waiting.release_one_waiting() && waiting.releases() == releases) return nullptr;
  }
}

} // namespace sheaf::core
