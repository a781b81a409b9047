// Streams are immediate command lists. In API 1.4 such lists keep no order, so each command waits
// for an event that the command before it signals.
//
// That also lets a command go on a list beside the stream's own, which three kinds of command need:
//   - Intel's driver keeps a fill's pattern until the list is reset.
//   - Once a list has run a kernel that follows pointers to shared memory, the driver moves all
//   such
//     memory to the device for each later command of the list, even for a marker.
//   - The copy engines have lists of their own.
#pragma once

#include "runtime/backends/level_zero/device.hpp"
#include "runtime/backends/level_zero/function.hpp"
#include "runtime/backends/spirv_common/stream.hpp"

#include <sheaf/abi/level_zero.hpp>

namespace sheaf::level_zero {

class marker final : public backend::marker {
public:
  /// `origin` is for a timed marker.
  marker(device &owner, event_ref reached, spirv_common::place where = {}, epoch origin = {})
      : where(where), m_owner(owner), m_event(std::move(reached)), m_origin(origin) {}

  bool reached() override;
  void wait() override;
  std::uint64_t time_ns() override { return m_owner.host_time_of(*m_event->timestamp, m_origin); }
  backend::native_handle native() override { return to_native(m_event->handle); }

  const event_ref &signal() const { return m_event; }

  const spirv_common::place where;

private:
  device &m_owner;
  event_ref m_event;
  epoch m_origin;
};

class stream final : public spirv_common::stream {
public:
  stream(device &owner, ze_command_queue_priority_t priority);
  /// Adopts an immediate command list or a command queue, which the caller keeps alive.
  stream(device &owner, backend::native_handle adopted);

  void prefetch(const void *first, std::size_t bytes) override;
  void advise(const void *first, std::size_t bytes, int advice) override;

  std::unique_ptr<backend::marker> mark(backend::timing kind) override;
  void wait_for(backend::marker &done) override;
  void synchronize() override;
  bool idle() override;
  backend::native_handle native() override;

  /// The caller holds `code.mutex`, and has set the arguments.
  void launch(launchable &code, const spirv_common::sizes &group,
              const spirv_common::sizes &group_count, bool prints);
  using spirv_common::stream::launch;

private:
  /// What the commands up to a marker use.
  struct batch {
    event_ref end;
    std::vector<std::shared_ptr<const void>> in_use;
  };

  /// Where a command goes, and what it signals.
  struct route {
    /// Null for the stream's own list.
    list_ref aside{};
    scope reach = scope::device;
    /// What the command waits for, besides the work so far.
    event_ref awaited{};
    bool prints = false;
  };

  void copy_run(void *to, const void *from, std::size_t bytes) override;
  void transfer_run(void *to, const void *from, std::size_t bytes) override;
  bool copy_box(const backend::strided_copy &copy) override;
  void fill_run(void *first, std::span<const std::byte> pattern, std::size_t bytes) override;
  void run(spirv_common::function &code, const spirv_common::dispatch &work) override;

  template <class Hint> void hint(const Hint &append_hint);

  // The functions below need the lock held, except `enqueue`.
  /// Calls `action(list)`, and sees that what it appends is executed.
  template <class Action> void with_list(const Action &action);
  /// Appends `entry(list, arguments...)` behind the work so far. It signals the new `m_last`.
  template <class Signature, class... Arguments>
  void append(const route &how, event_ref done, const backend::entry_point<Signature> &entry,
              Arguments... arguments);
  void append_barrier(scope reach);
  /// As `append`, with all that must come before and after. Takes the lock.
  template <class Signature, class... Arguments>
  void enqueue(const route &how, const backend::entry_point<Signature> &entry,
               Arguments... arguments);
  /// An event that follows all the work so far, and makes its results visible to the host.
  const event_ref &end_of_work();
  void close_batch();

  device &m_owner;
  const ze_command_queue_priority_t m_priority = ZE_COMMAND_QUEUE_PRIORITY_NORMAL;
  /// Never destroyed while the stream lives: that is not allowed while a list has work. All but the
  /// first are made on first use.
  list_ref m_own_list, m_open_kernels, m_transfers;
  /// Given back after some fills.
  list_ref m_fills;
  unsigned m_fill_count = 0;
  /// One of these two handles is null.
  ze_command_list_handle_t m_list = nullptr;
  ze_command_queue_handle_t m_queue = nullptr;

  event_ref m_last;
  std::vector<std::shared_ptr<const void>> m_in_use;
  /// The last command's lists, unless that is `m_list`. They run on after its event is signalled.
  std::vector<std::shared_ptr<const void>> m_lists;
  std::deque<batch> m_batches;
};

} // namespace sheaf::level_zero
