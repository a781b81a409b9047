#include "runtime/backends/level_zero/device.hpp"

#include "runtime/backends/level_zero/stream.hpp"

#include <cstdio>

namespace sheaf::level_zero {
namespace {

using backend::memory_kind;

constexpr std::uint64_t wait_slice_ns = 200'000'000;
constexpr std::uint64_t epoch_length_ns = 1'000'000'000;

std::vector<ze_device_handle_t> tiles_of(ze_device_handle_t whole) {
  return ask_list(ze_device_handle_t{}, api.zeDeviceGetSubDevices, whole);
}

} // namespace

device::device(std::shared_ptr<context> within, ze_device_handle_t handle,
               const description &described, const device *whole)
    : spirv_common::device(described, api.shutdown, within->streams, whole), handle(handle),
      queue_group(described.queue_group), copy_group(described.copy_group),
      m_context(std::move(within)), m_timer(described.timer) {}

void *device::ask_driver(memory_kind kind, std::size_t bytes) try {
  auto on_host = blank<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  auto on_device = blank<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  auto relaxed = blank<ze_relaxed_allocation_limits_exp_desc_t>(
      ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC);
  relaxed.flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
  if (traits().has_relaxed_limits && bytes > properties().max_allocation_bytes)
    (kind == memory_kind::host ? on_host.pNext : on_device.pNext) = &relaxed;
  const ze_context_handle_t own = within().handle();
  void *first = nullptr;
  if (kind == memory_kind::host)
    call(api.zeMemAllocHost, own, &on_host, bytes, driver_alignment, &first);
  else if (kind == memory_kind::shared)
    call(api.zeMemAllocShared, own, &on_device, &on_host, bytes, driver_alignment, handle, &first);
  else
    call(api.zeMemAllocDevice, own, &on_device, bytes, driver_alignment, handle, &first);
  return first;
} catch (const backend::error &problem) {
  if (problem.kind() != backend::failure::out_of_memory) throw;
  return nullptr;
}

void device::free_block(void *first) noexcept { api.zeMemFree(within().handle(), first); }

std::uint64_t device::free_memory_bytes() {
  require_usable();
  return std::min(free_memory_of(handle) + spare_device_bytes(), properties().global_memory_bytes);
}

bool device::is_native_memory(const void *address) const {
  auto found =
      blank<ze_memory_allocation_properties_t>(ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  return !driver_has_stopped() &&
         api.zeMemGetAllocProperties(within().handle(), address, &found, nullptr) ==
             ZE_RESULT_SUCCESS &&
         found.type != ZE_MEMORY_TYPE_UNKNOWN;
}

device::function_ptr device::compile(std::string_view module, const std::string &options) {
  return std::make_unique<function>(*this, ZE_MODULE_FORMAT_IL_SPIRV, module, options,
                                    abi::spirv_entry);
}

device::function_ptr device::restore(std::string_view binary, const char *entry) try {
  return std::make_unique<function>(*this, ZE_MODULE_FORMAT_NATIVE, binary, "", entry);
} catch (const backend::error &problem) {
  if (problem.kind() == backend::failure::device_lost) throw;
  return nullptr;
}

std::unique_ptr<backend::stream> device::make_stream() {
  return std::make_unique<stream>(*this, ZE_COMMAND_QUEUE_PRIORITY_NORMAL);
}

std::unique_ptr<backend::stream> device::make_stream_of(backend::priority rank) {
  return std::make_unique<stream>(*this, rank == backend::priority::low
                                             ? ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW
                                             : ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH);
}

list_ref device::make_list(std::uint32_t group, ze_command_queue_priority_t priority) {
  auto wanted = blank<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  wanted.ordinal = group;
  wanted.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  wanted.priority = priority;
  ze_command_list_handle_t list = nullptr;
  call(api.zeCommandListCreateImmediate, within().handle(), handle, &wanted, &list);
  list_ref made = own(list, api.zeCommandListDestroy);
  // The check of handles' lifetimes in newer loaders takes a new immediate list for a closed one.
  attempt(api.zeCommandListReset, list);
  return made;
}

list_ref device::borrow_list() {
  std::unique_lock lock(m_lists_mutex);
  if (m_spare_lists.empty())
    m_spare_lists.push_back(make_list(queue_group, ZE_COMMAND_QUEUE_PRIORITY_NORMAL));
  const list_ref taken = std::move(m_spare_lists.front());
  m_spare_lists.pop_front();
  lock.unlock();
  return {taken.get(), [this, taken](ze_command_list_handle_t list) {
            if (is_lost() || driver_has_stopped() || api.zeCommandListReset(list)) return;
            const std::lock_guard again(m_lists_mutex);
            m_spare_lists.push_back(taken);
          }};
}

void device::expect_text(event_ref end) {
  const std::lock_guard lock(m_printing_mutex);
  m_printing.push_back(std::move(end));
  m_may_have_text.store(true);
}

// Intel's driver prints a kernel's text only when the host waits for that kernel's own event.
void device::collect_text() {
  if (!m_may_have_text.load() || driver_has_stopped()) return;
  const std::lock_guard lock(m_printing_mutex);
  // From the newest back, so that a finished kernel's dependencies are seen as finished too.
  std::vector<bool> is_finished(m_printing.size());
  for (std::size_t at = m_printing.size(); at-- > 0;)
    is_finished[at] = api.zeEventQueryStatus(m_printing[at]->handle) == ZE_RESULT_SUCCESS;
  std::vector<event_ref> running;
  for (std::size_t at = 0; at < m_printing.size(); ++at)
    if (is_finished[at])
      api.zeEventHostSynchronize(m_printing[at]->handle, wait_slice_ns);
    else
      running.push_back(m_printing[at]);
  m_printing = std::move(running);
  m_may_have_text.store(!m_printing.empty());
}

bool device::is_done(ze_result_t result, const char *symbol) {
  if (result == ZE_RESULT_NOT_READY) return false;
  // Nothing says whether the work ran, or whether what is behind it ever will.
  if (result != ZE_RESULT_SUCCESS) lose(describe(result, symbol), result);
  try {
    check_results();
  } catch (const backend::error &) {
    collect_text(); // The text holds the assertion's message.
    std::fflush(stdout);
    throw;
  }
  return true;
}

// The same as zeEventQueryStatus, which never succeeds on Intel's driver when that has no GPU.
bool device::is_signalled(ze_event_handle_t event) {
  const auto &wait = api.zeEventHostSynchronize;
  return driver_has_stopped() || is_done(attempt(wait, event, std::uint64_t{0}), wait.symbol);
}

// Waits in slices, because a device that hangs or is reset may never signal the event.
void device::wait_for(ze_event_handle_t event) {
  const auto &wait = api.zeEventHostSynchronize;
  while (!driver_has_stopped() && !is_done(attempt(wait, event, wait_slice_ns), wait.symbol))
    attempt(api.zeDeviceGetStatus, handle);
}

// The timer wraps within minutes, so timestamps count from a recent epoch. Each epoch is measured
// from the epoch before while that is possible, so that times on either side of an epoch agree.
epoch device::current_epoch() {
  const std::lock_guard lock(m_epoch_mutex);
  const std::uint64_t age_ns = now_ns() - m_epoch_taken_ns;
  if (m_epoch_taken_ns != 0 && age_ns < epoch_length_ns) return m_epoch;

  std::uint64_t drivers_host_time = 0, ticks = 0;
  call(api.zeDeviceGetGlobalTimestamps, handle, &drivers_host_time, &ticks);
  const bool may_have_wrapped =
      m_epoch_taken_ns == 0 || double(age_ns) > double(m_timer.mask) / 2 * m_timer.ns_per_tick;
  m_epoch_taken_ns = now_ns();
  m_epoch = {may_have_wrapped ? m_epoch_taken_ns : host_time_of(ticks, m_epoch), ticks};
  return m_epoch;
}

std::uint64_t device::host_time_of(std::uint64_t ticks, const epoch &since) const {
  return since.host_ns + static_cast<std::uint64_t>(double((ticks - since.ticks) & m_timer.mask) *
                                                    m_timer.ns_per_tick);
}

backend::partition_options device::ways_to_partition() {
  const auto count = static_cast<std::uint32_t>(tiles_of(handle).size());
  if (count < 2) return {};
  return {.most_parts = count, .domains = {backend::affinity_domain::numa}};
}

std::vector<std::unique_ptr<backend::device>>
device::partition(const backend::partition_request &) {
  std::vector<std::unique_ptr<backend::device>> parts;
  for (const ze_device_handle_t tile : tiles_of(handle))
    parts.push_back(
        std::make_unique<device>(m_context, tile, describe(within().driver, tile), this));
  return parts;
}

} // namespace sheaf::level_zero
