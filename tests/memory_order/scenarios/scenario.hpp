// A scenario is a few threads that use the runtime's own classes. It passes plain data between
// them, so that the model reports any order that is missing. It leaks whatever the runtime would.
#pragma once

#include "tests/memory_order/model/model.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>

#define SCENARIO(name)                                                                             \
  static void run_##name();                                                                        \
  static const sheaf::model::scenario name##_scenario(#name, run_##name);                          \
  static void run_##name()

#define EXPECT(...) ((__VA_ARGS__) ? void() : sheaf::model::fail("expected " #__VA_ARGS__))

namespace sheaf::model {

/// Waits for work without running it, and without waking anything that would.
class flag {
public:
  void raise() {
    const std::lock_guard lock(m_mutex);
    m_is_raised = true;
    m_raised.notify_all();
  }

  void wait() {
    std::unique_lock lock(m_mutex);
    m_raised.wait(lock, [&] { return m_is_raised; });
  }

private:
  std::mutex m_mutex;
  std::condition_variable m_raised;
  bool m_is_raised = false;
};

template <class Condition> void spin_until(const Condition &holds) {
  while (!holds()) yield();
}

/// Runs `first` on this thread and each of the `others` on its own, and waits for them all.
template <class First, class... Others> void together(First first, Others... others) {
  std::thread threads[] = {std::thread(std::move(others))...};
  first();
  for (std::thread &each : threads) each.join();
}

} // namespace sheaf::model
