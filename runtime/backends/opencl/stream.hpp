// Streams are in-order command queues, and markers are events.
#pragma once

#include "runtime/backends/opencl/device.hpp"
#include "runtime/backends/spirv_common/stream.hpp"

namespace sheaf::opencl {

class marker final : public backend::marker {
public:
  /// `queued_ns` is zero unless the marker is timed.
  marker(device &owner, counted<cl_event> event, spirv_common::place where,
         std::uint64_t queued_ns = 0)
      : where(where), m_owner(owner), m_event(std::move(event)), m_queued_ns(queued_ns) {}

  bool reached() override;
  void wait() override;
  std::uint64_t time_ns() override;
  backend::native_handle native() override { return to_native(event()); }

  cl_event event() const { return m_event.get(); }

  const spirv_common::place where;

private:
  device &m_owner;
  counted<cl_event> m_event;
  std::uint64_t m_queued_ns;
};

/// An event of the user's. Its failure is not the device's.
class adopted_marker final : public backend::marker {
public:
  explicit adopted_marker(cl_event event) : m_event(counted<cl_event>::share(event)) {}

  bool reached() override;
  void wait() override;
  std::uint64_t time_ns() override;
  backend::native_handle native() override { return to_native(m_event.get()); }

private:
  counted<cl_event> m_event;
};

/// A launch's sizes, as clEnqueueNDRangeKernel takes them.
struct grid {
  cl_uint dimensions = 1;
  spirv_common::sizes items{1, 1, 1};
  /// Null lets the driver pick.
  const std::size_t *group = nullptr;
  const std::size_t *offset = nullptr;
};

class stream final : public spirv_common::stream {
public:
  explicit stream(device &owner);
  /// Adopts a queue, which the caller keeps alive while it is used.
  stream(device &owner, cl_command_queue adopted);

  void prefetch(const void *first, std::size_t bytes) override;

  std::unique_ptr<backend::marker> mark(backend::timing kind) override;
  void wait_for(backend::marker &done) override;
  void synchronize() override;
  bool idle() override;
  backend::native_handle native() override;

  /// The caller holds `code.mutex`, and has set the arguments.
  void launch(launchable &code, const grid &shape);
  using spirv_common::stream::launch;

  device &owner() const { return m_owner; }

private:
  void copy_run(void *to, const void *from, std::size_t bytes) override;
  bool copy_box(const backend::strided_copy &copy) override;
  void fill_run(void *first, std::span<const std::byte> pattern, std::size_t bytes) override;
  void run(spirv_common::function &code, const spirv_common::dispatch &work) override;

  /// Calls `command(queue, &event)`, which enqueues at most one command.
  template <class Command> void enqueue(const Command &command);
  /// As `enqueue`, for a caller that holds the lock.
  template <class Command> void enqueue_locked(const Command &command);
  /// An event that follows all the work so far, or null if there has been none.
  counted<cl_event> end_of_work(bool needs_new_event);
  void switch_to_timed_queue();

  device &m_owner;
  /// Never released while the stream lives: a driver may drop, or wait for, a released queue's
  /// work.
  counted<cl_command_queue> m_untimed, m_timed;
  cl_command_queue m_queue;
  const bool m_is_adopted;
  counted<cl_event> m_last;
};

} // namespace sheaf::opencl
