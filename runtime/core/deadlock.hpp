// Tells a wait that can never end from one that is only long.
//
// A host accessor may be destroyed by another thread than the one that made it, and a host task
// may wait for anything. So a deadlock is certain only when no device has work and every other
// thread of the process sleeps with nothing to wake it.
#pragma once

#include "runtime/core/command.hpp"

#include <chrono>
#include <optional>
#include <string>
#include <thread>

namespace sheaf::core {

class deadlock_watch {
public:
  static constexpr std::chrono::milliseconds interval{25};

  /// Called by a waiting thread. It takes two calls, an interval apart, to find a deadlock.
  bool is_certain();

private:
  struct sleepers {
    /// Changes whenever one of the sleeping threads runs.
    std::string sleeps;
    bool beside_driver = false;

    bool operator==(const sleepers &) const = default;
  };

  /// Nothing if another thread may go on.
  static std::optional<sleepers> find_sleepers();

  std::chrono::steady_clock::time_point m_last_look = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point m_last_change;
  std::optional<sleepers> m_sleepers;
};

/// How many host accessors there are, counting the copies of each as one.
inline std::atomic<std::size_t> host_accessors_alive = 0;
/// How often this thread has copied or moved a host accessor.
inline thread_local std::uint64_t host_accessor_copies = 0;

/// Where a host accessor was made.
struct host_accessor_origin {
  /// Null if unknown.
  const void *const address;
  const std::thread::id thread = std::this_thread::get_id();
  const std::uint64_t copies_before = host_accessor_copies;
  std::atomic<bool> is_alive = true;
};

enum class waiter : bool { other, host_accessor };

/// Call before a wait for `awaited`. Throws if a host accessor holds the command back for ever.
/// A new host accessor is also refused if it waits for one that is a local variable of its thread.
void refuse_deadlock(command &awaited, waiter who = waiter::other);

} // namespace sheaf::core
