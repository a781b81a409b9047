#include "runtime/backends/cuda/context.hpp"

#include "runtime/backend/error.hpp"

#include <algorithm>

namespace sheaf::cuda {
namespace {

/// After one of these the driver refuses all work in the context, until the process ends.
bool is_fault(status result) {
  switch (result) {
  case status::ecc_uncorrectable:
  case status::illegal_address:
  case status::launch_timeout:
  case status::assert_failed:
  case status::hardware_stack_error:
  case status::illegal_instruction:
  case status::misaligned_address:
  case status::invalid_address_space:
  case status::invalid_pc:
  case status::launch_failed: return true;
  default: return false;
  }
}

} // namespace

void kernels_in_flight::add(const std::string &name) {
  const std::lock_guard lock(m_mutex);
  const std::uint64_t launch = position() + 1;
  const auto known = std::find_if(m_entries.begin(), m_entries.end(),
                                  [&](const entry &each) { return each.name == &name; });
  if (known == m_entries.end())
    m_entries.push_back({&name, launch});
  else
    known->last_launch = launch;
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
  m_api.call(m_api.context_select, wanted);
  m_previous = current;
}

context::scope::~scope() {
  if (m_previous) m_api.context_select(m_previous);
}

context_handle context::handle() {
  context_handle retained = m_handle.load(std::memory_order_acquire);
  if (retained) return retained;
  const std::lock_guard lock(m_mutex);
  if (!m_handle.load()) {
    api.call(api.context_retain, &retained, device);
    m_handle.store(retained, std::memory_order_release);
  }
  return m_handle.load();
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

void context::report_lost() const {
  throw backend::error(backend::failure::device_lost, m_why_lost);
}

void context::notice_fault(status result, const char *symbol) {
  if (!is_fault(result)) return;
  const std::lock_guard lock(m_mutex);
  if (!m_lost.load()) {
    std::vector<std::string> names;
    for (kernels_in_flight &stream : m_streams) stream.append_names(names);
    m_why_lost = m_device_name +
                 " is lost for the rest of this process: " + api.describe(result, symbol) +
                 ". Kernels in flight: ";
    for (const std::string &name : names) m_why_lost += (&name == names.data() ? "" : "; ") + name;
    if (names.empty()) m_why_lost += "none of this program's SYCL kernels";
    m_lost.store(true, std::memory_order_release);
  }
  report_lost();
}

} // namespace sheaf::cuda
