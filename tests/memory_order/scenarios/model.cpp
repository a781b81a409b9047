// The model's own tests. Each is right as written, and `weakenings` says how it must fail.
#include "tests/memory_order/scenarios/scenario.hpp"

using namespace sheaf::model;

SCENARIO(message_passing) {
  int message = 0;
  std::atomic<bool> is_sent = false;
  together(
      [&] {
        message = 1;
        is_sent.store(true, std::memory_order_release);
      },
      [&] {
        if (is_sent.load(std::memory_order_acquire)) EXPECT(message == 1);
      });
}

// On x86 the locked instructions would order each thread's load, whatever their own order.
SCENARIO(store_buffering) {
  std::atomic<int> left = 0, right = 0;
  int seen_left = 0, seen_right = 0;
  together(
      [&] {
        left.fetch_add(1);
        seen_right = right.load();
      },
      [&] {
        right.fetch_add(1);
        seen_left = left.load();
      });
  EXPECT(seen_left + seen_right != 0);
}
