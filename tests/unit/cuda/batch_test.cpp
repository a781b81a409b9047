// Launches that wait in a backlog, and go to the driver as chains.
#include "tests/unit/cuda/fixture.hpp"

#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/stream.hpp"

#include <cstring>
#include <numeric>
#include <random>
#include <thread>

namespace sheaf::test {
namespace {

class cuda_batch : public cuda_test {
protected:
  cuda_batch() {
    chosen.cuda_batches = true;
    control().run_kernel = [this](const test_driver::launch &seen) {
      std::memcpy(&ran.emplace_back(), seen.closure.data(), sizeof closure);
      return status::success;
    };
  }
  ~cuda_batch() override {
    m_backlog.reset();
    for (auto &line : streams)
      if (expect_idle) line->synchronize();
    streams.clear();
  }

  cuda::context &context() { return static_cast<cuda::device &>(gpu()).gpu(); }
  cuda::stream &line() { return static_cast<cuda::stream &>(stream()); }

  cuda::launch_call call_with(std::uint64_t number) {
    if (!m_function) m_function = cuda::compile(context(), ptx_preamble + entry_with("k"), "k", 0);
    cuda::launch_call call{m_function, {1, 1, 1}, {1, 1, 1}, 0, {}, std::vector<std::byte>(8)};
    std::memcpy(call.closure.data(), &number, sizeof number);
    return call;
  }

  /// Has no thread, so that it issues only when it is told to.
  cuda::backlog &backlog() {
    if (m_backlog) return *m_backlog;
    cuda::backlog &made = m_backlog.emplace(context(), line().handle());
    made.make_chains(call_with(0));
    return made;
  }
  void add_launches(unsigned count, unsigned step = 1) {
    while (count-- > 0) {
      backlog().add_launch([&](cuda::launch_call &call) { call = call_with(added); });
      added += step;
    }
  }
  std::shared_ptr<cuda::pooled_event> add_event() {
    auto event = std::make_shared<cuda::pooled_event>(context(), backend::timing::untimed);
    backlog().add_event(event);
    return event;
  }
  void finish() {
    backlog().issue_up_to(backlog().end());
    stream().synchronize();
  }
  bool all_ran_in_order() const {
    std::vector<std::uint64_t> expected(added);
    std::iota(expected.begin(), expected.end(), 0);
    return ran == expected;
  }

  void launch_next(const backend::kernel &code) {
    closure = added++;
    stream().launch(launch_of(code, {1, 1, 1}));
  }
  /// How soon the stream's thread is ready is up to the system.
  void launch_until_one_is_left(const backend::kernel &code) {
    const std::uint64_t before = line().batches().end();
    for (; line().batches().end() == before; std::this_thread::yield()) launch_next(code);
  }

  std::uint64_t added = 0;
  std::vector<std::uint64_t> ran;

private:
  cuda::function_handle m_function = nullptr;
  std::optional<cuda::backlog> m_backlog;
};

TEST_F(cuda_batch, a_run_goes_as_the_longest_chains_that_fit) {
  add_launches(32 + 32 + 8 + 3);
  EXPECT_TRUE(control().launches.empty());
  finish();
  EXPECT_TRUE(all_ran_in_order());
  EXPECT_EQ(count_calls("cuGraphLaunch"), 3U);
  EXPECT_EQ(count_calls("cuLaunchKernel"), 3U);
}

TEST_F(cuda_batch, a_node_that_is_right_already_is_left_alone) {
  added = 7;
  add_launches(96, 0);
  finish();
  EXPECT_EQ(ran, std::vector<std::uint64_t>(96, 7));
  EXPECT_EQ(count_calls("cuGraphExecKernelNodeSetParams_v2"), 32U);
}

TEST_F(cuda_batch, only_an_event_that_is_still_wanted_cuts_a_run) {
  add_launches(4);
  add_event();
  add_launches(4);
  const auto kept = add_event();
  add_launches(8);
  backlog().issue_up_to(backlog().end());
  EXPECT_EQ(count_calls("cuGraphLaunch"), 2U);
  EXPECT_EQ(count_calls("cuEventRecord"), 1U);
  context().call(context().api.event_synchronize, kept->handle);
  EXPECT_EQ(ran.size(), 8U);
}

TEST_F(cuda_batch, a_wait_issues_nothing_later_than_it_needs) {
  add_launches(20);
  backlog().issue_up_to(5);
  EXPECT_EQ(control().launches.size(), 5U);
}

TEST_F(cuda_batch, a_full_backlog_makes_room) {
  add_launches(2500);
  finish();
  EXPECT_TRUE(all_ran_in_order());
}

TEST_F(cuda_batch, loading_code_first_issues_what_was_accepted) {
  add_launches(5);
  gpu().load(described_kernel("new").descriptor);
  EXPECT_EQ(control().launches.size(), 5U);
}

TEST_F(cuda_batch, launches_go_one_by_one_if_the_driver_refuses_a_chain) {
  for (const char *symbol : {"cuGraphExecKernelNodeSetParams_v2", "cuGraphLaunch"}) {
    backlog().make_chains(call_with(0));
    control().failures[symbol] = status::not_supported;
    add_launches(40);
    finish();
    EXPECT_TRUE(control().failures.empty());
    EXPECT_TRUE(all_ran_in_order());
  }
}

TEST_F(cuda_batch, a_launch_that_fails_late_loses_the_device_and_stops_later_ones) {
  expect_idle = false;
  add_launches(3);
  control().failures["cuLaunchKernel"] = status::invalid_value;
  EXPECT_TRUE(fails(failure::device_lost, "cuLaunchKernel", [&] { finish(); }));
  EXPECT_TRUE(control().launches.empty());
}

TEST_F(cuda_batch, waits_and_other_work_keep_their_place_among_bursts) {
  const described_kernel source("k");
  const auto code = gpu().load(source.descriptor);
  const backend::strided_memory cell = allocate(memory_kind::device, 1);
  constexpr std::byte zero{};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same program each time
  for (int round = 0; round < 60; ++round) {
    launch_until_one_is_left(*code);
    for (unsigned more = random() % 50; more > 0; --more) launch_next(*code);
    const std::uint64_t before = added;
    const auto done = stream().mark(backend::timing::untimed);
    launch_next(*code);
    switch (round % 4) {
    case 0: done->wait(); break;
    case 1: stream().synchronize(); break;
    case 2:
      stream(1).wait_for(*done);
      stream(1).synchronize();
      break;
    default:
      stream().fill({cell, {1}, {&zero, 1}});
      ASSERT_EQ(control().launches.size(), added);
      continue;
    }
    ASSERT_GE(ran.size(), before) << "in round " << round;
  }
  stream().synchronize();
  EXPECT_TRUE(all_ran_in_order());
}

TEST_F(cuda_batch, a_launch_that_was_left_reaches_the_driver_with_no_further_call) {
  const described_kernel source("k");
  const auto code = gpu().load(source.descriptor);
  launch_until_one_is_left(*code);
  while (!line().batches().has_issued(line().batches().end())) std::this_thread::yield();
  EXPECT_EQ(control().launches.size(), added);
}

TEST_F(cuda_batch, nothing_is_left_on_a_stream_that_the_user_has) {
  const described_kernel source("k");
  const auto code = gpu().load(source.descriptor);
  launch_until_one_is_left(*code);
  stream().native();
  for (int launch = 0; launch < 100; ++launch) {
    ASSERT_EQ(control().launches.size(), added);
    launch_next(*code);
  }
}

TEST_F(cuda_test, a_program_that_has_the_driver_itself_gets_no_batches) {
  EXPECT_FALSE(static_cast<cuda::device &>(gpu()).batches_launches());
}

} // namespace
} // namespace sheaf::test
