#include "tests/level_zero/driver/queues.hpp"

namespace test_ze {
namespace {

struct command_queue : object {
  static constexpr const char *name = "command queue";
  command_queue() : object(name) {}

  placement place;
  const std::shared_ptr<stream> line = std::make_shared<stream>();
  bool is_synchronous = false;
};

struct fence : object {
  static constexpr const char *name = "fence";
  fence() : object(name) {}

  bool is_signalled = false;
};

placement place_on(ze_device_handle_t where, std::uint32_t ordinal) {
  require(ordinal < std::size(limits::queue_groups), "the device has no such queue group");
  return {find<device>(where), ordinal};
}

placement place_on(ze_device_handle_t where, const ze_command_queue_desc_t *how) {
  require_type(how, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  placement place = place_on(where, how->ordinal);
  require(how->index < place.group().queues, "the queue group has no such index");
  return place;
}

ze_result_t zeCommandQueueCreate(ze_context_handle_t home, ze_device_handle_t where,
                                 const ze_command_queue_desc_t *how,
                                 ze_command_queue_handle_t *handle) {
  TEST_ZE_ENTER;
  const auto queue = create<command_queue>(handle, find<context>(home));
  queue->place = place_on(where, how);
  queue->is_synchronous = how->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueDestroy(ze_command_queue_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  const auto queue = find<command_queue>(handle);
  destroy_object(*queue);
  engine::get().flush(*queue->line, scope::device);
  return ZE_RESULT_SUCCESS;
}

void execute(const std::shared_ptr<command_queue> &queue,
             const std::shared_ptr<command_list> &list) {
  require(!list->line, "an immediate list cannot be executed");
  require(list->is_closed, "the list has not been closed");
  require(list->uses == 0, "the device still refers to the command list");
  require(list->home == queue->home && list->place == queue->place,
          "the list is for another context, device or queue group");
  for (command work : list->recorded) {
    work.references.insert(work.references.end(), {list, queue});
    engine::get().submit(queue->line, std::move(work));
  }
}

ze_result_t zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t handle, std::uint32_t count,
                                              ze_command_list_handle_t *lists,
                                              ze_fence_handle_t fence_handle) {
  TEST_ZE_ENTER;
  const auto queue = find<command_queue>(handle);
  if (count == 0) return ZE_RESULT_ERROR_INVALID_SIZE;
  for (std::uint32_t at = 0; at < count; ++at) execute(queue, find<command_list>(lists[at]));
  if (fence_handle) {
    const auto end = find<fence>(fence_handle);
    require(end->parent == queue, "the fence is another queue's");
    command work;
    work.follows_all_earlier = true;
    work.flushes = scope::host;
    work.references = {end, queue};
    work.action = [end] { end->is_signalled = true; };
    engine::get().submit(queue->line, std::move(work));
  }
  return queue->is_synchronous ? drain(current, *queue->line, UINT64_MAX) : ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueSynchronize(ze_command_queue_handle_t handle, std::uint64_t nanoseconds) {
  TEST_ZE_ENTER;
  const auto queue = find<command_queue>(handle);
  return drain(current, *queue->line, nanoseconds);
}

ze_result_t zeFenceCreate(ze_command_queue_handle_t queue_handle, const ze_fence_desc_t *how,
                          ze_fence_handle_t *handle) {
  TEST_ZE_ENTER;
  require_type(how, ZE_STRUCTURE_TYPE_FENCE_DESC);
  const auto queue = find<command_queue>(queue_handle);
  create<fence>(handle, queue->home, queue)->is_signalled = how->flags & ZE_FENCE_FLAG_SIGNALED;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeFenceDestroy(ze_fence_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  destroy_object(*find<fence>(handle));
  return ZE_RESULT_SUCCESS;
}

ze_result_t await(call &current, ze_fence_handle_t handle, std::uint64_t nanoseconds) {
  const auto end = find<fence>(handle);
  return engine::get().wait(current, nanoseconds, [&] { return end->is_signalled; });
}

ze_result_t zeFenceHostSynchronize(ze_fence_handle_t handle, std::uint64_t nanoseconds) {
  TEST_ZE_ENTER;
  return await(current, handle, nanoseconds);
}

ze_result_t zeFenceQueryStatus(ze_fence_handle_t handle) {
  TEST_ZE_ENTER;
  return await(current, handle, 0);
}

ze_result_t zeFenceReset(ze_fence_handle_t handle) {
  TEST_ZE_ENTER;
  const auto end = find<fence>(handle);
  require(end->uses == 0, "the device has yet to signal the fence");
  end->is_signalled = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreate(ze_context_handle_t home, ze_device_handle_t where,
                                const ze_command_list_desc_t *how,
                                ze_command_list_handle_t *handle) {
  TEST_ZE_ENTER;
  require_type(how, ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
  create<command_list>(handle, find<context>(home))->place =
      place_on(where, how->commandQueueGroupOrdinal);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t home, ze_device_handle_t where,
                                         const ze_command_queue_desc_t *how,
                                         ze_command_list_handle_t *handle) {
  TEST_ZE_ENTER;
  require((how->flags & ~ZE_COMMAND_QUEUE_FLAG_EXPLICIT_ONLY) == 0,
          "the flags are of a later version than the driver's");
  const auto list = create<command_list>(handle, find<context>(home));
  list->place = place_on(where, how);
  list->line = std::make_shared<stream>();
  list->is_synchronous = how->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  const auto list = find<command_list>(handle);
  const sole_use alone(current, list);
  destroy_object(*list);
  if (list->line) engine::get().flush(*list->line, scope::device);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListClose(ze_command_list_handle_t handle) {
  TEST_ZE_ENTER;
  const auto list = find<command_list>(handle);
  const sole_use alone(current, list);
  list->is_closed = true;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListReset(ze_command_list_handle_t handle) {
  TEST_ZE_ENTER;
  const auto list = find<command_list>(handle);
  const sole_use alone(current, list);
  require(list->uses == 0, "the device still refers to the command list");
  list->recorded.clear();
  list->is_closed = list->has_followed_shared_pointers = false;
  list->kept_patterns = 0;
  return ZE_RESULT_SUCCESS;
}

} // namespace

ze_result_t drain(call &current, stream &line, std::uint64_t nanoseconds) {
  const ze_result_t result =
      engine::get().wait(current, nanoseconds, [&] { return line.is_idle(); });
  if (result == ZE_RESULT_SUCCESS) engine::get().flush(line, scope::host);
  return result;
}

TEST_ZE_TABLE(CommandQueue, ze_command_queue_dditable_t) {
  TEST_ZE_OFFER(CommandQueue, Create);
  TEST_ZE_OFFER(CommandQueue, Destroy);
  TEST_ZE_OFFER(CommandQueue, ExecuteCommandLists);
  TEST_ZE_OFFER(CommandQueue, Synchronize);
  return ZE_RESULT_SUCCESS;
}

TEST_ZE_TABLE(Fence, ze_fence_dditable_t) {
  TEST_ZE_OFFER(Fence, Create);
  TEST_ZE_OFFER(Fence, Destroy);
  TEST_ZE_OFFER(Fence, HostSynchronize);
  TEST_ZE_OFFER(Fence, QueryStatus);
  TEST_ZE_OFFER(Fence, Reset);
  return ZE_RESULT_SUCCESS;
}

TEST_ZE_TABLE(CommandList, ze_command_list_dditable_t) {
  TEST_ZE_OFFER(CommandList, Create);
  TEST_ZE_OFFER(CommandList, CreateImmediate);
  TEST_ZE_OFFER(CommandList, Destroy);
  TEST_ZE_OFFER(CommandList, Close);
  TEST_ZE_OFFER(CommandList, Reset);
  offer_appends(table);
  return ZE_RESULT_SUCCESS;
}

} // namespace test_ze
