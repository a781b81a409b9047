// The calls that add a command to a list.
#include "tests/level_zero/driver/memory.hpp"
#include "tests/level_zero/driver/modules.hpp"
#include "tests/level_zero/driver/queues.hpp"

#include <bit>
#include <cstring>

namespace test_ze {
namespace {

/// The three parameters that end most of these calls.
#define EVENTS ze_event_handle_t signal, std::uint32_t wait_count, ze_event_handle_t *waits

/// One command on its way into a list.
class appending {
public:
  appending(call &current, ze_command_list_handle_t handle)
      : list(find<command_list>(handle)), m_call(current), m_alone(current, list) {
    require(!list->is_closed, "the list has been closed");
    work.references.push_back(list->home);
  }

  std::shared_ptr<event> use_event(ze_event_handle_t handle) {
    auto used = find<event>(handle);
    require(used->home == list->home, "the event belongs to another context");
    const auto &viewers = used->pool().devices;
    require(viewers.empty() || std::ranges::count(viewers, list->place.where) != 0,
            "the event's pool is not visible to the list's device");
    work.references.push_back(used);
    return used;
  }

  /// Unknown for pageable memory.
  ze_memory_type_t use_memory(const void *first, std::size_t bytes) {
    const auto used = reachable_allocation(first, bytes, *list->home, *list->place.where);
    if (!used) return ZE_MEMORY_TYPE_UNKNOWN;
    work.references.push_back(used);
    return used->type;
  }

  ze_memory_type_t use_allocation(const void *first, std::size_t bytes) {
    const ze_memory_type_t type = use_memory(first, bytes);
    require(type != ZE_MEMORY_TYPE_UNKNOWN, "only copies can reach pageable memory");
    return type;
  }

  void copy(transfer moves) {
    require(moves.width * moves.rows * moves.slices != 0, "the copy is empty");
    moves.destination = use_memory(moves.to.first, moves.extent(moves.to));
    use_memory(moves.from.first, moves.extent(moves.from));
    work.moves = std::move(moves);
  }

  ze_result_t add(ze_event_handle_t signal = nullptr, std::uint32_t wait_count = 0,
                  ze_event_handle_t *waits = nullptr) {
    for (std::uint32_t at = 0; at < wait_count; ++at) work.waits.push_back(use_event(waits[at]));
    if (signal) work.signal = use_event(signal);
    require(std::ranges::count(work.waits, work.signal) == 0,
            "a command cannot wait for its own signal");
    if (list->has_followed_shared_pointers) move_shared_memory();
    if (!list->line) {
      list->recorded.push_back(std::move(work));
      return ZE_RESULT_SUCCESS;
    }
    work.references.push_back(list);
    engine::get().submit(list->line, std::move(work));
    return list->is_synchronous ? drain(m_call, *list->line, UINT64_MAX) : ZE_RESULT_SUCCESS;
  }

  const std::shared_ptr<command_list> list;
  command work;

private:
  call &m_call;
  sole_use m_alone;
};

layout layout_of(const void *base, const ze_copy_region_t &region = {}, std::size_t pitch = 0,
                 std::size_t slice_pitch = 0) {
  if (region.depth == 0) slice_pitch = 0;
  require(region.height <= 1 || pitch >= region.width, "the rows are wider than their pitch");
  require(region.depth <= 1 || slice_pitch >= pitch * (region.height - 1) + region.width,
          "the slices are larger than their pitch");
  return {static_cast<char *>(const_cast<void *>(base)) + region.originZ * slice_pitch +
              region.originY * pitch + region.originX,
          pitch, slice_pitch};
}

/// Both sides' rows ascend, so one pass over them finds any two that meet.
bool regions_overlap(const transfer &moves) {
  const auto row = [&](const layout &side, std::size_t index) {
    return side.first + index / moves.rows * side.slice_pitch + index % moves.rows * side.pitch;
  };
  const std::size_t count = moves.rows * moves.slices;
  if (moves.to.first >= moves.from.first + moves.extent(moves.from) ||
      moves.from.first >= moves.to.first + moves.extent(moves.to))
    return false;
  for (std::size_t to = 0, from = 0; to < count && from < count;)
    if (row(moves.to, to) + moves.width <= row(moves.from, from))
      ++to;
    else if (row(moves.from, from) + moves.width <= row(moves.to, to))
      ++from;
    else
      return true;
  return false;
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t handle, void *to,
                                          const void *from, std::size_t bytes, EVENTS) {
  TEST_ZE_ENTER;
  appending next(current, handle);
  if (bytes != 0) next.copy({layout_of(to), layout_of(from), "", bytes});
  return next.add(signal, wait_count, waits);
}

ze_result_t zeCommandListAppendMemoryCopyRegion(ze_command_list_handle_t handle, void *to,
                                                const ze_copy_region_t *to_region,
                                                std::uint32_t to_pitch,
                                                std::uint32_t to_slice_pitch, const void *from,
                                                const ze_copy_region_t *from_region,
                                                std::uint32_t from_pitch,
                                                std::uint32_t from_slice_pitch, EVENTS) {
  TEST_ZE_ENTER;
  appending next(current, handle);
  require(to_region->width == from_region->width && to_region->height == from_region->height &&
              to_region->depth == from_region->depth,
          "the two regions differ in size");
  const transfer moves{layout_of(to, *to_region, to_pitch, to_slice_pitch),
                       layout_of(from, *from_region, from_pitch, from_slice_pitch),
                       "",
                       to_region->width,
                       to_region->height,
                       std::max(to_region->depth, 1U)};
  next.copy(moves);
  require(!regions_overlap(moves), "the two regions overlap");
  return next.add(signal, wait_count, waits);
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t handle, void *first,
                                          const void *pattern, std::size_t pattern_bytes,
                                          std::size_t bytes, EVENTS) {
  TEST_ZE_ENTER;
  appending next(current, handle);
  require(std::has_single_bit(pattern_bytes) &&
              pattern_bytes <= next.list->place.group().pattern_bytes,
          "the pattern's size must be a power of two, up to maxMemoryFillPatternSize");
  require((reinterpret_cast<std::uintptr_t>(first) | bytes) % pattern_bytes == 0,
          "the address and the size must be multiples of the pattern's size");
  require(pattern_bytes == 1 || ++next.list->kept_patterns <= limits::kept_patterns,
          "Intel's driver keeps each fill's pattern until the list is reset");
  if (bytes != 0)
    next.work.moves = {layout_of(first),
                       {},
                       {static_cast<const char *>(pattern), pattern_bytes},
                       bytes,
                       1,
                       1,
                       next.use_allocation(first, bytes)};
  return next.add(signal, wait_count, waits);
}

ze_result_t add_barrier(call &current, ze_command_list_handle_t handle, EVENTS) {
  appending next(current, handle);
  next.work.follows_all_earlier = wait_count == 0;
  next.work.blocks_later = true;
  next.work.flushes = scope::device;
  return next.add(signal, wait_count, waits);
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t handle, EVENTS) {
  TEST_ZE_ENTER;
  return add_barrier(current, handle, signal, wait_count, waits);
}

ze_result_t zeCommandListAppendMemoryRangesBarrier(ze_command_list_handle_t handle, std::uint32_t,
                                                   const std::size_t *, const void **, EVENTS) {
  TEST_ZE_ENTER;
  return add_barrier(current, handle, signal, wait_count, waits);
}

// The specification orders neither a signal nor a reset after the end of earlier commands.
ze_result_t zeCommandListAppendSignalEvent(ze_command_list_handle_t handle,
                                           ze_event_handle_t signal) {
  TEST_ZE_ENTER;
  return appending(current, handle).add(signal);
}

ze_result_t zeCommandListAppendEventReset(ze_command_list_handle_t handle,
                                          ze_event_handle_t event_handle) {
  TEST_ZE_ENTER;
  appending next(current, handle);
  next.work.action = [lowered = next.use_event(event_handle)] { lowered->is_signalled = false; };
  return next.add();
}

ze_result_t zeCommandListAppendWaitOnEvents(ze_command_list_handle_t handle,
                                            std::uint32_t wait_count, ze_event_handle_t *waits) {
  TEST_ZE_ENTER;
  return appending(current, handle).add(nullptr, wait_count, waits);
}

ze_result_t add_hint(call &current, ze_command_list_handle_t handle, const void *first,
                     std::size_t bytes) {
  appending next(current, handle);
  next.use_allocation(first, bytes);
  return next.add();
}

ze_result_t zeCommandListAppendMemoryPrefetch(ze_command_list_handle_t handle, const void *first,
                                              std::size_t bytes) {
  TEST_ZE_ENTER;
  return add_hint(current, handle, first, bytes);
}

ze_result_t zeCommandListAppendMemAdvise(ze_command_list_handle_t handle, ze_device_handle_t where,
                                         const void *first, std::size_t bytes,
                                         ze_memory_advice_t advice) {
  TEST_ZE_ENTER;
  find<device>(where);
  if (advice > ZE_MEMORY_ADVICE_BIAS_UNCACHED) return ZE_RESULT_ERROR_INVALID_ENUMERATION;
  return add_hint(current, handle, first, bytes);
}

ze_result_t zeCommandListAppendWriteGlobalTimestamp(ze_command_list_handle_t handle,
                                                    std::uint64_t *place, EVENTS) {
  TEST_ZE_ENTER;
  appending next(current, handle);
  require(reinterpret_cast<std::uintptr_t>(place) % sizeof *place == 0,
          "the timestamp's place is misaligned");
  next.use_allocation(place, sizeof *place);
  next.work.action = [=] { *place = low_bits(engine::get().ticks(), limits::timestamp_bits); };
  return next.add(signal, wait_count, waits);
}

ze_result_t zeCommandListAppendQueryKernelTimestamps(ze_command_list_handle_t handle,
                                                     std::uint32_t count, ze_event_handle_t *timed,
                                                     void *first, const std::size_t *offsets,
                                                     EVENTS) {
  TEST_ZE_ENTER;
  appending next(current, handle);
  constexpr std::size_t bytes = sizeof(ze_kernel_timestamp_result_t);
  std::vector<std::pair<std::shared_ptr<event>, char *>> queries;
  for (std::uint32_t at = 0; at < count; ++at) {
    const auto &[source, place] =
        queries.emplace_back(next.use_event(timed[at]),
                             static_cast<char *>(first) + (offsets ? offsets[at] : at * bytes));
    require(source->pool().flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
            "the event's pool keeps no timestamps");
    next.use_allocation(place, bytes);
  }
  next.work.action = [queries] {
    for (const auto &[source, place] : queries) {
      const auto times =
          source->is_signalled ? source->timestamps() : decltype(source->timestamps()){};
      std::memcpy(place, &times, bytes);
    }
  };
  return next.add(signal, wait_count, waits);
}

ze_kernel_indirect_access_flags_t access_flag_for(ze_memory_type_t type) {
  if (type == ZE_MEMORY_TYPE_HOST) return ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST;
  return type == ZE_MEMORY_TYPE_DEVICE ? ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE
                                       : ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
}

/// An address inside an argument may be left over and unused, so it does not keep its allocation
/// alive. A kernel that does use freed memory faults.
void use_arguments(appending &next, const kernel &code) {
  for (const argument &given : code.arguments)
    if (given.kind == parameter_kind::pointer && given.pointer())
      next.work.kernel_reaches_host |=
          next.use_allocation(given.pointer(), 0) != ZE_MEMORY_TYPE_DEVICE;
  for (const argument &given : code.arguments)
    for (std::size_t at = 0; given.kind == parameter_kind::value && at + 8 <= given.size; at += 8) {
      const auto found = allocation_at(given.pointer(at));
      if (!found || found->is_destroyed) continue;
      next.work.kernel_reaches_host |= found->type != ZE_MEMORY_TYPE_DEVICE;
      require(!code.source().facts.finds_pointers ||
                  (code.indirect_access & access_flag_for(found->type)) || found->is_resident ||
                  std::ranges::count(next.work.references, found) != 0,
              "an argument holds the address of memory that is not resident, and "
              "zeKernelSetIndirectAccess does not cover it");
    }
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t handle,
                                            ze_kernel_handle_t kernel_handle,
                                            const ze_group_count_t *groups, EVENTS) {
  TEST_ZE_ENTER;
  appending next(current, handle);
  const auto code = find<kernel>(kernel_handle);
  require(next.list->place.group().computes, "the list's queue group cannot run kernels");
  require(code->home == next.list->home && code->source().where == next.list->place.where,
          "the kernel is for another context or device");

  launch_shape shape{{groups->groupCountX, groups->groupCountY, groups->groupCountZ},
                     code->group_size};
  for (int axis = 0; axis < 3; ++axis)
    require(shape.groups[axis] - 1 < limits::group_count[axis],
            "a count of groups is zero, or above the device's limit");
  std::size_t local_bytes = code->compiled->own_local_bytes(), argument_bytes = 0;
  for (const argument &given : code->arguments) {
    require(given.is_set, "one of the kernel's arguments has not been set");
    (given.kind == parameter_kind::local ? local_bytes : argument_bytes) += given.size;
  }
  require(argument_bytes <= limits::argument_bytes, "the arguments exceed maxArgumentsSize");
  if (local_bytes > limits::local_bytes) return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;

  use_arguments(next, *code);
  next.list->has_followed_shared_pointers |=
      (code->indirect_access & ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED) != 0;
  if (code->source().facts.prints && next.list->line) {
    require(signal != nullptr,
            "Intel's driver prints a kernel's text only in a wait for its event");
    const auto printer = find<event>(signal);
    (printer->text_of = next.list->line)->unprinted.push_back(printer.get());
  }
  next.work.references.push_back(code);
  next.work.kernel = [code, shape, arguments = code->arguments] {
    code->compiled->run(arguments, shape);
  };
  return next.add(signal, wait_count, waits);
}

} // namespace

void offer_appends(ze_command_list_dditable_t *table) {
  TEST_ZE_OFFER(CommandList, AppendMemoryCopy);
  TEST_ZE_OFFER(CommandList, AppendMemoryCopyRegion);
  TEST_ZE_OFFER(CommandList, AppendMemoryFill);
  TEST_ZE_OFFER(CommandList, AppendBarrier);
  TEST_ZE_OFFER(CommandList, AppendMemoryRangesBarrier);
  TEST_ZE_OFFER(CommandList, AppendSignalEvent);
  TEST_ZE_OFFER(CommandList, AppendEventReset);
  TEST_ZE_OFFER(CommandList, AppendWaitOnEvents);
  TEST_ZE_OFFER(CommandList, AppendMemoryPrefetch);
  TEST_ZE_OFFER(CommandList, AppendMemAdvise);
  TEST_ZE_OFFER(CommandList, AppendWriteGlobalTimestamp);
  TEST_ZE_OFFER(CommandList, AppendQueryKernelTimestamps);
  TEST_ZE_OFFER(CommandList, AppendLaunchKernel);
}

} // namespace test_ze
