#include "runtime/api/graphs/submission.hpp"
#include "runtime/api/kernels/kernel_ids.hpp"
#include "runtime/api/objects.hpp"
#include "runtime/core/shutdown.hpp"

namespace sycl {

namespace core = sheaf::core;

namespace detail {
namespace {

namespace hint = ext::oneapi::property::queue;

sheaf::backend::priority priority_of(const property_list &properties) {
  const bool is_low = properties.has_property<hint::priority_low>();
  const bool is_high = properties.has_property<hint::priority_high>();
  if (int{is_low} + int{is_high} + int{properties.has_property<hint::priority_normal>()} > 1)
    fail(errc::invalid, "a queue can have only one priority");
  using enum sheaf::backend::priority;
  return is_low ? low : is_high ? high : normal;
}

void check_intel_hints(const property_list &properties) {
  namespace intel = ext::intel::property::queue;
  if (properties.has_property<intel::immediate_command_list>() &&
      properties.has_property<intel::no_immediate_command_list>())
    fail(errc::invalid,
         "a queue cannot have both immediate_command_list and no_immediate_command_list");
  if (properties.has_property<intel::compute_index>() &&
      properties.get_property<intel::compute_index>().get_index() != 0)
    fail(errc::invalid,
         "a queue's compute_index must be below max_compute_queue_indices, which is 1");
}

std::shared_ptr<core::queue> make_work_queue(const queue_impl &owner, const async_handler &on_error,
                                             core::timeline *adopted,
                                             std::shared_ptr<void> native) {
  const context_impl &outer = *impl_access::get(owner.within);
  outer.require_member("queue", handle_of(owner.where));
  const property_list &properties = owner.properties;
  const bool is_profiling = properties.has_property<property::queue::enable_profiling>();
  if (is_profiling && properties.has_property<hint::discard_events>())
    fail(errc::invalid, "a queue cannot have both discard_events and enable_profiling");
  check_intel_hints(properties);

  refuse_after_fork();
  translating([&] { owner.where.driver.expect_work(); });
  core::finish_work_at_exit(owner.where.owner.id != backend::ext_oneapi_native_cpu);
  owner.where.driver.prepare(visit_kernels);
  auto errors = mailbox_for(on_error ? on_error : outer.on_error, outer.late_errors);
  return std::make_shared<core::queue>(
      owner.where,
      core::queue::options{.in_order = properties.has_property<property::queue::in_order>(),
                           .profiling = is_profiling,
                           .errors = std::move(errors),
                           .adopted = adopted,
                           .native = std::move(native),
                           .priority = priority_of(properties)});
}

core::queue &in_order_work(const char *what, const queue &subject) {
  refuse_after_fork();
  if (!subject.is_in_order()) fail(errc::invalid, what + std::string(" needs an in-order queue"));
  return *impl_access::get(subject)->work;
}

} // namespace

queue_impl::queue_impl(const context &within, const device &where, const async_handler &on_error,
                       const property_list &properties, core::timeline *adopted,
                       std::shared_ptr<void> native)
    : within(within), where(impl_access::get(within)->worker_for(where)), properties(properties),
      work(make_work_queue(*this, on_error, adopted, std::move(native))) {}

queue_impl::~queue_impl() {
  work->errors->close();
  // A held command may be the one that frees `work`, on another thread.
  sheaf::thread_sanitizer::hand_over();
}

} // namespace detail

queue::queue(const context &within, const device &where, const async_handler &on_error,
             const property_list &properties)
    : m_impl(std::make_shared<detail::queue_impl>(within, where, on_error, properties)) {}

backend queue::get_backend() const noexcept { return m_impl->where.owner.id; }
context queue::get_context() const { return m_impl->within; }
device queue::get_device() const { return detail::handle_of(m_impl->where); }
const property_list &queue::properties() const noexcept { return m_impl->properties; }

void queue::wait() const {
  detail::refuse_after_fork();
  if (m_impl->is_recording.load(std::memory_order_relaxed))
    detail::fail(errc::invalid, "a queue cannot be waited for while it is recording into a graph");
  const auto wait_for_work = [&] { detail::translating([&] { m_impl->work->wait(); }); };
  if (!core::hooks::checker()) return wait_for_work();
  const core::command_ref external = m_impl->work->external();
  core::hooks::checker()->watch_queue(m_impl->checked, [&] {
    wait_for_work();
    return true;
  });
  if (external) core::hooks::tell<&core::hook::saw_complete>(*external);
}
void queue::throw_asynchronous() const { m_impl->work->errors->deliver(); }
void queue::wait_and_throw() const {
  wait();
  throw_asynchronous();
}
bool queue::khr_empty() const {
  detail::refuse_after_fork();
  const auto is_empty = [&] { return m_impl->work->is_empty(); };
  return core::hooks::checker() ? core::hooks::checker()->watch_queue(m_impl->checked, is_empty)
                                : is_empty();
}

std::optional<event> queue::ext_oneapi_get_last_event() const {
  core::queue &work = detail::in_order_work("ext_oneapi_get_last_event", *this);
  if (m_impl->is_recording.load()) return detail::last_recorded_event(*m_impl);
  core::command_ref last = detail::translating([&] { return work.last(); });
  if (!last) return std::nullopt;
  // The checker knows only commands that a program submitted, such as an external event's command.
  if (core::hooks::checker() && !last->checked) return queue(*this).submit([](handler &) {});
  return detail::event_access::make(std::move(last));
}

void queue::ext_oneapi_set_external_event(const event &external) {
  core::command_ref command = detail::event_access::command_of(external);
  if (!command)
    detail::fail(errc::invalid, "ext_oneapi_set_external_event: the event has been moved from");
  core::queue &work = detail::in_order_work("ext_oneapi_set_external_event", *this);
  if (m_impl->is_recording.load() || command->has(core::command::is_recorded))
    return detail::follow_recorded_event(*m_impl, *command);
  work.follow_next(std::move(command));
}

SHEAF_GET_INFO(queue, queue::context) { return get_context(); }
SHEAF_GET_INFO(queue, queue::device) { return get_device(); }

} // namespace sycl
