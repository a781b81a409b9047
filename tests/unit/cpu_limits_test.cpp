#include "runtime/backends/cpu/machine.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace {

namespace fs = std::filesystem;
using sheaf::backend::cpu::cgroup_limits;

class cgroups : public testing::Test {
protected:
  ~cgroups() override { fs::remove_all(m_mount); }

  void write(const std::string &path, const std::string &text) const {
    fs::create_directories((m_mount / path).parent_path());
    std::ofstream(m_mount / path) << text << '\n';
  }
  cgroup_limits read(const std::string &membership) const {
    return cgroup_limits::read(membership, m_mount);
  }

private:
  fs::path m_mount = fs::temp_directory_path() / ("sheaf-cgroups-" + std::to_string(getpid()));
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
