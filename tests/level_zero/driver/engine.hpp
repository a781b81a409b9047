// Runs submitted commands as late and in as odd an order as the specification allows.
//
// A stream's commands start in order, each once its events are signalled. Those that have started
// take effect in any order. While no host thread waits, the engine rests for seeded times.
//
// All calls need the driver's lock.
#pragma once

#include "tests/level_zero/driver/state.hpp"
#include "tests/level_zero/driver/transfers.hpp"

#include <condition_variable>
#include <functional>
#include <optional>

namespace test_ze {

struct event_pool : object {
  static constexpr const char *name = "event pool";
  event_pool() : object(name) {}

  ze_event_pool_flags_t flags = 0;
  std::vector<bool> taken;
  /// Empty if all devices see it.
  std::vector<std::shared_ptr<device>> devices;
};

struct event : object {
  static constexpr const char *name = "event";
  event() : object(name) {}

  event_pool &pool() const { return static_cast<event_pool &>(*parent); }

  std::uint32_t index = 0;
  scope reach = scope::none;
  bool is_signalled = false;
  /// Of submitted commands.
  std::size_t coming_signals = 0;
  std::uint64_t start_ticks = 0, end_ticks = 0;
  /// Set if it was signalled with a kernel's writes unflushed, to the count of host flushes then.
  std::optional<std::uint64_t> unflushed_since;
  /// The stream of the kernel whose text the next wait for this event prints.
  std::shared_ptr<stream> text_of;

  ze_kernel_timestamp_result_t timestamps() const;
};

struct command {
  bool follows_all_earlier = false;
  bool blocks_later = false;
  scope flushes = scope::none;
  std::vector<std::shared_ptr<event>> waits;
  std::shared_ptr<event> signal;
  /// All that must live until it is complete.
  std::vector<std::shared_ptr<object>> references;

  std::optional<transfer> moves;
  /// Runs without the driver's lock.
  std::function<void()> kernel;
  bool kernel_reaches_host = false;
  /// Runs with the lock, just before the signal.
  std::function<void()> action;

  std::shared_ptr<stream> line;
  std::uint64_t start_ticks = 0;
};

/// A command queue, or the one inside an immediate list.
struct stream {
  std::deque<std::unique_ptr<command>> waiting;
  std::size_t running = 0;
  bool is_blocked = false;
  bool has_unflushed_kernel = false;
  /// The events of kernels whose text has not been printed, oldest first.
  std::deque<const event *> unprinted;

  bool is_idle() const { return waiting.empty() && running == 0; }
};

class engine {
public:
  static engine &get();

  void submit(const std::shared_ptr<stream> &line, command work);
  void signal_from_host(event &raised);
  /// Success, NOT_READY or DEVICE_LOST. `nanoseconds` may be zero or UINT64_MAX.
  ze_result_t wait(call &current, std::uint64_t nanoseconds, const std::function<bool()> &is_done);
  void flush(stream &line, scope reach);
  std::uint64_t host_flushes() const { return m_host_flushes; }

  /// Drops all work that has not begun.
  void lose_device();
  bool is_lost() const { return m_is_lost; }

  /// The device's clock, before it is cut to its valid bits.
  std::uint64_t ticks() const;

  memory_system memory;

private:
  engine();

  void wake();
  void work();
  void rest(std::unique_lock<std::mutex> &lock);
  bool can_start(const stream &line) const;
  void start_all();
  void perform(command &work, std::unique_lock<std::mutex> &lock);
  void complete(const command &work);

  std::vector<std::shared_ptr<stream>> m_streams_with_waiting;
  std::vector<std::unique_ptr<command>> m_started;
  std::condition_variable m_work_arrived, m_rest_ended, m_progress;
  unsigned m_threads = 0, m_threads_in_kernels = 0, m_host_waiters = 0;
  std::uint64_t m_longest_rest_microseconds;
  std::uint64_t m_clock_offset = 0;
  std::uint64_t m_host_flushes = 0;
  bool m_is_lost = false;
};

std::uint64_t host_nanoseconds();

constexpr std::uint64_t low_bits(std::uint64_t value, std::uint32_t bits) {
  return value & ((std::uint64_t{1} << bits) - 1);
}

} // namespace test_ze
