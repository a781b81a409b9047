// Event pools and events, as the host uses them.
#include "tests/level_zero/driver/engine.hpp"

#include <utility>

namespace test_ze {
namespace {

ze_result_t zeEventPoolCreate(ze_context_handle_t home, const ze_event_pool_desc_t *how,
                              std::uint32_t device_count, ze_device_handle_t *devices,
                              ze_event_pool_handle_t *handle) {
  TEST_ZE_ENTER;
  require_type(how, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  if (how->count == 0) return ZE_RESULT_ERROR_INVALID_SIZE;
  if (how->flags & ZE_EVENT_POOL_FLAG_IPC) return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
  const auto pool = create<event_pool>(handle, find<context>(home));
  pool->flags = how->flags;
  pool->taken.resize(how->count);
  for (std::uint32_t at = 0; at < device_count; ++at)
    pool->devices.push_back(find<device>(devices[at]));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolDestroy(ze_event_pool_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  destroy_object(*find<event_pool>(handle));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventCreate(ze_event_pool_handle_t pool_handle, const ze_event_desc_t *how,
                          ze_event_handle_t *handle) {
  TEST_ZE_ENTER;
  require_type(how, ZE_STRUCTURE_TYPE_EVENT_DESC);
  const auto pool = find<event_pool>(pool_handle);
  const sole_use alone(current, pool);
  require(how->index < pool->taken.size(), "the index is beyond the pool's count");
  require(!pool->taken[how->index], "another event has that place in the pool");
  pool->taken[how->index] = true;
  const auto made = create<event>(handle, pool->home, pool);
  made->index = how->index;
  if (const ze_event_scope_flags_t scopes = how->signal | how->wait; scopes != 0)
    made->reach = scopes & ZE_EVENT_SCOPE_FLAG_HOST ? scope::host : scope::device;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventDestroy(ze_event_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  const auto dying = find<event>(handle);
  dying->pool().taken[dying->index] = false;
  destroy_object(*dying);
  return ZE_RESULT_SUCCESS;
}

std::shared_ptr<event> find_host_visible(ze_event_handle_t handle) {
  auto found = find<event>(handle);
  require(found->pool().flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
          "the event's pool is not visible to the host");
  return found;
}

ze_result_t await(call &current, ze_event_handle_t handle, std::uint64_t nanoseconds) {
  const auto awaited = find_host_visible(handle);
  const ze_result_t result =
      engine::get().wait(current, nanoseconds, [&] { return awaited->is_signalled; });
  // A kernel's writes cannot be held back as a copy's are, so this is refused instead.
  require(result != ZE_RESULT_SUCCESS || awaited->unflushed_since != engine::get().host_flushes(),
          "the event has no host scope, so the host cannot see what the kernel before it wrote");
  return result;
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t handle, std::uint64_t nanoseconds) {
  TEST_ZE_ENTER;
  const auto awaited = find<event>(handle);
  const ze_result_t result = await(current, handle, nanoseconds);
  if (result == ZE_RESULT_SUCCESS && awaited->text_of) {
    const auto line = std::exchange(awaited->text_of, nullptr);
    require(line->unprinted.front() == awaited.get(),
            "Intel's driver would print this kernel's text ahead of an earlier kernel's");
    line->unprinted.pop_front();
  }
  return result;
}

ze_result_t zeEventQueryStatus(ze_event_handle_t handle) {
  TEST_ZE_ENTER;
  return await(current, handle, 0);
}

ze_result_t zeEventHostSignal(ze_event_handle_t handle) {
  TEST_ZE_ENTER;
  engine::get().signal_from_host(*find_host_visible(handle));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostReset(ze_event_handle_t handle) {
  TEST_ZE_ENTER;
  const auto lowered = find<event>(handle);
  require(lowered->coming_signals == 0, "the device has yet to signal the event");
  require(!lowered->is_signalled || lowered->uses == 0,
          "a command that waits for the event may not have seen its signal yet");
  require(!lowered->text_of, "Intel's driver prints a kernel's text only in a wait for its event");
  lowered->is_signalled = false;
  lowered->unflushed_since.reset();
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventQueryKernelTimestamp(ze_event_handle_t handle,
                                        ze_kernel_timestamp_result_t *times) {
  TEST_ZE_ENTER;
  const auto timed = find<event>(handle);
  require(timed->pool().flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
          "the event's pool keeps no timestamps");
  if (!timed->is_signalled) return ZE_RESULT_NOT_READY;
  *times = timed->timestamps();
  return ZE_RESULT_SUCCESS;
}

} // namespace

TEST_ZE_TABLE(EventPool, ze_event_pool_dditable_t) {
  TEST_ZE_OFFER(EventPool, Create);
  TEST_ZE_OFFER(EventPool, Destroy);
  return ZE_RESULT_SUCCESS;
}

TEST_ZE_TABLE(Event, ze_event_dditable_t) {
  TEST_ZE_OFFER(Event, Create);
  TEST_ZE_OFFER(Event, Destroy);
  TEST_ZE_OFFER(Event, HostSynchronize);
  TEST_ZE_OFFER(Event, QueryStatus);
  TEST_ZE_OFFER(Event, HostSignal);
  TEST_ZE_OFFER(Event, HostReset);
  TEST_ZE_OFFER(Event, QueryKernelTimestamp);
  return ZE_RESULT_SUCCESS;
}

} // namespace test_ze
