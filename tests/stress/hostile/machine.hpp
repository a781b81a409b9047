// Decides when the hostile devices work, and when they fail.
//
// Work advances in small steps, taken inside calls to the back end and chosen by the seed. So the
// schedule of one thread's calls repeats exactly. A thread of its own takes over only when calls
// have stopped, because work must start without them.
#pragma once

#include "tests/stress/hostile/control.hpp"
#include "tests/stress/hostile/heap.hpp"
#include "tests/stress/random.hpp"

#include <array>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

namespace hostile {

/// Prints the broken rule and the seed, and aborts.
[[noreturn]] void violation(const std::string &rule);
inline void require(bool holds, const char *rule) {
  if (!holds) violation(rule);
}

std::string name_of_device(unsigned device);

/// Takes one step of an operation, and returns whether that was the last.
using steps = std::function<bool()>;

/// The operations of one stream.
struct line {
  struct entry {
    steps work;
    /// If set, `work` starts only when that line has done so many.
    line *awaited = nullptr;
    std::uint64_t position = 0;
  };

  std::uint64_t enqueued() const { return done + pending.size(); }

  unsigned device;
  std::deque<entry> pending = {};
  std::uint64_t done = 0;
};

/// Whether a call may run out of memory. Any call may lose its device.
enum class needs_memory : bool { no, yes };

/// All of it is guarded by one lock, which a `call` holds.
class machine {
public:
  /// One call to the back end. It may be delayed, let other work advance, or throw.
  class call {
  public:
    call(const char *name, unsigned device, needs_memory needs);
    /// A call that cannot fail, and in which no time passes.
    call();

    machine *operator->() const { return &m_machine; }

    /// Perhaps lets other threads in. Throws if they lose the device meanwhile.
    void dawdle();
    /// Advances work until `subject` has done so many.
    void finish(line &subject, std::uint64_t position);
    /// The same, but it does little and often nothing.
    bool poll(line &subject, std::uint64_t position);

  private:
    machine &m_machine;
    std::unique_lock<std::mutex> m_lock;
    unsigned m_device = 0;
  };

  void enqueue(line &subject, line::entry work);
  bool is_lost(unsigned device) const { return m_is_lost[device]; }

  void reseed(std::uint64_t seed);
  void be_lazy();
  void choose_seed_if_none();
  void inject(fault kind, std::uint64_t calls) { m_injection = {kind, calls}; }
  failed_call end_injection();

  stress::random dice{0};
  heap memory;
  std::size_t markers = 0;
  std::size_t streams = 0;

private:
  struct injection {
    fault kind;
    std::uint64_t calls_left;
  };

  machine();
  static machine &get();

  void strike_if_due(const char *name, unsigned device, needs_memory needs);
  void throw_if_lost(unsigned device) const;
  void step_towards(line &subject);
  void step_anywhere();
  [[noreturn]] void work_while_nobody_calls();

  std::mutex m_mutex;
  std::vector<line *> m_busy;
  std::array<bool, device_count> m_is_lost{};
  std::uint64_t m_calls = 0;
  bool m_has_seed = false;

  // The seed's temperament: one chance in so many, or none.
  std::size_t m_burst_end_odds = 0;
  std::size_t m_stray_step_odds = 0;
  std::size_t m_delay_odds = 0;

  std::optional<injection> m_injection;
  failed_call m_failed;
};

} // namespace hostile
