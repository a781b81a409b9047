// Loading kernels, and turning ranges into grids.
#include "tests/unit/cuda/fixture.hpp"

#include "runtime/backends/cuda/launch_clock.hpp"
#include "runtime/backends/cuda/launch_shape.hpp"

#include <sheaf/abi/variants.hpp>

#include <cstring>
#include <set>

namespace sheaf::test {
namespace {

using cuda_launch = cuda_test;
using cuda::dimensions;
constexpr auto nd_range = abi::kernel_kind::nd_range;

TEST_F(cuda_launch, a_module_is_loaded_once_and_holds_only_the_entry_in_use) {
  const described_kernel source("k"), reloaded("k");
  gpu().load(source.descriptor);
  const auto code = gpu().load(reloaded.descriptor);
  ASSERT_EQ(control().modules.size(), 1U);
  EXPECT_EQ(control().modules[0].find("_wide"), std::string::npos);

  auto launch = launch_of(*code, {5, 1, 1});
  launch.geometry.global_offset[0] = 3;
  stream().launch(launch);
  EXPECT_EQ(control().launches.at(0).entry, abi::ptx_wide_entry);
  EXPECT_EQ(control().launches.at(0).parameters.global_offset[0], 3U);
  EXPECT_EQ(control().modules.at(1), ptx_preamble + entry_with(abi::ptx_wide_entry));
}

TEST_F(cuda_launch, an_image_of_version_3_names_its_entries) {
  const std::string narrow = ptx_preamble + entry_with("sheaf_kernel_blur");
  const described_kernel source("blur", nd_range,
                                "// sheaf-ptx 3 0 0 " + std::to_string(narrow.size()) + '\n' +
                                    narrow + ptx_preamble + entry_with("sheaf_kernel_wide_blur"));
  const auto code = gpu().load(source.descriptor);
  auto launch = launch_of(*code, {1, 1, 1});
  stream().launch(launch);
  launch.geometry.global_offset[0] = 3;
  stream().launch(launch);
  stream().synchronize();
  EXPECT_EQ(control().launches.at(0).entry, "sheaf_kernel_blur");
  EXPECT_EQ(control().launches.at(1).entry, "sheaf_kernel_wide_blur");
}

TEST_F(cuda_launch, an_image_of_version_1_runs_as_it_is) {
  const std::string module = ptx_preamble + entry_with(abi::ptx_narrow_entry) +
                             "mov.b32 %r2, %r1; // sheaf-stride 4 4\n" +
                             entry_with(abi::ptx_wide_entry);
  const described_kernel source("k", nd_range, "// sheaf-ptx 1 512\n" + module);
  const auto code = gpu().load(source.descriptor);
  auto launch = launch_of(*code, {1, 1, 1});
  stream().launch(launch);
  launch.geometry.global_offset[0] = 3;
  stream().launch(launch);
  EXPECT_EQ(control().launches.at(0).entry, abi::ptx_narrow_entry);
  EXPECT_EQ(control().launches.at(1).entry, abi::ptx_wide_entry);
  for (const test_driver::launch &seen : control().launches) {
    EXPECT_EQ(control().modules.at(seen.module), '\n' + module);
    EXPECT_EQ(seen.shared_bytes, 512U);
  }
}

TEST_F(cuda_launch, small_groups_share_a_block_where_the_image_allows_it) {
  described_kernel source("k", nd_range, ptx_with("[8]", 0, abi::ptx_stacks_groups));
  source.descriptor.required_sub_group_size = 16;
  const auto code = gpu().load(source.descriptor);
  const auto stacked = [&](std::uint64_t groups, size3 local) {
    stream().launch(launch_of(*code, {groups * local[0], local[1], local[2]}, local));
    const test_driver::launch &seen = control().launches.back();
    EXPECT_EQ(seen.parameters.group_count[0], groups);
    EXPECT_EQ(seen.grid[0] * seen.block[2], groups * local[2]);
    return seen.block[2] / local[2];
  };
  EXPECT_EQ(stacked(4096, {16, 1, 1}), 8U);
  EXPECT_EQ(stacked(4096, {16, 2, 1}), 4U);
  EXPECT_EQ(stacked(4098, {16, 1, 1}), 2U);
  EXPECT_EQ(stacked(256, {16, 1, 1}), 1U);
  EXPECT_EQ(stacked(4096, {24, 1, 1}), 1U);
  EXPECT_EQ(stacked(4096, {16, 1, 2}), 1U);
}

TEST_F(cuda_launch, local_memory_has_slack_unless_fewer_blocks_would_fit) {
  const described_kernel source("k", nd_range);
  const auto code = gpu().load(source.descriptor);
  const auto given_for = [&](std::size_t bytes, std::uint64_t groups = 1000) {
    auto launch = launch_of(*code, {256 * groups, 1, 1}, {256, 1, 1});
    std::ranges::copy(size3{groups, 1, 1}, launch.geometry.group_count);
    launch.local_bytes = bytes;
    stream().launch(launch);
    return control().launches.back().shared_bytes;
  };
  const auto &unit = gpu().properties().unit;
  const std::size_t half = unit.local_bytes / 2 - unit.reserved_local_bytes;
  EXPECT_EQ(given_for(64), 64U + 256U);
  EXPECT_EQ(given_for(half), half);
  EXPECT_EQ(given_for(half, 2), half + 4096);
  EXPECT_EQ(given_for(test_driver::shared_bytes_per_block - 8, 2),
            test_driver::shared_bytes_per_block);
  EXPECT_EQ(given_for(test_driver::shared_bytes_per_block), test_driver::shared_bytes_per_block);
}

TEST(cuda_launch_clock, a_pause_pays_for_the_whole_burst_before_it) {
  cuda::launch_clock clock(100);
  EXPECT_EQ(clock.launch_at(5000), 0U);
  EXPECT_EQ(clock.launch_at(9000), 100U);
  for (const std::uint64_t now : {9001, 9002, 9003, 9004}) EXPECT_EQ(clock.launch_at(now), 1U);
  EXPECT_EQ(clock.launch_at(9304), 300U);
  EXPECT_EQ(clock.launch_at(20000), 100U);
}

TEST_F(cuda_launch, takes_the_newest_image_that_the_card_runs) {
  described_kernel source("k");
  const std::string newer = ptx_with("[8]", 0, 0, "// for 86\n");
  source.images.push_back({abi::image_format::ptx, 100, "", 1, {1, 1}});
  source.images.push_back({abi::image_format::ptx, 86, newer.c_str(), newer.size() + 1, {2, 2}});
  source.descriptor.images = source.images.data();
  source.descriptor.image_count = 3;
  gpu().load(source.descriptor);
  EXPECT_TRUE(control().modules.at(0).starts_with("// for 86"));
}

TEST_F(cuda_launch, says_why_a_kernel_cannot_be_loaded) {
  const auto refuses = [&](const described_kernel &source, failure kind, const char *cause) {
    return fails(kind, cause, [&] { gpu().load(source.descriptor); });
  };
  described_kernel source("k");
  source.images[0].target = 100;
  EXPECT_TRUE(refuses(source, failure::kernel_not_supported, "-fsycl-targets=nvidia_gpu_sm_90"));
  source.images[0].format = abi::image_format::cpu;
  EXPECT_TRUE(refuses(source, failure::kernel_not_supported, "=nvptx64-nvidia-cuda"));
  EXPECT_TRUE(refuses(described_kernel("k", nd_range, "// sheaf-ptx 4 0\n"),
                      failure::kernel_not_supported, "format 4, and this is libsheaf 0."));
  EXPECT_TRUE(
      refuses(described_kernel("k", nd_range, "// sheaf-ptx 1"), failure::build, "damaged"));
  EXPECT_TRUE(refuses(described_kernel("k", nd_range, "// sheaf-ptx 1 0\n"), failure::build,
                      "\nline 1: no .version"));
  control().failures["cuModuleLoadDataEx"] = status::unsupported_ptx_version;
  EXPECT_TRUE(refuses(described_kernel("k"), failure::build, "Update the driver"));
}

TEST_F(cuda_launch, refuses_a_header_that_points_outside_the_image_or_the_closure) {
  const auto is_refused = [&](const std::string &text) {
    return fails(failure::build, "damaged",
                 [&] { gpu().load(described_kernel("k", nd_range, text).descriptor); });
  };
  EXPECT_TRUE(is_refused("// sheaf-ptx 2 0\n.version 7.0\n"));
  EXPECT_TRUE(is_refused("// sheaf-ptx 2 0 0 0"));
  EXPECT_TRUE(is_refused("// sheaf-ptx 2 0 0 14\n.version 7.0\n"));
  std::string too_many;
  for (unsigned count = 0; count <= abi::most_inputs; ++count) too_many += " 0 4 0 0";
  for (const char *strides :
       {" 0 4 0", " 0 3 0 1", " 4 8 0 1", " 18446744073709551615 4 0 1", " 0 4 999 1",
        " 0 4 1 18446744073709551615", " 0 4 0 2 4 4 1 1", too_many.c_str()})
    EXPECT_TRUE(is_refused(ptx_with("[8]", 0, 0, "", strides))) << strides;
}

TEST_F(cuda_launch, costs_one_driver_call) {
  const described_kernel source("k", nd_range);
  const auto code = gpu().load(source.descriptor);
  backend::stream &line = stream();
  control().calls.clear();
  line.launch(launch_of(*code, {64, 6, 2}, {16, 3, 2}));
  EXPECT_EQ(control().calls, std::vector<std::string>{"cuLaunchKernel"});
  const test_driver::launch &seen = control().launches.at(0);
  EXPECT_EQ(seen.grid, (dimensions{4, 2, 1}));
  EXPECT_EQ(seen.block, (dimensions{16, 3, 2}));
  EXPECT_EQ(std::memcmp(seen.closure.data(), &closure, sizeof closure), 0);
}

TEST_F(cuda_launch, any_range_is_covered_once_with_little_waste) {
  const described_kernel source("k");
  const auto code = gpu().load(source.descriptor);
  constexpr std::uint64_t prime = 100'000'007, limit = abi::ptx_narrow_limit;
  for (const size3 size : {size3{prime, 1, 1},
                           {1, prime, 1},
                           {3, prime, 1},
                           {prime, 3, 1},
                           {2, 1, prime},
                           {1, prime, 2},
                           {4099, 4099, 1},
                           {129, 1009, 9},
                           {257, 257, 257},
                           {limit, 1, 1},
                           {limit + 1, 1, 1},
                           {1, 1ULL << 33, 1},
                           {(1ULL << 40) + 1, 1, 1}}) {
    SCOPED_TRACE(testing::PrintToString(size));
    control().launches.clear();
    stream().launch(launch_of(*code, size));
    const dimensions block = control().launches.at(0).block;
    size3 groups{};
    for (unsigned axis = 0; axis < 3; ++axis)
      groups[axis] = sheaf::divide_rounding_up(size[axis], block[axis]);

    // The grids lie inside the range and start at different multiples of the largest grid.
    std::set<size3> corners;
    std::uint64_t blocks = 0;
    for (const test_driver::launch &seen : control().launches) {
      const auto &first = seen.parameters.first_group;
      for (unsigned axis = 0; axis < 3; ++axis) {
        EXPECT_EQ(first[axis] % cuda::max_grid[axis], 0U);
        EXPECT_LE(first[axis] + seen.grid[axis], groups[axis]);
      }
      EXPECT_TRUE(corners.insert({first[0], first[1], first[2]}).second);
      blocks += std::uint64_t{seen.grid[0]} * seen.grid[1] * seen.grid[2];
      EXPECT_EQ(seen.entry == abi::ptx_wide_entry, std::ranges::max(size) > limit);
    }
    EXPECT_EQ(blocks, groups[0] * groups[1] * groups[2]);
    const unsigned threads = block[0] * block[1] * block[2];
    EXPECT_GE(threads, 128U);
    EXPECT_LT(blocks * threads, 1.5 * size[0] * size[1] * size[2]);
  }
}

TEST_F(cuda_launch, block_sizes_follow_occupancy_and_spread_small_ranges) {
  const auto block_for = [&](unsigned registers, std::uint64_t items) {
    control().registers = registers;
    const described_kernel source("k", abi::kernel_kind::range,
                                  ptx_with("[8]") + std::to_string(registers));
    stream().launch(launch_of(*gpu().load(source.descriptor), {items, 1, 1}));
    return control().launches.back().block[0];
  };
  EXPECT_EQ(block_for(32, 1'000'003), 256U);
  EXPECT_EQ(block_for(168, 1'000'003), 128U);
  EXPECT_EQ(block_for(32, 8192), 64U);
}

TEST_F(cuda_launch, a_kernel_with_many_registers_runs_at_every_size) {
  control().registers = 200;
  const described_kernel source("k", nd_range);
  const auto code = gpu().load(source.descriptor);
  for (std::uint64_t threads = 1; threads <= code->max_group_size; ++threads)
    stream().launch(launch_of(*code, {threads, 1, 1}, {threads, 1, 1}));
  EXPECT_EQ(control().launches.size(), 1024U);
  // 256 threads fit as it is. Each further 128 need a lower limit.
  EXPECT_EQ(control().modules.size(), 7U);
}

TEST_F(cuda_launch, the_first_few_strides_become_constants) {
  const described_kernel source("k", nd_range, ptx_with("[8]", 0, 0, "%r1;", " 4 4 0 3"));
  const auto code = gpu().load(source.descriptor);
  for (const std::uint64_t stride : {16, 33, 16, 1, 2, 3, 4, 33}) {
    closure = stride << 32 | control().launches.size();
    stream().launch(launch_of(*code, {1, 1, 1}));
  }
  std::vector<std::string> operands;
  for (const test_driver::launch &seen : control().launches) {
    const std::string &ptx = control().modules.at(seen.module);
    operands.push_back(ptx.substr(0, ptx.find(';')));
  }
  EXPECT_EQ(operands, (std::vector<std::string>{"16", "33", "16", "1", "2", "%r1", "%r1", "33"}));
  EXPECT_EQ(control().modules.size(), 5U);
}

TEST_F(cuda_launch, each_stride_has_its_own_slot_and_guard) {
  const described_kernel source("k", nd_range,
                                ptx_with("[8]", 0, 0, "%r1, %r22;", " 4 4 0 3 0 4 5 4"));
  const auto code = gpu().load(source.descriptor);
  for (const auto &[first, second] : {std::pair{100000U, 7U}, {100000U, 8U}, {5U, 8U}}) {
    closure = std::uint64_t{first} << 32 | second;
    stream().launch(launch_of(*code, {1, 1, 1}));
    EXPECT_EQ(control().modules.at(control().launches.back().module),
              std::to_string(first) + ", " + std::to_string(second) + ';' + ptx_preamble +
                  entry_with(abi::ptx_narrow_entry));
  }
}

TEST_F(cuda_launch, local_memory_goes_up_to_the_cards_limit) {
  control().static_shared_bytes = 1024;
  const described_kernel source("k", nd_range, ptx_with("[8]", 65536));
  const auto code = gpu().load(source.descriptor);
  auto launch = launch_of(*code, {1, 1, 1});
  launch.local_bytes = test_driver::shared_bytes_per_block - 65536 - 1024;
  stream().launch(launch);
  EXPECT_EQ(control().launches.at(0).shared_bytes, test_driver::shared_bytes_per_block - 1024);
  ++launch.local_bytes;
  EXPECT_TRUE(fails(failure::invalid_launch, "local memory", [&] { stream().launch(launch); }));
}

TEST_F(cuda_launch, each_launch_sees_its_own_spilled_closure_and_zeroed_scratch) {
  described_kernel source("k", nd_range, ptx_with(""));
  const auto code = gpu().load(source.descriptor);
  source.descriptor.closure_alignment = 1024;
  std::vector<int> seen;
  control().run_kernel = [&](const test_driver::launch &launch) {
    const char *bytes = nullptr;
    std::memcpy(static_cast<void *>(&bytes), launch.closure.data(), sizeof bytes);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes) % 1024, 0U);
    seen.push_back(bytes[bytes[0] * 50'000 - 1]);
    const auto *scratch = static_cast<const char *>(launch.parameters.launch_scratch);
    EXPECT_EQ(std::count(scratch, scratch + abi::launch_scratch_zeroed, 0), 256);
    return status::success;
  };
  for (const char step : {1, 2, 4, 3}) {
    const std::vector<char> large(step * 50'000, step);
    source.descriptor.closure_size = large.size();
    auto launch = launch_of(*code, {1, 1, 1});
    launch.closure = large.data();
    launch.scratch_bytes = large.size();
    stream().launch(launch);
  }
  EXPECT_TRUE(seen.empty());
  stream().synchronize();
  EXPECT_EQ(seen, (std::vector{1, 2, 4, 3}));
}

} // namespace
} // namespace sheaf::test
