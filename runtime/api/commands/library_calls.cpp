// A library's short cuts past the command group and the host task.
#include "runtime/api/commands/handler.hpp"
#include "runtime/core/hooks.hpp"

#include <sheaf/library_command.hpp>

namespace sheaf {
namespace {

namespace api = sycl::detail;

/// Lives on the caller's stack, since it is never held.
class immediate_call final : public core::operation {
public:
  immediate_call(core::queue &owner, const char *routine, const stream_work &work)
      : m_owner(owner), m_work(work) {
    name = routine;
  }

  std::string describe() const override { return name; }
  void enqueue(backend::stream &stream) override {
    stream.add_native({[this](backend::native_handle handle) { call(handle); }, nullptr, true});
  }

private:
  void call(backend::native_handle stream) noexcept try {
    m_work(m_owner.where.driver.native_context(), stream);
  } catch (...) {
    m_owner.errors->report(std::current_exception());
  }

  core::queue &m_owner;
  const stream_work &m_work;
};

} // namespace

std::optional<sycl::event> try_call_at_once(const sycl::queue &target, const char *name,
                                            const stream_work &work) {
  api::refuse_after_fork();
  const api::queue_impl &owner = *api::impl_access::get(target);
  if (owner.where.owner.id != sycl::backend::ext_oneapi_cuda || core::hooks::any() ||
      owner.is_recording.load(std::memory_order_relaxed))
    return std::nullopt;
  immediate_call call(*owner.work, name, work);
  core::command_ref issued = api::translating([&] { return owner.work->issue_if_ready(call); });
  if (!issued) return std::nullopt;
  return api::event_access::make(std::move(issued));
}

bool try_check_after(const sycl::event &done, std::function<void()> check) {
  const auto subject = std::make_shared<core::command_ref>(api::event_access::command_of(done));
  core::command *const issued = subject->get();
  if (!issued || !issued->has(core::command::issued) || !issued->errors) return false;
  issued->errors->check_after({subject, &issued->end}, std::move(check));
  return true;
}

} // namespace sheaf
