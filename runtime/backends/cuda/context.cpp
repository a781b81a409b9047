#include "runtime/backends/cuda/context.hpp"

#include "runtime/backends/interface/error.hpp"
#include "support/system/threads.hpp"

#include <algorithm>

namespace sheaf::cuda {
namespace {

/// NVIDIA documents that after these errors the driver refuses all work, or cannot be trusted.
bool is_sticky(status result) {
  switch (result) {
  case status::ecc_uncorrectable:
  case status::nvlink_uncorrectable:
  case status::contained:
  case status::illegal_address:
  case status::launch_timeout:
  case status::assert_failed:
  case status::hardware_stack_error:
  case status::illegal_instruction:
  case status::misaligned_address:
  case status::invalid_address_space:
  case status::invalid_pc:
  case status::launch_failed:
  case status::tensor_memory_leak:
  case status::mps_client_terminated:
  case status::external_device: return true;
  default: return false;
  }
}

/// These results concern one call, or the exit.
bool is_routine(status result) {
  return result == status::not_ready || result == status::out_of_memory ||
         result == status::invalid_value || result == status::invalid_context ||
         result == status::deinitialized;
}

} // namespace

void kernels_in_flight::add(const std::string &name, std::uint64_t position) {
  const std::lock_guard lock(m_mutex);
  const auto known = std::find_if(m_entries.begin(), m_entries.end(),
                                  [&](const entry &each) { return each.name == &name; });
  if (known == m_entries.end())
    m_entries.push_back({&name, position});
  else
    known->last_launch = position;
}

void kernels_in_flight::finished_up_to(std::uint64_t position) {
  const std::lock_guard lock(m_mutex);
  std::erase_if(m_entries, [&](const entry &each) { return each.last_launch <= position; });
}

void kernels_in_flight::append_names(std::vector<std::string> &names) {
  const std::lock_guard lock(m_mutex);
  for (const entry &each : m_entries)
    if (std::find(names.begin(), names.end(), *each.name) == names.end())
      names.push_back(*each.name);
}

context::scope::scope(context &owner) : m_api(owner.api) {
  const context_handle wanted = owner.handle();
  context_handle current = nullptr;
  // If the driver has shut down, the call that follows says so.
  if (m_api.context_current(&current) != status::success || current == wanted) return;
  owner.require_success(m_api.context_select(wanted), m_api.context_select.symbol);
  m_previous = current;
}

context::scope::~scope() {
  if (m_previous) m_api.context_select(m_previous);
}

context_handle context::handle() {
  m_session->claim();
  context_handle retained = m_handle.load(std::memory_order_acquire);
  if (retained) return retained;
  const std::lock_guard lock(m_opening_mutex);
  if (!m_handle.load()) {
    const signals_blocked for_drivers_threads;
    m_session->note_context();
    require_success(api.context_retain(&retained, device), api.context_retain.symbol);
    m_handle.store(retained, std::memory_order_release);
  }
  return m_handle.load();
}

bool context::is_open() const {
  if (m_handle.load()) return true;
  context_handle current = nullptr;
  return usable_driver().context_current(&current) == status::success && current &&
         device_of(current) == device;
}

std::optional<int> context::device_of(context_handle other) const {
  context_handle current = nullptr;
  if (!other || usable_driver().context_current(&current) != status::success ||
      api.context_select(other) != status::success)
    return std::nullopt;
  int owner = 0;
  const status result = api.context_device(&owner);
  api.context_select(current);
  return result == status::success ? std::optional(owner) : std::nullopt;
}

event_handle context::take_event(backend::timing kind) {
  {
    const std::lock_guard lock(m_mutex);
    if (auto &spare = m_spare_events[static_cast<bool>(kind)]; !spare.empty()) {
      const event_handle event = spare.back();
      spare.pop_back();
      return event;
    }
  }
  event_handle event = nullptr;
  call(api.event_create, &event, kind == backend::timing::timed ? 0 : event_untimed);
  return event;
}

void context::recycle_event(event_handle event, backend::timing kind) {
  const std::lock_guard lock(m_mutex);
  m_spare_events[static_cast<bool>(kind)].push_back(event);
}

kernels_in_flight &context::watch_stream() {
  const std::lock_guard lock(m_mutex);
  return m_streams.emplace_back();
}

void context::forget_stream(const kernels_in_flight &watched) {
  const std::lock_guard lock(m_mutex);
  m_streams.remove_if([&](const kernels_in_flight &each) { return &each == &watched; });
}

void context::report_lost() const { throw backend::error::loss_of(this, m_why_lost); }

void context::require_success(status result, const char *symbol) {
  if (result == status::success) return;
  if (is_sticky(result)) notice_fault(result, symbol);
  api.fail(result, symbol);
}

// Later drivers add sticky errors, and a card that has left the bus gives only an unknown error.
bool context::is_lasting(status result) const {
  std::size_t available = 0, total = 0;
  return !is_routine(result) && api.memory_free_and_total(&available, &total) == result;
}

void context::lose(const std::string &cause) {
  const std::lock_guard lock(m_mutex);
  if (m_lost.load()) return;
  std::vector<std::string> names;
  for (kernels_in_flight &stream : m_streams) stream.append_names(names);
  m_why_lost =
      m_device_name + " is lost for the rest of this process: " + cause + ". Kernels in flight: ";
  for (const std::string &name : names) m_why_lost += (&name == names.data() ? "" : "; ") + name;
  if (names.empty()) m_why_lost += "none of this program's SYCL kernels";
  m_lost.store(true, std::memory_order_release);
}

void context::notice_fault(status result, const char *symbol) {
  if (!is_sticky(result) && !is_lasting(result)) return;
  lose(api.describe(result, symbol));
  report_lost();
}

} // namespace sheaf::cuda
