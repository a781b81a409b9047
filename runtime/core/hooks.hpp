// The one way in which debugging tools meet the runtime: the trace, the scheduler's log, NVTX, the
// forced order and the checker. A normal run has none, and pays one test for each event.
#pragma once

#include "runtime/backends/interface/witness.hpp"
#include "runtime/core/command.hpp"
#include "support/system/threads.hpp"

#include <array>
#include <span>

namespace sheaf::core {

class checker;

/// A tool overrides the events that it needs. Calls come from any thread. A tool is never
/// destroyed.
class hook {
public:
  // What the scheduler did. These may come under its locks, so they must not call back.
  /// The command has been issued or held. `by` is null for a host accessor.
  virtual void admitted(const command &, const queue * /*by*/, std::size_t /*bytes*/,
                        const dependency_list &) noexcept {}
  /// The command was held, and is now on its timeline.
  virtual void issued(const command &) noexcept {}
  /// On the thread that ran the work. Times are from `ticks_now`.
  virtual void ran(const backend::work_label &, std::uint64_t /*start*/,
                   std::uint64_t /*end*/) noexcept {}
  virtual void failed(const command &) noexcept {}
  virtual void reached(const timeline &, std::uint64_t /*position*/) noexcept {}
  /// `command` is zero for a wait that is not for one command.
  virtual void waited(const char * /*what*/, std::uint64_t /*command*/,
                      std::uint64_t /*start*/) noexcept {}
  /// This thread submits, issues, runs or waits until `ended`. Such spans nest.
  virtual void began(const char * /*action*/, const char * /*name*/) noexcept {}
  virtual void ended() noexcept {}

  // What the program did or learnt.
  virtual void saw_complete(const command &) noexcept {}
  virtual void saw_buffer_idle(const void * /*storage*/) noexcept {}
  virtual void dropped_buffer(const void * /*storage*/) noexcept {}
  virtual void began_host_access(const command &) noexcept {}
  virtual void ended_host_access(const command &) noexcept {}
  virtual void allocated_usm(const void * /*first*/, backend::memory_kind,
                             std::uint64_t /*context*/) noexcept {}
  virtual void freed_image(const void * /*first*/) noexcept {}
  /// A copy or fill is being refused, because it runs past the end of its allocation.
  virtual void overran_usm(const void * /*first*/, std::size_t /*bytes*/) noexcept {}

  // For a tool that decides when commands run. Only `hold_back` comes under a lock.
  /// If true, every command is held, and the tool must pass each to `advance`.
  virtual bool holds_commands() const { return false; }
  virtual void hold_back(const command_ref &) {}
  virtual void after_submission() {}
  virtual void before_wait(const command & /*awaited*/) {}
  virtual void after_query(const command & /*asked_about*/) {}
  virtual void before_exit() {}

  /// The checker also wraps calls, through an interface of its own.
  virtual checker *as_checker() { return nullptr; }

protected:
  ~hook() = default;
};

class hooks {
public:
  /// Call before there is any queue.
  static void attach(hook &tool) {
    s_tools.at(s_count++) = &tool;
    s_holds_commands = s_holds_commands || tool.holds_commands();
    if (!s_checker) s_checker = tool.as_checker();
  }

  static bool any() noexcept { return s_count != 0; }
  static bool hold_commands() noexcept { return s_holds_commands; }
  /// Null unless the program is checked.
  static core::checker *checker() noexcept { return s_checker; }

  template <auto Event, class... Arguments> static void tell(const Arguments &...arguments) {
    for (hook *const tool : std::span(s_tools).first(s_count)) (tool->*Event)(arguments...);
  }

  /// Gives a new command its name, and a number if any tool is attached.
  static void stamp(command &fresh, const char *name) noexcept {
    fresh.stamp.name = name;
    if (!any()) return;
    static std::atomic<std::uint64_t> count;
    thread_local const std::uint32_t thread = this_thread_id();
    fresh.stamp = {count.fetch_add(1, std::memory_order_relaxed) + 1, ticks_now(), name, thread};
  }

  static backend::work_label label_of(const command &subject) noexcept {
    static constinit struct : backend::witness {
      void began(const backend::work_label &label) noexcept override {
        tell<&hook::began>("run", label.name);
      }
      void ended() noexcept override { tell<&hook::ended>(); }
      void ran(const backend::work_label &label, std::uint64_t start,
               std::uint64_t end) noexcept override {
        tell<&hook::ran>(label, start, end);
      }
    } every_tool;
    return {&every_tool, subject.stamp.number, subject.stamp.name};
  }

private:
  static inline std::array<hook *, 5> s_tools{};
  static inline std::size_t s_count = 0;
  static inline bool s_holds_commands = false;
  static inline core::checker *s_checker = nullptr;
};

/// Reports its own lifetime as a span.
class observed_span {
public:
  observed_span(const char *action, const char *name) noexcept {
    hooks::tell<&hook::began>(action, name);
  }
  observed_span(const observed_span &) = delete;
  observed_span &operator=(const observed_span &) = delete;
  ~observed_span() { hooks::tell<&hook::ended>(); }
};

/// Reports its own lifetime as a wait.
class observed_wait {
public:
  explicit observed_wait(const char *what, std::uint64_t command = 0) noexcept
      : m_span("wait in", what), m_what(what), m_command(command),
        m_start(hooks::any() ? ticks_now() : 0) {}
  observed_wait(const observed_wait &) = delete;
  observed_wait &operator=(const observed_wait &) = delete;
  ~observed_wait() { hooks::tell<&hook::waited>(m_what, m_command, m_start); }

private:
  observed_span m_span;
  const char *m_what;
  std::uint64_t m_command;
  std::uint64_t m_start;
};

} // namespace sheaf::core
