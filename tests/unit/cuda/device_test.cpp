// Discovery, contexts, markers and faults.
#include "tests/unit/cuda/fixture.hpp"

#include "runtime/backends/cuda/driver.hpp"

#include <thread>

namespace sheaf::test {
namespace {

using cuda_device = cuda_test;

TEST_F(cuda_device, is_listed_without_a_context) {
  control().cards = {90, 61, 75};
  EXPECT_EQ(gpu(0).properties().version, "9.0");
  EXPECT_EQ(gpu(1).properties().name, "Test GPU 2");
  EXPECT_EQ(platform.devices.size(), 2U);
  EXPECT_EQ(gpu().properties().local_memory_bytes, test_driver::shared_bytes_per_block);
  EXPECT_EQ(gpu().properties().sub_group_sizes, std::vector<std::size_t>{32});
  EXPECT_EQ(count_calls("cuDevicePrimaryCtxRetain"), 0U);
}

TEST_F(cuda_device, tells_its_identity_and_free_memory) {
  control().cards = {90, 80};
  EXPECT_NE(gpu(0).properties().uuid, gpu(1).properties().uuid);
  EXPECT_EQ(gpu().properties().device_id, 0x2330U);
  const backend::pci_address at = gpu().properties().pci.value_or(backend::pci_address());
  EXPECT_EQ((std::array{at.domain, at.bus, at.device}), (std::array{1U, 0x3aU, 2U}));
  EXPECT_EQ(gpu().properties().memory_clock_mhz, 2000U);
  void *const block = gpu().allocate(backend::memory_kind::device, 4096, 1);
  EXPECT_EQ(gpu().free_memory_bytes(), test_driver::memory_bytes - 4096);
  gpu().deallocate(backend::memory_kind::device, block, 4096);
}

TEST_F(cuda_device, ranks_streams) {
  for (const backend::priority rank : {backend::priority::high, backend::priority::low})
    streams.push_back(gpu().make_stream_of(rank));
  EXPECT_EQ(control().priorities, (std::vector{-5, 0}));
}

TEST_F(cuda_device, reaches_its_peers) {
  control().cards = {90, 90, 80};
  EXPECT_TRUE(gpu(0).can_reach(gpu(1), backend::peer_use::access));
  EXPECT_FALSE(gpu(0).can_reach(gpu(1), backend::peer_use::atomics));
  EXPECT_FALSE(gpu(0).can_reach(gpu(2), backend::peer_use::access));
  gpu(1).set_peer_access(gpu(0), true);
  EXPECT_EQ(control().peers, (std::set{std::pair(1, 0)}));
  // As if another library had been first.
  gpu(1).set_peer_access(gpu(0), true);
  gpu(1).set_peer_access(gpu(0), false);
  EXPECT_TRUE(control().peers.empty());
}

TEST_F(cuda_device, says_why_it_is_missing) {
  const auto is_missing = [&](const char *cause) {
    return fails(failure::not_supported, cause, [&] { gpu(); });
  };
  control().version = 10020;
  EXPECT_TRUE(is_missing("too old: it supports CUDA 10.2"));
  EXPECT_EQ(count_calls("cuInit"), 0U);
  control().version = 11000;
  control().failures["cuInit"] = status::no_device;
  EXPECT_TRUE(is_missing("cuInit: CUDA_ERROR_NO_DEVICE"));
  control().cards = {61};
  EXPECT_TRUE(is_missing("Test GPU 0 has compute capability 6.1"));
  control().cards = {};
  EXPECT_TRUE(is_missing("reports no GPU"));
  chosen.cuda_driver = "libm.so.6";
  EXPECT_TRUE(is_missing("libm.so.6 lacks cuDriverGetVersion"));
  chosen.cuda_driver = "libsheaf-absent.so";
  EXPECT_TRUE(is_missing("no NVIDIA driver was found: libsheaf-absent.so"));
}

TEST_F(cuda_device, a_broken_card_does_not_hide_the_next) {
  control().cards = {90, 80};
  control().failures["cuDeviceGetName"] = status{999};
  EXPECT_EQ(gpu().properties().name, "Test GPU 1");
}

TEST_F(cuda_device, works_from_any_thread_and_gives_back_the_callers_context) {
  control().cards = {90, 80};
  const described_kernel source("k");
  const auto first = gpu(0).load(source.descriptor), second = gpu(1).load(source.descriptor);
  const auto other = gpu(1).make_stream();
  gpu(0).prepare_thread_for_interop();
  other->launch(launch_of(*second, {1, 1, 1}));
  other->synchronize();
  std::thread([&] { stream().launch(launch_of(*first, {1, 1, 1})); }).join();

  cuda::context_handle current = nullptr;
  cuda::driver::open(chosen.cuda_driver).context_current(&current);
  EXPECT_EQ(reinterpret_cast<backend::native_handle>(current), gpu(0).native_context());
  EXPECT_EQ(control().launches.at(0).card, 1);
  EXPECT_EQ(control().launches.at(1).card, 0);
  EXPECT_EQ(count_calls("cuDevicePrimaryCtxRetain"), 2U);
}

TEST_F(cuda_device, a_stream_waits_for_a_marker_that_was_dropped_and_reused) {
  const auto from = allocate(memory_kind::device, 1), to = allocate(memory_kind::host, 1);
  const std::byte seven{7};
  stream(0).fill({from, {1}, {&seven, 1}});
  stream(1).wait_for(*stream(0).mark(backend::timing::untimed));
  const auto unrelated = stream(2).mark(backend::timing::untimed);
  stream(1).copy({to, from, {1}});
  const auto copied = stream(1).mark(backend::timing::untimed);
  EXPECT_FALSE(copied->reached());
  copied->wait();
  EXPECT_EQ(*to.first, seven);
  EXPECT_TRUE(copied->reached() && stream(1).idle());
  EXPECT_EQ(count_calls("cuEventCreate"), 2U);
}

TEST_F(cuda_device, timed_markers_follow_the_submission) {
  const std::uint64_t submitted = gpu().now_ns();
  const auto start = stream().mark(backend::timing::timed);
  const auto end = stream().mark(backend::timing::timed);
  end->wait();
  EXPECT_LE(submitted, start->time_ns());
  EXPECT_LE(start->time_ns(), end->time_ns());
}

TEST_F(cuda_device, an_adopted_stream_is_not_destroyed) {
  const backend::native_handle handle = stream().native();
  EXPECT_EQ(gpu().adopt_stream(handle)->native(), handle);
  EXPECT_EQ(test_driver::live_streams(), 1U);
}

TEST_F(cuda_device, a_fault_names_the_kernels_in_flight_and_loses_only_that_device) {
  control().cards = {90, 90};
  expect_idle = false;
  const described_kernel a("finished"), b("guilty"), c("bystander");
  const auto finished = gpu().load(a.descriptor), guilty = gpu().load(b.descriptor),
             bystander = gpu().load(c.descriptor);
  void *memory = gpu().allocate(memory_kind::device, 1, 1);
  stream(0).launch(launch_of(*finished, {1, 1, 1}));
  const auto before = stream(0).mark(backend::timing::untimed);
  stream(0).launch(launch_of(*guilty, {1, 1, 1}));
  stream(1).launch(launch_of(*bystander, {1, 1, 1}));
  const auto after = stream(1).mark(backend::timing::untimed);
  before->wait();
  control().run_kernel = [](const auto &) { return status::illegal_address; };

  const auto is_lost = [](auto action) {
    return fails(failure::device_lost, "ILLEGAL_ADDRESS). Kernels in flight: guilty; bystander",
                 action);
  };
  EXPECT_TRUE(is_lost([&] { stream(0).synchronize(); }));
  EXPECT_TRUE(is_lost([&] { after->wait(); }));
  EXPECT_TRUE(is_lost([&] { after->reached(); }));
  EXPECT_TRUE(is_lost([&] { stream(1).launch(launch_of(*finished, {1, 1, 1})); }));
  EXPECT_TRUE(is_lost([&] { gpu().allocate(memory_kind::device, 1, 1); }));
  gpu().deallocate(memory_kind::device, memory, 1);
  EXPECT_NE(gpu(1).allocate(memory_kind::device, 1, 1), nullptr);
}

TEST_F(cuda_device, every_sticky_error_loses_the_device_whichever_call_meets_it) {
  for (const int code : {214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911})
    for (const char *symbol : {"cuDevicePrimaryCtxRetain", "cuCtxSetCurrent", "cuMemAllocManaged",
                               "cuMemFree_v2", "cuStreamSynchronize"}) {
      control().failures[symbol] = status{code};
      EXPECT_TRUE(fails(failure::device_lost, symbol, [&] {
        gpu().deallocate(memory_kind::shared, gpu().allocate(memory_kind::shared, 1, 1), 1);
        stream().synchronize();
      })) << code;
      EXPECT_TRUE(gpu().is_lost());
      streams.clear();
      platform = {};
      test_driver::reset();
    }
}

TEST_F(cuda_device, an_unknown_error_loses_the_device_if_it_lasts) {
  expect_idle = false;
  const described_kernel source("k");
  const auto code = gpu().load(source.descriptor);
  control().failures["cuLaunchKernel"] = status{999};
  EXPECT_TRUE(
      fails(failure::runtime, "999", [&] { stream().launch(launch_of(*code, {1, 1, 1})); }));
  control().run_kernel = [](const auto &) { return status{999}; };
  stream().launch(launch_of(*code, {1, 1, 1}));
  EXPECT_TRUE(fails(failure::device_lost, "999", [&] { stream().synchronize(); }));
}

TEST_F(cuda_device, waits_and_frees_survive_the_drivers_shutdown) {
  void *memory = gpu().allocate(memory_kind::device, test_driver::memory_bytes, 1);
  for (const char *symbol : {"cuStreamSynchronize", "cuMemFree_v2"})
    control().failures[symbol] = status::deinitialized;
  EXPECT_NO_THROW(stream().synchronize());
  gpu().deallocate(memory_kind::device, memory, test_driver::memory_bytes);
  EXPECT_TRUE(control().failures.empty());
}

TEST_F(cuda_device, any_call_may_fail_once_and_the_device_still_works) {
  for (const std::string symbol :
       {"cuDevicePrimaryCtxRetain", "cuCtxSetCurrent", "cuModuleLoadDataEx", "cuModuleGetFunction",
        "cuFuncGetAttribute", "cuFuncSetAttribute", "cuOccupancyMaxActiveBlocksPerMultiprocessor",
        "cuStreamCreate", "cuMemAlloc_v2", "cuMemsetD8Async", "cuLaunchKernel", "cuEventCreate",
        "cuEventRecord", "cuEventSynchronize", "cuEventElapsedTime"}) {
    SCOPED_TRACE(symbol);
    const described_kernel source("k");
    const auto work = [&] {
      const auto code = gpu().load(source.descriptor);
      auto launch = launch_of(*code, {1, 1, 1});
      launch.scratch_bytes = 512;
      stream().launch(launch);
      const auto done = stream().mark(backend::timing::timed);
      done->wait();
      return done->time_ns();
    };
    control().failures[symbol] = status::out_of_memory;
    EXPECT_TRUE(fails(failure::out_of_memory, symbol, work));
    EXPECT_GT(work(), 0U);
    streams.clear();
    platform = {};
    EXPECT_EQ(test_driver::live_allocations(), 0U);
    ASSERT_EQ(control().violations, std::vector<std::string>());
    test_driver::reset();
    control().abort_on_violation = false;
  }
}

TEST_F(cuda_device, the_test_driver_notices_a_call_without_a_context) {
  void *memory = nullptr;
  EXPECT_EQ(cuda::driver::open(chosen.cuda_driver).allocate_device(&memory, 1UL),
            status::invalid_context);
  EXPECT_EQ(std::exchange(control().violations, {}).size(), 1U);
}

} // namespace
} // namespace sheaf::test
