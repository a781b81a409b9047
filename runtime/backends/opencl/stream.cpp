#include "runtime/backends/opencl/stream.hpp"

namespace sheaf::opencl {
namespace {

/// A query that fails counts as the event's failure.
cl_int status_of(cl_event event) {
  cl_int status = CL_COMPLETE;
  const cl_int result =
      api.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return result == CL_SUCCESS ? status : result;
}

/// The event's final status, or why it could not be waited for.
cl_int wait_for_status(cl_event event) {
  const cl_int result = api.clWaitForEvents(1, &event);
  const cl_int status = status_of(event);
  return status > CL_COMPLETE ? result : status;
}

/// After a failed command OpenCL promises nothing about the context.
bool is_final(device &owner, cl_int status) {
  if (status < CL_COMPLETE) owner.lose(describe(status, "a command"), status);
  if (status != CL_COMPLETE) return false;
  owner.check_results();
  return true;
}

bool is_final_for_user(cl_int status) {
  if (status < CL_COMPLETE)
    throw backend::error(backend::failure::runtime, describe(status, "the cl_event"), status);
  return status == CL_COMPLETE;
}

} // namespace

bool marker::reached() {
  if (m_owner.is_lost()) m_owner.require_usable();
  return m_owner.driver_has_stopped() || where.note(is_final(m_owner, status_of(event())));
}

void marker::wait() {
  if (m_owner.is_lost()) m_owner.require_usable();
  if (m_owner.driver_has_stopped()) return;
  where.note(is_final(m_owner, wait_for_status(event())));
}

std::uint64_t marker::time_ns() {
  m_owner.require_usable();
  return m_owner.host_time_of(event(), m_queued_ns);
}

bool adopted_marker::reached() {
  return api.shutdown.is_over() || is_final_for_user(status_of(m_event.get()));
}

void adopted_marker::wait() {
  if (!api.shutdown.is_over()) is_final_for_user(wait_for_status(m_event.get()));
}

std::uint64_t adopted_marker::time_ns() {
  throw backend::error(backend::failure::not_supported, "this cl_event was not timed by Sheaf");
}

stream::stream(device &owner)
    : spirv_common::stream(owner, /*is_exposed=*/false), m_owner(owner),
      m_untimed(owner.make_queue(0)), m_queue(m_untimed.get()), m_is_adopted(false) {}

stream::stream(device &owner, cl_command_queue adopted)
    : spirv_common::stream(owner, /*is_exposed=*/true), m_owner(owner), m_queue(adopted),
      m_is_adopted(true) {}

template <class Command> void stream::enqueue_locked(const Command &command) {
  m_owner.require_usable();
  // Asked each time, because the user may have replaced the queue by another at the same address.
  const bool is_out_of_order =
      m_is_adopted &&
      (ask<cl_command_queue_properties>(api.clGetCommandQueueInfo, m_queue, CL_QUEUE_PROPERTIES) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  if (is_out_of_order) call(api.clEnqueueBarrierWithWaitList, m_queue, 0, nullptr, nullptr);

  cl_event done = nullptr;
  command(m_queue, &done);
  if (done) m_last = counted(done);
  if (is_out_of_order) api.clEnqueueBarrierWithWaitList(m_queue, 0, nullptr, nullptr);
  // A driver may hold work back until its own queue is flushed or waited for. Polling its event,
  // or waiting for it on another queue, would then never end.
  if (const cl_int result = api.clFlush(m_queue); result != CL_SUCCESS)
    m_owner.lose(describe(result, api.clFlush.symbol), result);
}

template <class Command> void stream::enqueue(const Command &command) {
  const spirv_common::stream::command in_progress(m_progress);
  const std::lock_guard lock(m_mutex);
  enqueue_locked(command);
}

void stream::copy_run(void *to, const void *from, std::size_t bytes) {
  if (to == from) return; // Drivers refuse such a copy as an overlap.
  enqueue([&](cl_command_queue queue, cl_event *done) {
    m_owner.within().copy(queue, to, from, bytes, done);
  });
}

void stream::fill_run(void *first, std::span<const std::byte> pattern, std::size_t bytes) {
  enqueue([&](cl_command_queue queue, cl_event *done) {
    m_owner.within().fill(queue, first, pattern, bytes, done);
  });
}

void stream::prefetch(const void *first, std::size_t bytes) {
  if (m_owner.properties().type == backend::device_type::cpu) return;
  enqueue([&](cl_command_queue queue, cl_event *done) {
    m_owner.within().migrate(queue, first, bytes, done);
  });
}

void stream::launch(launchable &code, const grid &shape) {
  // The command begins first, so no block that the kernel is told of is freed before the launch.
  const command in_progress(m_progress);
  m_owner.within().allow_indirect_access(code.kernel.get(), m_owner.svm,
                                         code.follows_shared_pointers, code.memory_seen);
  enqueue([&](cl_command_queue queue, cl_event *done) {
    call(api.clEnqueueNDRangeKernel, queue, code.kernel.get(), shape.dimensions, shape.offset,
         shape.items.data(), shape.group, 0, nullptr, done);
  });
}

void stream::run(spirv_common::function &compiled, const spirv_common::dispatch &work) {
  auto &code = static_cast<function &>(compiled);
  grid shape{.dimensions = work.dimensions,
             .group = work.is_group_free ? nullptr : work.group.data()};
  for (unsigned axis = 0; axis < 3; ++axis)
    shape.items[axis] = work.group[axis] * work.group_count[axis];

  const std::lock_guard lock(code.mutex);
  const spirv_common::launch_argument first(work.parameters, code.header);
  code.set_value(abi::spirv_launch_argument, first.words.data(), first.bytes);
  if (work.spilled_closure)
    m_owner.within().set_pointer(code.kernel.get(), abi::spirv_closure_argument,
                                 work.spilled_closure);
  else
    code.set_value(abi::spirv_closure_argument, work.closure.data(), work.closure.size());
  if (work.local_bytes != 0) code.set_local(abi::spirv_local_argument, work.local_bytes);
  for (cl_uint index = code.first_pointer_argument(); const void *const address : work.pointers)
    m_owner.within().set_pointer(code.kernel.get(), index++, address);
  launch(code, shape);
}

// Only a queue that was created for profiling has timers, and they slow every command. So a stream
// moves to such a queue when it first needs one.
void stream::switch_to_timed_queue() {
  if (m_timed || m_is_adopted) return;
  counted<cl_command_queue> timed = m_owner.make_queue(CL_QUEUE_PROFILING_ENABLE);
  if (const cl_event last = m_last.get())
    call(api.clEnqueueBarrierWithWaitList, timed.get(), 1, &last, nullptr);
  m_timed = std::move(timed);
  m_queue = m_timed.get();
}

counted<cl_event> stream::end_of_work(bool needs_new_event) {
  if (needs_new_event || m_is_exposed)
    enqueue_locked([](cl_command_queue queue, cl_event *done) {
      call(api.clEnqueueMarkerWithWaitList, queue, 0, nullptr, done);
    });
  return counted<cl_event>::share(m_last.get());
}

std::unique_ptr<backend::marker> stream::mark(backend::timing kind) {
  m_owner.require_usable();
  const bool is_timed = kind == backend::timing::timed;
  if (m_is_exposed) const command users_work(m_progress);
  const std::lock_guard lock(m_mutex);
  if (is_timed) switch_to_timed_queue();
  counted<cl_event> end = end_of_work(is_timed || !m_last);
  return std::make_unique<marker>(m_owner, std::move(end), here(), is_timed ? m_owner.now_ns() : 0);
}

void stream::wait_for(backend::marker &done) {
  const cl_event awaited = static_cast<marker &>(done).event();
  const spirv_common::place &other = static_cast<marker &>(done).where;
  enqueue([&](cl_command_queue queue, cl_event *end) {
    call(api.clEnqueueBarrierWithWaitList, queue, 1, &awaited, end);
    m_progress.follow(*other.line, other.position);
  });
}

// Not clFinish, which reports no failed command, and may wait for work that is enqueued later.
void stream::synchronize() {
  if (m_owner.driver_has_stopped()) return;
  std::unique_lock lock(m_mutex);
  marker end(m_owner, end_of_work(false), here());
  lock.unlock();
  if (end.event())
    end.wait();
  else
    end.where.note(true);
}

bool stream::idle() {
  if (m_owner.driver_has_stopped()) return true;
  std::unique_lock lock(m_mutex);
  marker last(m_owner, counted<cl_event>::share(m_last.get()),
              m_is_exposed ? spirv_common::place{} : here());
  const bool is_exposed = m_is_exposed;
  lock.unlock();
  return (!last.event() || last.reached()) && (!is_exposed || is_users_work_done());
}

backend::native_handle stream::native() {
  const std::lock_guard lock(m_mutex);
  // Switches now, because the handle must not change later.
  switch_to_timed_queue();
  m_is_exposed = true;
  return to_native(m_queue);
}

} // namespace sheaf::opencl
