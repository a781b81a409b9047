#include "support/system/linux/system_files.hpp"
#include "tests/unit/scratch_tree.hpp"

#include <gtest/gtest.h>

namespace {

using sheaf::cgroup_limits;

class cgroups : public testing::Test, protected scratch_tree {
protected:
  cgroup_limits read(const std::string &membership) const {
    return cgroup_limits::read(membership, root());
  }
};

TEST_F(cgroups, the_tightest_ancestor_counts_in_version_2) {
  write("jobs/cpu.max", "250000 100000");
  write("jobs/mine/cpu.max", "max 100000");
  write("jobs/memory.max", "9000");
  write("jobs/mine/memory.max", "4096");
  const cgroup_limits limits = read("0::/jobs/mine\n");
  EXPECT_EQ(limits.cores, 3U);
  EXPECT_EQ(limits.memory_bytes, 4096U);
}

TEST_F(cgroups, a_container_sees_its_own_group_at_the_mount_in_version_1) {
  write("cpu/cpu.cfs_quota_us", "50000");
  write("cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(read("5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n").cores, 1U);
}

TEST_F(cgroups, no_quota_is_no_limit) {
  write("cpu/cpu.cfs_quota_us", "-1");
  write("cpu/cpu.cfs_period_us", "100000");
  const cgroup_limits limits = read("4:cpu:/\n0::/\nnonsense");
  EXPECT_FALSE(limits.cores || limits.memory_bytes);
}

} // namespace
