// Whether any stream of a driver has work.
//
// A driver waits for all work on the device when it frees memory or loads code, and holds up other
// threads' launches meanwhile. Such calls are put off until every stream is known to be idle.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace sheaf::backend {

/// Shared by the devices of one driver, since host and shared memory belong to all of them. It
/// never asks the driver: the streams say what they have enqueued and seen finish. Thread-safe.
class activity {
public:
  /// Runs `release` now if no stream has work, and otherwise on the thread that next finds all
  /// streams idle. `release` must not throw, nor call this object.
  void when_idle(std::function<void()> release) noexcept;
  /// Runs `action` if no stream has work, and lets no work begin meanwhile.
  template <class Action> bool if_idle(const Action &action) {
    const std::lock_guard lock(m_mutex);
    if (!is_idle()) return false;
    // A command that begins now is either seen by the second look, or sees the holder and waits.
    m_holder.store(std::this_thread::get_id());
    const bool stays_idle = is_idle();
    static_assert(noexcept(action()));
    if (stays_idle) action();
    m_holder.store({});
    return stays_idle;
  }
  /// Whether the caller is an action of `if_idle`, which must not call the rest of this object.
  bool is_held_by_caller() const { return m_holder.load() == std::this_thread::get_id(); }
  /// For a memory shortage: runs all deferred releases, however slow. False if there were none.
  bool release_now() noexcept;

private:
  friend class stream_progress;

  struct counts {
    std::atomic<std::uint64_t> begun = 0;
    std::atomic<std::uint64_t> finished = 0;
  };

  void release_if_idle() noexcept;
  bool is_idle() const;

  std::mutex m_mutex;
  std::vector<const counts *> m_streams;
  std::vector<std::function<void()>> m_releases;
  std::atomic<bool> m_has_releases = false;
  /// The thread that keeps commands from beginning, if any.
  std::atomic<std::thread::id> m_holder;
};

/// One stream's share of an `activity`. A position is a number of commands.
class stream_progress {
public:
  explicit stream_progress(activity &all);
  stream_progress(const stream_progress &) = delete;
  stream_progress &operator=(const stream_progress &) = delete;
  ~stream_progress();

  /// Lives while a command is being enqueued. Make it before taking any lock of the stream.
  class command {
  public:
    explicit command(stream_progress &line);
    command(const command &) = delete;
    command &operator=(const command &) = delete;
    ~command() { m_line.m_enqueued.fetch_add(1, std::memory_order_release); }

  private:
    stream_progress &m_line;
  };

  /// The position that a marker or a wait that starts now covers.
  std::uint64_t position() const { return m_enqueued.load(std::memory_order_acquire); }
  /// The command that is being enqueued waits for `other` to reach `position`.
  void follow(const stream_progress &other, std::uint64_t position);
  /// Whether every other stream's work is known to be over, or to precede this stream's next
  /// command. False where there are very many streams.
  bool is_alone() const;
  /// Any thread may call this, and the call may run deferred releases.
  void finished_up_to(std::uint64_t position) noexcept;

private:
  struct state;
  struct link {
    std::weak_ptr<state> other;
    std::uint64_t own_position, other_position;
  };
  struct state : activity::counts {
    std::mutex mutex;
    /// The latest wait for each other stream. Nobody may ever ask about that stream itself.
    std::map<const activity::counts *, link> awaited;

    void advance(std::uint64_t position) noexcept;
  };

  activity &m_all;
  const std::shared_ptr<state> m_state;
  std::atomic<std::uint64_t> m_enqueued = 0;
};

} // namespace sheaf::backend
