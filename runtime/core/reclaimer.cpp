#include "runtime/core/reclaimer.hpp"

#include "runtime/core/outstanding.hpp"

#include <algorithm>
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
        m_bytes -= taken.front().bytes;
      } else {
        put_back(taken);
        ++misses;
      }
    }
  }

  /// False if there was none that can be waited for.
  bool release_one_waiting() {
    std::list<deferred> taken;
    {
      const std::lock_guard lock(m_mutex);
      const auto found = std::ranges::find_if_not(m_entries, &deferred::is_up_to_user);
      if (found == m_entries.end()) return false;
      taken.splice(taken.end(), m_entries, found);
    }
    taken.front().wait();
    m_bytes -= taken.front().bytes;
    return true;
  }

private:
  std::list<deferred> take_oldest() {
    std::list<deferred> taken;
    const std::lock_guard lock(m_mutex);
    if (!m_entries.empty()) taken.splice(taken.end(), m_entries, m_entries.begin());
    return taken;
  }

  void put_back(std::list<deferred> &taken) {
    const std::lock_guard lock(m_mutex);
    m_entries.splice(m_entries.end(), taken);
  }

  std::mutex m_mutex;
  std::list<deferred> m_entries;
  std::atomic<std::uint64_t> m_bytes = 0;
};

} // namespace

void release_after_work(std::shared_ptr<void> memory, std::size_t bytes,
                        const backend::platform &family) {
  reclaim_unused();
  reclaimer::get().add({std::move(memory), bytes, work_in_flight(&family), {}});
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
  void *memory = allocate();
  while (!memory && waiting.release_one_waiting()) memory = allocate();
  return memory;
}

} // namespace sheaf::core
