// A back end's stream, with what the scheduler knows of its progress.
//
// Most commands are never asked about, so a milestone gets a marker only if it is still alive when
// later work is put behind it. Until then, asking about the milestone is asking about the whole
// stream.
#pragma once

#include "runtime/backends/interface/stream.hpp"
#include "runtime/core/mailbox.hpp"
#include "runtime/core/moment.hpp"
#include "support/assert.hpp"
#include "support/thread_sanitizer.hpp"

#include <array>
#include <atomic>
#include <map>
#include <set>

namespace sheaf::core {

class timeline;

/// The end of one piece of work on a timeline. Thread-safe once the timeline has placed it.
class milestone {
public:
  milestone() = default;
  milestone(const milestone &) = delete;
  milestone &operator=(const milestone &) = delete;
  ~milestone();

  timeline *on() const noexcept { return m_timeline; }
  std::uint64_t position() const noexcept { return m_position; }
  bool is_last() const noexcept { return m_is_last.load(std::memory_order_acquire); }

  /// Does not ask the back end.
  bool is_known_reached() const noexcept;
  /// Never blocks. Failed work counts as reached.
  bool poll() noexcept;
  void wait() noexcept;
  /// Calls `then` on a host thread once the milestone is reached. `then` must not block, and must
  /// keep the milestone alive.
  void watch(std::function<void()> then);
  /// Null unless its work is known to have failed.
  fault failure() const;

  /// Makes the marker on first use, and throws if that fails.
  backend::marker &marker();

private:
  friend timeline;

  timeline *m_timeline = nullptr;
  std::uint64_t m_position = 0;
  std::atomic<backend::marker *> m_marker = nullptr;
  std::atomic<bool> m_is_last = false;
};

/// Those of a device's timelines that may have work, so that no search need visit all the idle
/// ones. Thread-safe.
class busy_timelines {
public:
  /// Those that were given work at `since` or later. Forgets the ones that are idle.
  std::vector<timeline *> used_since(moment since);

private:
  friend timeline;

  void add(timeline &used) noexcept;

  std::mutex m_mutex;
  timeline *m_first = nullptr;
};

/// Thread-safe, and never destroyed: queues borrow timelines from their device.
class timeline {
public:
  timeline(std::unique_ptr<backend::stream> stream, busy_timelines &busy);

  /// Calls `add_work(stream)`, and places `end` after the work that it enqueued.
  template <class Action> void enqueue(milestone &end, const Action &add_work) {
    SHEAF_ASSERT(!end.on());
    const std::lock_guard lock(m_mutex);
    if (!m_is_listed) m_busy.add(*this);
    seal_last();
    try {
      add_work(*m_stream);
    } catch (...) {
      count_work(); // Some of several steps may have gone in.
      throw;
    }
    end.m_timeline = this;
    end.m_position = count_work();
    end.m_is_last.store(true, std::memory_order_relaxed);
    m_last = &end;
  }

  /// Only within `enqueue`. Makes later work wait for `earlier`, whose marker must exist.
  void follow(milestone &earlier);

  bool is_known_idle() const noexcept {
    return thread_sanitizer::take_over_if(m_reached.load() >= m_enqueued.load());
  }
  /// Whether the timeline was given work at that moment or later.
  bool was_used_since(moment then) const noexcept { return m_last_used.load() >= then; }
  /// `poll` and `drain` also cover work that the user has put on the native stream.
  bool poll() noexcept;
  void drain() noexcept;
  /// For a caller that polls in a loop: waits for the work if nothing else would make it run.
  void drain_if_unattended() noexcept {
    if (!m_stream->advances_by_itself()) drain();
  }
  /// The end of the work so far, or null if that work is known to be done. The milestone never
  /// waits for later work, and no longer needs the native stream.
  std::shared_ptr<milestone> tail();

  /// For messages. The string is never destroyed.
  void name_last_command(const char *name) noexcept {
    m_last_command.store(name, std::memory_order_release);
  }
  /// Sets the mailbox for failures that show only when work is waited for. Once that mailbox has
  /// gone, the failures go to its heir, or are reported as unheard.
  void report_to(const std::shared_ptr<mailbox> &errors);
  backend::native_handle native() const { return m_stream->native(); }

  /// From 1, for traces.
  const std::uint64_t number;

private:
  friend busy_timelines;
  friend milestone;

  struct failed_range {
    std::uint64_t first;
    std::uint64_t last;
    fault cause;
  };
  struct followed_point {
    const timeline *on;
    std::uint64_t position;
  };
  struct watch_request {
    milestone *awaited;
    std::function<void()> then;
  };

  std::uint64_t count_work() noexcept {
    const std::uint64_t position = m_enqueued.load(std::memory_order_relaxed) + 1;
    m_last_used.store(latest_moment.load(std::memory_order_relaxed), std::memory_order_relaxed);
    m_enqueued.store(position, std::memory_order_release);
    return position;
  }
  void seal_last() noexcept {
    if (m_last) seal(*m_last);
  }
  void seal(milestone &last) noexcept;
  backend::marker &mark(milestone &subject);

  template <class Question> bool observe(std::uint64_t position, const Question &ask) noexcept;
  void note_failure(std::uint64_t position, const fault &cause);
  void serve_watches();

  const std::unique_ptr<backend::stream> m_stream;
  std::atomic<std::uint64_t> m_enqueued = 0;
  std::atomic<std::uint64_t> m_reached = 0;
  std::atomic<moment> m_last_used = 0;
  std::atomic<bool> m_has_failures = false;
  std::atomic<const char *> m_last_command = "native work";

  /// Held while enqueuing, which a full driver queue can make slow. Polling never takes it.
  std::mutex m_mutex;
  milestone *m_last = nullptr;
  std::shared_ptr<milestone> m_tail;
  /// The latest wait for some other timelines, by their numbers. Every kernel that reads a buffer
  /// depends on its upload, and a wait before each would keep them from being batched.
  std::array<followed_point, 8> m_followed{};

  busy_timelines &m_busy;
  /// Changes only under both `m_mutex` and the list's mutex.
  bool m_is_listed = false;
  /// Under the list's mutex.
  timeline *m_next_busy = nullptr;

  std::mutex m_news_mutex;
  std::weak_ptr<mailbox> m_errors, m_heir;
  /// False for the runtime's own copies, whose dependents report their failures.
  bool m_reports = false;
  std::vector<failed_range> m_failures;
  std::multimap<std::uint64_t, watch_request> m_watches;
  /// The position that each watching thread waits for; zero while the thread is about to choose.
  std::multiset<std::uint64_t> m_watched;
};

inline bool milestone::is_known_reached() const noexcept {
  return thread_sanitizer::take_over_if(m_position <=
                                        m_timeline->m_reached.load(std::memory_order_acquire));
}

} // namespace sheaf::core
