// What stands between the scheduler and a GPU's driver.
#include "runtime/backends/cuda/batcher.hpp"
#include "runtime/backends/interface/activity.hpp"
#include "tests/memory_order/scenarios/scenario.hpp"

using namespace sheaf;
using namespace sheaf::model;

// No command is at work while an action for idle streams runs, and no such action is forgotten.
SCENARIO(idle_activity) {
  backend::activity all;
  backend::stream_progress line(all);
  int driver_calls = 0;
  together(
      [&] {
        {
          const backend::stream_progress::command enqueuing(line);
          ++driver_calls;
        }
        line.finished_up_to(line.position());
      },
      [&] { all.when_idle([&] { ++driver_calls; }); },
      [&] { line.finished_up_to(line.position()); });
  EXPECT(driver_calls == 2);
}

// Every launch reaches the driver once and in order, whichever thread issues it. The last does so
// with no further call, even if the batcher's thread is falling asleep.
SCENARIO(batched_launches) {
  constexpr int launches = 12;
  auto &issued = *new std::vector<int>;
  auto &batches = *new cuda::batcher(*new cuda::context, &issued, true);
  batches.start_early({});
  together(
      [&] {
        for (int number = 0; number != launches; ++number)
          if (!batches.offer_launch([&](cuda::launch_call &call) { call.closure = {number}; }))
            issued.push_back(number);
      },
      [&] {
        if (choose(2) == 0) batches.issue_all();
      });
  spin_until([&] { return batches.has_issued(batches.end()); });
  EXPECT(issued.size() == launches && std::ranges::is_sorted(issued));
  delete &batches;
}
