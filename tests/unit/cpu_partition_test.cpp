#include "runtime/backends/cpu/core_share.hpp"
#include "runtime/backends/cpu/pool.hpp"
#include "support/system/linux/system_files.hpp"
#include "tests/unit/scratch_tree.hpp"

#include <gtest/gtest.h>

namespace {

using namespace sheaf::backend::cpu;
using sheaf::backend::affinity_domain;
using numbers = std::vector<unsigned>;

/// Two nodes, each with an L3 cache and two cores of two threads. Siblings are four apart.
class two_sockets : public testing::Test {
protected:
  two_sockets() {
    m_system.write("node/online", "0,2");
    m_system.write("node/node0/cpulist", "0-1,4-5");
    m_system.write("node/node2/cpulist", "2-3,6-7");
    for (unsigned cpu = 0; cpu < 8; ++cpu) {
      const std::string siblings = std::to_string(cpu % 4) + "," + std::to_string(cpu % 4 + 4);
      add_cache(cpu, 0, "1", "Data", siblings);
      add_cache(cpu, 1, "1", "Instruction", std::to_string(cpu));
      add_cache(cpu, 2, "3", "Unified", cpu % 4 < 2 ? "0-1,4-5" : "2-3,6-7");
    }
  }

  core_share share(unsigned units, const numbers &allowed = {0, 1, 2, 3, 4, 5, 6, 7}) const {
    return {allowed, units, sheaf::read_groups_of_cores(allowed, m_system.root())};
  }

private:
  void add_cache(unsigned cpu, int index, const char *level, const char *type,
                 const std::string &members) {
    const std::string folder =
        "cpu/cpu" + std::to_string(cpu) + "/cache/index" + std::to_string(index);
    m_system.write(folder + "/level", level);
    m_system.write(folder + "/type", type);
    m_system.write(folder + "/shared_cpu_list", members);
  }

  scratch_tree m_system;
};

std::vector<numbers> cores_of(const std::vector<core_share> &parts) {
  std::vector<numbers> found;
  found.reserve(parts.size());
  for (const core_share &part : parts) found.push_back(part.numbers());
  return found;
}

TEST_F(two_sockets, parts_by_counts_are_compact_and_disjoint) {
  EXPECT_EQ(cores_of(share(8).split(numbers{2, 2, 3})),
            (std::vector<numbers>{{0, 4}, {1, 5}, {2, 6, 3}}));
}

TEST_F(two_sockets, domains_follow_nodes_and_data_caches) {
  const std::vector<core_share> nodes = share(8).split(affinity_domain::numa);
  EXPECT_EQ(cores_of(nodes), (std::vector<numbers>{{0, 4, 1, 5}, {2, 6, 3, 7}}));
  EXPECT_EQ(cores_of(nodes[1].split(affinity_domain::l1_cache)),
            (std::vector<numbers>{{2, 6}, {3, 7}}));
  EXPECT_EQ(nodes[1].split(affinity_domain::l3_cache).size(), 1U);
  EXPECT_EQ(share(8).split(affinity_domain::l2_cache).size(), 1U);
}

TEST_F(two_sockets, only_allowed_cores_are_shared_out) {
  const std::vector<core_share> nodes = share(3, {3, 4, 5}).split(affinity_domain::numa);
  EXPECT_EQ(cores_of(nodes), (std::vector<numbers>{{4, 5}, {3}}));
  EXPECT_EQ(nodes[0].units(), 2U);
}

TEST_F(two_sockets, units_may_be_fewer_or_more_than_cores) {
  EXPECT_EQ(cores_of(share(2).split(numbers{1, 1})),
            (std::vector<numbers>{{0, 4, 1, 5}, {2, 6, 3, 7}}));
  EXPECT_EQ(share(2).split(affinity_domain::l1_cache).size(), 2U);
  EXPECT_EQ(cores_of(share(4, {0, 1}).split(numbers{1, 2, 1})),
            (std::vector<numbers>{{0}, {0, 1}, {1}}));
}

/// Shares out a loop, and counts the units that ran on the given core and on any other.
class tally_task final : public task {
public:
  struct tally {
    int core;
    mutable std::atomic<std::uint64_t> there = 0, elsewhere = 0;
  };
  static constexpr std::uint64_t units = 1000;

  tally_task(const std::byte *, const tally &result) : m_result(result) {}

  bool run(work_queue &queue, runner &thread) noexcept override {
    const auto count = [](const void *context, runner &, std::uint64_t first,
                          std::uint64_t last) noexcept {
      const auto &result = *static_cast<const tally *>(context);
      (sched_getcpu() == result.core ? result.there : result.elsewhere) += last - first;
    };
    queue.threads().run({count, &m_result, units, 1, 0}, thread);
    return true;
  }

private:
  const tally &m_result;
};

TEST(confined_pool, runs_nothing_on_other_cores) {
  const numbers allowed = pool(1).cores();
  if (allowed.size() < 2) GTEST_SKIP() << "this needs two cores";
  cpu_set_t waiters_core;
  CPU_ZERO(&waiters_core);
  CPU_SET(allowed[0], &waiters_core);
  ASSERT_EQ(sched_setaffinity(0, sizeof waiters_core, &waiters_core), 0);

  for (const unsigned threads : {1, 3}) {
    const auto queue = std::make_shared<work_queue>(*new pool(threads, numbers{allowed[1]}));
    const tally_task::tally result{static_cast<int>(allowed[1])};
    constexpr unsigned rounds = 100;
    for (unsigned round = 0; round < rounds; ++round) {
      queue->enqueue<tally_task>({}, 1, result);
      queue->wait(queue->enqueued());
    }
    EXPECT_EQ(result.there, rounds * tally_task::units);
    EXPECT_EQ(result.elsewhere, 0U);
  }
}

} // namespace
