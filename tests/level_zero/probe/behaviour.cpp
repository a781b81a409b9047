// The driver does right by a correct program, and wrong by a careless one.
#include "tests/level_zero/probe/session.hpp"

#include <algorithm>
#include <numeric>

namespace probe {
namespace {

constexpr int unfinished = static_cast<int>(0xeeeeeeee);
/// An even chance goes the same way so often once in 10^18 runs.
constexpr int rounds = 60;

void commands_reorder_unless_ordered(session &on) {
  int *const memory = on.host_memory();
  for (const bool is_ordered : {false, true}) {
    int reversals = 0;
    for (int round = 0; round < rounds; ++round) {
      ze_event_handle_t gate = on.gate();
      on.fill(memory, 1);
      if (is_ordered) on.barrier();
      on.fill(memory, 2);
      ZE(zeEventHostSignal(gate));
      on.finish();
      reversals += memory[1000] == 1;
    }
    CHECK(is_ordered ? reversals == 0 : reversals > 0 && reversals < rounds);
  }
}

void writes_need_scopes(session &on) {
  int *const host = on.host_memory(), *const device = on.device_memory();
  on.fill(host, 3);
  on.finish(device_scope);
  CHECK(host[0] == unfinished);
  on.finish(host_scope);
  CHECK(std::count(host, host + 1024, 3) == 1024);

  ze_command_list_handle_t other = on.immediate_list();
  for (const ze_event_scope_flags_t scope : {0U, device_scope}) {
    ze_event_handle_t filled = on.event(scope), copied = on.event();
    const int value = 4;
    ZE(zeCommandListAppendMemoryFill(on.list, device, &value, 4, 4096, filled, 0, nullptr));
    ZE(zeCommandListAppendMemoryCopy(other, host, device, 4096, copied, 1, &filled));
    ZE(zeEventHostSynchronize(copied, forever));
    CHECK(host[0] == (scope == 0 ? unfinished : value));
  }
}

void pageable_neighbours_disturb_each_other(session &on) {
  int *const device = on.device_memory();
  on.fill(device, 5);
  on.finish();
  for (const bool is_ordered : {false, true}) {
    alignas(64) int pageable[2] = {};
    ze_event_handle_t gate = on.gate();
    on.copy(&pageable[0], device, 4);
    if (is_ordered) on.barrier();
    on.copy(&pageable[1], device, 4);
    ZE(zeEventHostSignal(gate));
    on.finish();
    CHECK(std::ranges::count(pageable, 5) == (is_ordered ? 2 : 1));
  }
}

void regions_and_queues_work(session &on) {
  int *const from = on.host_memory(), *const to = on.host_memory();
  std::iota(from, from + 1024, 0);
  ze_command_list_handle_t list = on.ordinary_list();
  const ze_copy_region_t source{8, 1, 2, 12, 2, 3}, destination{0, 0, 0, 12, 2, 3};
  ZE(zeCommandListAppendMemoryCopyRegion(list, to, &destination, 12, 24, from, &source, 40, 400,
                                         nullptr, 0, nullptr));
  ZE(zeCommandListClose(list));
  ze_command_queue_handle_t queue = on.queue();
  ze_fence_handle_t fence = session::fence(queue);
  for (const bool has_fence : {true, false}) {
    std::fill_n(to, 1024, -1);
    ZE(zeCommandQueueExecuteCommandLists(queue, 1, &list, has_fence ? fence : nullptr));
    ZE(has_fence ? zeFenceHostSynchronize(fence, forever)
                 : zeCommandQueueSynchronize(queue, forever));
    for (int at = 0; at < 18; ++at) CHECK(to[at] == 212 + at % 3 + at / 3 % 2 * 10 + at / 6 * 100);
    CHECK(to[18] == -1);
  }
  ZE(zeFenceDestroy(fence));
  ZE(zeCommandListDestroy(list));
  ZE(zeCommandQueueDestroy(queue));
  ZE(zeMemFree(on.context, from));
}

void timestamps_lie_between_the_hosts(session &on) {
  on.use_pool(ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
  std::uint64_t host = 0, before = 0, after = 0;
  ze_kernel_timestamp_result_t times{};
  ze_event_handle_t gate = on.gate(), timed = on.event();
  auto *written = reinterpret_cast<std::uint64_t *>(on.host_memory());
  ZE(zeCommandListAppendWriteGlobalTimestamp(on.list, written, timed, 0, nullptr));
  CHECK(zeEventHostSynchronize(timed, 1000) == ZE_RESULT_NOT_READY);
  CHECK(zeEventQueryKernelTimestamp(timed, &times) == ZE_RESULT_NOT_READY);
  ZE(zeDeviceGetGlobalTimestamps(on.device, &host, &before));
  ZE(zeEventHostSignal(gate));
  while (zeEventQueryStatus(timed) == ZE_RESULT_NOT_READY) {
  }
  ZE(zeDeviceGetGlobalTimestamps(on.device, &host, &after));
  ZE(zeEventQueryKernelTimestamp(timed, &times));
  const auto since = [&](std::uint64_t ticks) { return std::uint32_t(ticks - before); };
  CHECK(since(times.global.kernelStart) <= since(*written));
  CHECK(since(*written) <= since(times.global.kernelEnd));
  CHECK(since(times.global.kernelEnd) <= since(after));
}

std::string log_of_failed_build(session &on, const std::string &input) {
  ze_module_handle_t module = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  CHECK(on.build(input, ZE_MODULE_FORMAT_IL_SPIRV, &module, &log) ==
        ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
  std::string text(200, '\0');
  std::size_t size = text.size();
  ZE(zeModuleBuildLogGetString(log, &size, text.data()));
  return text;
}

} // namespace

void check_behaviour() {
  session on;
  commands_reorder_unless_ordered(on);
  writes_need_scopes(on);
  pageable_neighbours_disturb_each_other(on);
  regions_and_queues_work(on);
  timestamps_lie_between_the_hosts(on);
}

void check_kernels() {
  session on;
  ze_module_handle_t compiled = on.module(), reloaded = nullptr;
  std::size_t size = 0;
  ZE(zeModuleGetNativeBinary(compiled, &size, nullptr));
  std::string binary(size, '\0');
  ZE(zeModuleGetNativeBinary(compiled, &size, reinterpret_cast<std::uint8_t *>(binary.data())));
  CHECK(on.build(binary.substr(0, size - 1), ZE_MODULE_FORMAT_NATIVE, &reloaded) ==
        ZE_RESULT_ERROR_INVALID_NATIVE_BINARY);
  ZE(on.build(binary, ZE_MODULE_FORMAT_NATIVE, &reloaded));

  int *const from = on.host_memory(), *const sums = on.device_memory();
  std::iota(from, from + 1024, 0);
  on.fill(sums, 7);
  for (ze_module_handle_t module : {compiled, reloaded}) {
    ze_kernel_handle_t code = session::kernel(module);
    CHECK(zeKernelSetArgumentValue(code, 1, 4, &size) ==
          ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE);
    CHECK(zeKernelSetGroupSize(code, 1024, 2, 1) == ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
    ZE(zeKernelSetIndirectAccess(code, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST));
    on.barrier();
    on.add(code, sums, from);
  }
  on.barrier();
  on.copy(from, sums);
  on.finish();
  for (int at = 0; at < 1024; ++at) CHECK(from[at] == 7 + 2 * (at ^ 1));
}

/// What driver.test asks for in TEST_ZE_FAIL and TEST_ZE_MEMORY_MIB.
void check_failures() {
  session on;
  void *memory = nullptr;
  ZE(on.allocate_on_device(600 << 10, &memory));
  CHECK(on.allocate_on_device(1, &memory) == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
  CHECK(on.allocate_on_device(600 << 10, &memory) == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  CHECK(log_of_failed_build(on, "any").find("TEST_ZE_FAIL") != std::string::npos);
  CHECK(log_of_failed_build(on, "any").find("not SPIR-V") != std::string::npos);

  ze_event_handle_t gate = on.gate();
  on.fill(memory, 1);
  CHECK(zeCommandListAppendBarrier(on.list, nullptr, 0, nullptr) == ZE_RESULT_ERROR_DEVICE_LOST);
  CHECK(zeEventHostSynchronize(gate, forever) == ZE_RESULT_ERROR_DEVICE_LOST);
  ZE(zeCommandListDestroy(on.list));
  ZE(zeMemFree(on.context, memory));
}

} // namespace probe
