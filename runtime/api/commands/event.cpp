#include "runtime/api/graphs/submission.hpp"
#include "runtime/api/objects.hpp"
#include "runtime/core/deadlock.hpp"
#include "runtime/core/hooks.hpp"
#include "runtime/core/scheduler.hpp"

namespace sycl {
namespace {

namespace core = sheaf::core;
using detail::event_access;
using detail::refuse_recorded;

void require_progress(const core::command &subject) {
  if (!subject.is_known_complete() || subject.has(core::command::has_user_objects))
    detail::refuse_after_fork();
}

const core::command_times &times_of(const core::command *subject) {
  refuse_recorded("get_profiling_info", subject);
  if (!subject || !subject->times)
    detail::fail(errc::invalid, "get_profiling_info: the event does not come from a queue that has "
                                "property::queue::enable_profiling");
  if (subject->has(core::command::hides_times))
    detail::fail(errc::invalid, "get_profiling_info: the graph was finalized without "
                                "property::graph::enable_profiling");
  require_progress(*subject);
  return *subject->times;
}

struct interval {
  std::uint64_t start_ns;
  std::uint64_t end_ns;
};

interval execution_of(core::command *subject) {
  const core::command_times &times = times_of(subject);
  detail::translating([&] { core::refuse_deadlock(*subject); });
  subject->wait_for_results();
  core::hooks::tell<&core::hook::saw_complete>(*subject);
  if (const core::fault cause = subject->failure())
    detail::fail(errc::profiling,
                 std::string("get_profiling_info: the command failed: ") + cause->what());

  interval raw{times.start_ns, times.end_ns};
  if (subject->has(core::command::issued)) {
    if (!times.end)
      detail::fail(errc::profiling, "get_profiling_info: the device had no timer left for it");
    raw = detail::translating([&] {
      times.end->wait();
      return interval{times.start->time_ns(), times.end->time_ns()};
    });
  }
  // A device's clock is matched to the host's only to within microseconds. Shifting keeps both the
  // order and the duration.
  const std::uint64_t start = std::max(raw.start_ns, times.submit_ns);
  return {start, start + (std::max(raw.end_ns, raw.start_ns) - raw.start_ns)};
}

/// A host task's start is known while it runs.
std::uint64_t start_of(core::command *subject) {
  const core::command_times &times = times_of(subject);
  subject->wait_until_started();
  if (subject->has(core::command::running) && !subject->failure())
    return std::max(times.start_ns, times.submit_ns);
  return execution_of(subject).start_ns;
}

} // namespace

event event_access::make(core::command_ref subject, core::dependency_list waited_for) {
  std::shared_ptr<const void> wait_list;
  if (!waited_for.empty())
    wait_list = std::allocate_shared<core::dependency_list>(waited_for.get_allocator(),
                                                            std::move(waited_for));
  return {subject.detach(), std::move(wait_list)};
}

event::event() : m_impl(core::command::make(nullptr, nullptr).detach()) {
  m_impl->start_as(core::command::done);
}

event::event(const event &other) noexcept
    : m_impl(event_access::command_of(other).detach()), m_wait_list(other.m_wait_list) {}

void event::release() noexcept { core::command_ref::attach(m_impl); }

device event::get_device() const {
  return m_impl && m_impl->where ? detail::handle_of(*m_impl->where) : device();
}

backend event::get_backend() const noexcept {
  try {
    return get_device().get_backend();
  } catch (const exception &) {
    return backend::ext_oneapi_native_cpu;
  }
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> found;
  if (!m_wait_list) return found;
  for (const auto &[earlier, needs] :
       *static_cast<const core::dependency_list *>(m_wait_list.get()))
    if (earlier->errors && !earlier->poll()) found.push_back(event_access::make(earlier));
  return found;
}

void event::wait() const {
  if (!m_impl) return;
  refuse_recorded("wait", m_impl);
  require_progress(*m_impl);
  const core::observed_wait traced("event::wait", m_impl->stamp.number);
  detail::translating([&] { core::wait_for(*m_impl); });
  core::hooks::tell<&core::hook::saw_complete>(*m_impl);
}

void event::wait_and_throw() const {
  wait();
  if (!m_impl || !m_impl->errors) return;
  // A timeline reports to the queue that holds it now, which need not be this command's queue.
  if (const core::fault cause = m_impl->has(core::command::issued) ? m_impl->failure() : nullptr;
      cause && cause->kind() == sheaf::backend::failure::device_lost)
    m_impl->errors->report_lost_device(cause, m_impl->stamp.name);
  m_impl->errors->deliver_with_followed();
}

void event::wait(const std::vector<event> &events) {
  for (const event &each : events) each.wait();
}

void event::wait_and_throw(const std::vector<event> &events) {
  wait(events);
  for (const event &each : events) each.wait_and_throw();
}

SHEAF_GET_INFO(event, event::command_execution_status) {
  using enum info::event_command_status;
  if (!m_impl) return complete;
  refuse_recorded("command_execution_status", m_impl);
  require_progress(*m_impl);
  if (!m_impl->answer_query()) return m_impl->has(core::command::running) ? running : submitted;
  core::hooks::tell<&core::hook::saw_complete>(*m_impl);
  return complete;
}

#define SHEAF_PROFILING_INFO(name)                                                                 \
  template <>                                                                                      \
  SHEAF_EXPORT std::uint64_t event::get_profiling_info<info::event_profiling::name>() const

SHEAF_PROFILING_INFO(command_submit) { return times_of(m_impl).submit_ns; }
SHEAF_PROFILING_INFO(command_start) { return start_of(m_impl); }
SHEAF_PROFILING_INFO(command_end) { return execution_of(m_impl).end_ns; }

} // namespace sycl
