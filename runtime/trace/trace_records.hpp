// What a trace remembers. Each thread writes a ring of its own, with no lock, no allocation and no
// system call, so that tracing disturbs the timing that it is meant to show as little as it can.
#pragma once

#include "support/system/file.hpp"

#include <atomic>
#include <cstdint>

namespace sheaf::trace {

struct record {
  enum class kind : std::uint32_t {
    submitted,  ///< `values`: queue, timeline (zero if the command is held), position, bytes
    dependency, ///< `values`: the earlier command's number, time and thread
    issued,     ///< `values`: timeline, position
    ran,
    reached, ///< `values`: timeline, position
    waited
  };

  kind what;
  std::uint32_t thread;
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t command;
  const char *name;
  std::uint64_t values[4];
};

/// Never destroyed. A new thread takes over the ring of a thread that has ended.
struct ring {
  /// Once the ring is full, the oldest records go. Only touched pages cost memory.
  static constexpr std::uint64_t capacity = 1 << 18;

  ring *next;
  std::atomic<bool> is_taken;
  std::uint32_t thread;
  std::atomic<std::uint64_t> written;
  record records[capacity];
};

/// Two readings of both clocks, which turn ticks into microseconds.
struct clock_pair {
  std::uint64_t ticks;
  std::uint64_t nanoseconds;

  static clock_pair now() noexcept;
};

/// Writes Chrome's trace format. It allocates nothing, so a signal handler may call it. Returns
/// false if the file could not be written in full.
bool write_trace(const file &target, const ring *rings, clock_pair origin) noexcept;

} // namespace sheaf::trace
