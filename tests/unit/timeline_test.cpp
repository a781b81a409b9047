#include "runtime/core/timeline.hpp"

#include <gtest/gtest.h>

#include <deque>

namespace sheaf {
namespace {

struct distant_marker final : backend::marker {
  bool reached() override { return false; }
  void wait() override {}
  std::uint64_t time_ns() override { return 0; }
};

struct counting_stream final : backend::stream {
  explicit counting_stream(unsigned &waits) : waits(waits) {}
  void copy(const backend::strided_copy &) override {}
  void fill(const backend::pattern_fill &) override {}
  void launch(const backend::kernel_launch &) override {}
  void add_native(backend::native_work) override {}
  std::unique_ptr<backend::marker> mark(backend::timing) override {
    return std::make_unique<distant_marker>();
  }
  void wait_for(backend::marker &) override { ++waits; }
  void synchronize() override {}
  bool idle() override { return false; }

  unsigned &waits;
};

TEST(Timeline, WaitsOnlyForWhatItDoesNotFollowYet) {
  constexpr unsigned others = 20;
  unsigned waits = 0;
  core::busy_timelines busy;
  std::deque<core::timeline> lines;
  for (unsigned each = 0; each <= others; ++each)
    lines.emplace_back(std::make_unique<counting_stream>(waits), busy);
  std::deque<core::milestone> ends;
  const auto work_on = [&](unsigned line) -> core::milestone & {
    lines[line].enqueue(ends.emplace_back(), [](backend::stream &) {});
    ends.back().marker();
    return ends.back();
  };
  const auto waits_to_follow = [&](core::milestone &earlier) {
    waits = 0;
    lines[0].enqueue(ends.emplace_back(), [&](backend::stream &) { lines[0].follow(earlier); });
    return waits;
  };

  core::milestone &first = work_on(1), &second = work_on(1), &third = work_on(1);
  EXPECT_EQ(waits_to_follow(second), 1U);
  EXPECT_EQ(waits_to_follow(second), 0U);
  EXPECT_EQ(waits_to_follow(first), 0U);
  EXPECT_EQ(waits_to_follow(third), 1U);
  for (unsigned line = 2; line <= others; ++line) EXPECT_EQ(waits_to_follow(work_on(line)), 1U);
}

} // namespace
} // namespace sheaf
