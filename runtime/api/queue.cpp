#include "runtime/api/objects.hpp"
#include "runtime/core/shutdown.hpp"

namespace sycl {
namespace detail {
namespace {

std::shared_ptr<core::queue> make_work_queue(const context &within, const device &where,
                                             const async_handler &on_error,
                                             const property_list &properties, core::lane *adopted) {
  const context_impl &outer = *impl_access::get(within);
  outer.require_member("queue", where);
  core::finish_work_at_exit();
  auto errors = std::make_shared<core::mailbox>(
      [chosen = on_error ? on_error : outer.on_error](std::vector<std::exception_ptr> list) {
        call_async_handler(chosen, std::move(list));
      });
  return std::make_shared<core::queue>(
      impl_of(where), core::queue::options{
                          .in_order = properties.has_property<property::queue::in_order>(),
                          .profiling = properties.has_property<property::queue::enable_profiling>(),
                          .errors = std::move(errors),
                          .adopted = adopted});
}

} // namespace

queue_impl::queue_impl(const context &within, const device &where, const async_handler &on_error,
                       const property_list &properties, core::lane *adopted)
    : within(within), where(impl_of(where)), properties(properties),
      work(make_work_queue(within, where, on_error, properties, adopted)) {}

queue_impl::~queue_impl() {
  try {
    work->errors->deliver();
  } catch (...) {
    core::print_error("an async_handler threw while its queue was being destroyed",
                      std::current_exception());
  }
}

} // namespace detail

queue::queue(const context &within, const device &where, const async_handler &on_error,
             const property_list &properties)
    : m_impl(std::make_shared<detail::queue_impl>(within, where, on_error, properties)) {}

backend queue::get_backend() const noexcept { return m_impl->where.owner.id; }
context queue::get_context() const { return m_impl->within; }
device queue::get_device() const { return detail::handle_of(m_impl->where); }
const property_list &queue::properties() const noexcept { return m_impl->properties; }

void queue::wait() const { m_impl->work->wait(); }
void queue::throw_asynchronous() const { m_impl->work->errors->deliver(); }
void queue::wait_and_throw() const {
  wait();
  throw_asynchronous();
}
bool queue::khr_empty() const { return m_impl->work->is_empty(); }

SHEAF_GET_INFO(queue, queue::context) { return get_context(); }
SHEAF_GET_INFO(queue, queue::device) { return get_device(); }

} // namespace sycl
