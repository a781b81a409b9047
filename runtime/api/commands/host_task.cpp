// Host tasks and native commands, which both call the user's code with an interop_handle.
#include "runtime/api/commands/closure.hpp"
#include "runtime/api/commands/handler.hpp"
#include "runtime/api/commands/interop_state.hpp"
#include "runtime/backends/interface/worker_team.hpp"
#include "runtime/core/hooks.hpp"
#include "support/processor/instructions.hpp"
#include "support/system/recycled.hpp"

#include <sheaf/library_command.hpp>

namespace sycl {
namespace detail {

namespace {

thread_local const interop_state *t_running = nullptr;

/// Setting the modes is slow, and they seldom differ.
std::uint64_t exchange_float_modes(std::uint64_t wanted) noexcept {
  const std::uint64_t before = sheaf::float_modes();
  if (before != wanted) sheaf::set_float_modes(wanted);
  return before;
}

/// A stream may still hold it when its operation has gone.
class user_callable {
public:
  user_callable(queue_impl &queue, std::size_t bytes, std::size_t alignment)
      : body(bytes, alignment), m_device(queue.where), m_owner(queue.work.get()),
        m_errors(m_owner->errors) {}

  /// Returns the timeline whose native queue the task has asked for, if any.
  core::timeline *call_as_task(core::queue &owner) noexcept {
    interop_state state{m_device, &owner, addresses};
    if (std::exception_ptr thrown = call(state)) owner.errors->report(std::move(thrown));
    return state.native_timeline;
  }

  /// If `errors` is null, they go to the queue that the command was given to.
  void call_on_stream(native_handle stream, core::mailbox *errors = nullptr) noexcept {
    interop_state state{m_device, m_owner, addresses, stream};
    if (std::exception_ptr thrown = call(state))
      (errors ? *errors : *m_errors).report(std::move(thrown));
  }

  void call_for_graph(sheaf::backend::native_recorder &recorder) {
    interop_state state{m_device, m_owner, addresses, recorder.native_stream(), nullptr, &recorder};
    if (const std::exception_ptr thrown = call(state)) std::rethrow_exception(thrown);
  }

  closure body;
  void (*invoke)(void *closure, const interop_handle &handle) = nullptr;
  accessor_addresses addresses;

private:
  std::exception_ptr call(interop_state &state) noexcept {
    std::exception_ptr thrown;
    const interop_state *const outer = std::exchange(t_running, &state);
    const std::uint64_t threads_modes = exchange_float_modes(m_float_modes);
    try {
      const published_accessors visible(addresses);
      invoke(body.get(), impl_access::make<interop_handle>(&state));
    } catch (...) {
      thrown = std::current_exception();
    }
    exchange_float_modes(threads_modes);
    t_running = outer;
    return thrown;
  }

  device_impl &m_device;
  core::queue *const m_owner;
  const std::shared_ptr<core::mailbox> m_errors;
  /// The submitter's rounding and flushing, so that it never matters which thread runs the task.
  const std::uint64_t m_float_modes = sheaf::float_modes();
};

class host_task_operation final : public core::operation,
                                  public sheaf::recycled<host_task_operation> {
public:
  host_task_operation(queue_impl &queue, std::size_t bytes, std::size_t alignment)
      : task(std::allocate_shared<user_callable>(sheaf::recycling_allocator<user_callable>(), queue,
                                                 bytes, alignment)) {
    name = "host task";
    runs_on = place::host_thread;
    is_up_to_user = true;
  }

  std::string describe() const override {
    return is_library_call ? name : "a " + std::string(name);
  }

  void put_on_stream() noexcept {
    runs_on = place::stream;
    is_up_to_user = false;
    has_unknown_writes = true;
  }

  void enqueue(sheaf::backend::stream &stream) override { replay(stream, nullptr); }
  void replay(sheaf::backend::stream &stream,
              const std::shared_ptr<core::mailbox> &errors) override {
    stream.add_native({[task = task, errors](native_handle handle) {
                         task->call_on_stream(handle, errors.get());
                       },
                       &touches, is_library_call});
  }

  void run(core::queue &owner) override {
    if (takes_interop_handle) owner.where.driver.prepare_thread_for_interop();
    if (core::timeline *const used = task->call_as_task(owner)) used->drain();
    for (accessor_memory &each : task->addresses)
      if (each.shown) each.shown.reset();
  }

  const std::shared_ptr<user_callable> task;
  bool takes_interop_handle = false;
  bool is_native = false;
  bool is_library_call = false;
  std::vector<sheaf::backend::strided_copy> touches;
};

/// What a native command did when its graph was finalized.
class recorded_native_operation final : public core::operation {
public:
  recorded_native_operation(std::shared_ptr<operation> original,
                            std::unique_ptr<sheaf::backend::graph> recorded)
      : operation(*original), m_original(std::move(original)), m_recorded(std::move(recorded)) {}

  std::string describe() const override { return m_original->describe(); }
  void enqueue(sheaf::backend::stream &stream) override { m_recorded->launch(stream); }

private:
  /// The recorded work may use what the callable owns.
  const std::shared_ptr<operation> m_original;
  const std::unique_ptr<sheaf::backend::graph> m_recorded;
};

/// Without an interop_handle, the only way to use a device accessor in a task is on the host.
void move_accessors_to_host(handler_impl &group) {
  std::ranges::for_each(group.requirements, handler_impl::move_to_host);
}

void finish_host_task(handler_impl &group) {
  auto &work = static_cast<host_task_operation &>(*group.work);
  if (!work.takes_interop_handle) move_accessors_to_host(group);
  user_callable &task = *work.task;
  // A back end's own handle to a buffer must last as long as the work that uses it.
  if (work.is_native && !group.requirements.empty() && group.owner.where.driver.natives())
    work.has_user_objects = true;
  task.addresses.reserve(group.requirements.size());
  for (const handler_impl::requirement &each : group.requirements)
    task.addresses.push_back({each.identity, each.memory.first, each.buffer->bytes});
}

} // namespace

std::optional<native_handle> stream_of_native_command(const core::queue &owner) noexcept {
  return t_running && t_running->owner == &owner ? t_running->stream : std::nullopt;
}

std::shared_ptr<core::operation> record_native_command(const std::shared_ptr<core::operation> &work,
                                                       device_impl &where) {
  // A library keeps handles and workspaces for each stream, so it is called at every replay.
  const auto *const native = dynamic_cast<const host_task_operation *>(work.get());
  sheaf::backend::graph_maker *const maker = where.driver.graphs();
  if (!native || !native->is_native || native->is_library_call || !maker) return nullptr;
  try {
    return std::make_shared<recorded_native_operation>(
        work, maker->make_native([&](auto &recorder) { native->task->call_for_graph(recorder); }));
  } catch (const sheaf::backend::error &problem) {
    throw translate(problem.after("finalize cannot record a native command: "));
  }
}

} // namespace detail

void *handler::begin_host_task(std::size_t bytes, std::size_t alignment,
                               bool takes_interop_handle) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  auto work = std::make_unique<detail::host_task_operation>(group.owner, bytes, alignment);
  work->takes_interop_handle = takes_interop_handle;
  if (!takes_interop_handle) detail::move_accessors_to_host(group);
  void *const storage = work->task->body.get();
  group.set_work(std::move(work), detail::node_type::host_task);
  group.finish_work = detail::finish_host_task;
  group.begin_closure();
  return storage;
}

void handler::end_host_task(detail::closure_destructor destroy, host_task_invoker invoke) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  auto &work = static_cast<detail::host_task_operation &>(*group.work);
  work.task->body.destroy = destroy;
  work.has_user_objects = destroy != nullptr;
  work.task->invoke = invoke;
  group.end_closure(false);
}

void handler::make_task_native() {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  auto &work = static_cast<detail::host_task_operation &>(*group.work);
  work.name = "native command";
  work.is_native = true;
  group.kind = detail::node_type::native_command;
  // The CPU has no native queue, so the callable does the work itself, as a host task's does.
  if (group.owner.where.owner.id != backend::ext_oneapi_native_cpu) work.put_on_stream();
}

} // namespace sycl

bool sheaf::commands_are_observed() noexcept { return core::hooks::any(); }

void sheaf::share_among_workers(std::size_t count,
                                const std::function<void(std::size_t, std::size_t)> &body) {
  const sycl::detail::interop_state *const task = sycl::detail::t_running;
  if (count == 0) return;
  if (!task || !task->stream || task->device.owner.id != sycl::backend::ext_oneapi_native_cpu)
    return body(0, count);
  std::bit_cast<backend::worker_team *>(*task->stream)->share(count, body);
}

void sheaf::describe_command(sycl::handler &group, library_command facts) {
  auto *const work = dynamic_cast<sycl::detail::host_task_operation *>(
      sycl::detail::handler_impl::of(group).work.get());
  if (!work)
    sycl::detail::fail(sycl::errc::invalid,
                       "describe_command needs a group with a host task or a native command");
  work->name = facts.name;
  work->is_library_call = true;
  work->is_up_to_user = false;
  if (!work->is_native) return;
  work->put_on_stream();
  work->has_user_objects = facts.needs_callable_until_complete;
  if (!facts.uses) return;
  work->has_unknown_writes = false;
  for (const auto &[first, row_bytes, rows, pitch_bytes, writes] : *facts.uses) {
    backend::strided_copy touch{{}, {}, {row_bytes, rows}};
    (writes ? touch.destination
            : touch.source) = {static_cast<std::byte *>(const_cast<void *>(first)), pitch_bytes};
    work->touches.push_back(touch);
    work->bytes += row_bytes * rows;
  }
}
