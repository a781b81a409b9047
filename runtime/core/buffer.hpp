// The memory behind a buffer and its sub-buffers, and the order of the commands that use it.
//
// The bytes are cut into segments at the edges of sub-buffers, so disjoint ones never wait for each
// other. Each segment knows where it is up to date, and which commands have read it since it was
// last written.
#pragma once

#include "runtime/backends/interface/regions.hpp"
#include "runtime/core/checker.hpp"
#include "runtime/core/host_window.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/core/shutdown.hpp"

#include <map>
#include <optional>
#include <ranges>

namespace sheaf::core {

class buffer_storage;

struct buffer_use {
  buffer_storage *storage;
  std::size_t first;
  std::size_t last;
  /// The device whose memory is used, or null for host memory.
  device *space;
  bool writes;
  /// The use does not need the old contents.
  bool discards;
};

/// `first` is where the used part lies.
inline checked_buffer_use as_checked(const buffer_use &use, const std::byte *first) {
  return {use.storage, use.first, first, use.last - use.first, use.writes};
}

/// The memory that kernels on `where` use.
inline device *space_of(device &where) {
  return where.properties.shares_host_memory ? nullptr : &where;
}

/// Thread-safe. Its destructor never blocks: the memory outlives its users.
class buffer_storage {
public:
  struct options {
    std::size_t bytes;
    std::size_t alignment;
    /// The first contents, or null. They must last until `wait_for_users` has returned.
    const void *initial;
    /// Whether `initial` may serve as the host's copy.
    bool may_work_in_place;
    /// If set, supplies host memory with the given alignment, or returns null.
    std::function<std::shared_ptr<void>(std::size_t alignment)> allocate;
  };

  explicit buffer_storage(options chosen);
  buffer_storage(const buffer_storage &) = delete;
  buffer_storage &operator=(const buffer_storage &) = delete;
  ~buffer_storage();

  /// Allocates on first use, and throws if memory is short. An empty buffer has no address.
  backend::strided_memory memory_in(device *space);
  /// Has no effect once the host's copy is in use.
  void leave_initial_untouched();
  /// Applies to the memory that is chosen from now on.
  void raise_alignment(std::size_t alignment);

  /// The contents may be needed after the device's driver has shut down, at exit.
  void expect_write_back();

  bool was_written();
  bool has_initial_contents() const { return m_options.initial != nullptr; }
  /// The mailbox of the last queue that wrote the buffer, or null if the mailbox is gone.
  std::shared_ptr<mailbox> writer_errors();
  /// Throws as `refuse_deadlock` does.
  void wait_for_users();
  /// The devices that last wrote the buffer or have read it since. A device may appear repeatedly.
  std::vector<device *> devices_of_users();

  /// As `queue::admit`, after the commands that conflict with `uses` and the copies that bring
  /// their data. Those commands and copies are appended to `dependencies`. `memory_in` must have
  /// been called for every use.
  static command_ref admit(queue &to, std::unique_ptr<operation> &work, std::span<buffer_use> uses,
                           dependency_list &dependencies, barrier kind);

  /// Blocks until the host may make this use, and throws if the data was lost to a failure. The
  /// use lasts until the result is passed to `release`. It is ordered with commands by its whole
  /// range, and with the host's other uses by `window`. Also throws as `refuse_deadlock` does.
  static command_ref acquire(const buffer_use &use, const host_window &window,
                             const void *accessor = nullptr);
  static void release(command_ref held);

private:
  struct replica {
    device *space;
    /// The command that wrote this replica or copies the data into it, or null.
    command_ref source;
    /// Set at exit. It is as large as the buffer, and holds this segment's bytes from the device.
    std::shared_ptr<std::byte[]> rescued{};
  };
  /// The host's use, which is complete once it is released.
  struct lease {
    command_ref held;
    bool writes;
    host_window window;
  };
  struct segment {
    /// The first replica was written, and the others are copies. Empty if nothing has been written.
    recycled_vector<replica> replicas;
    std::vector<command_ref> readers;
    /// The host's uses since a command last wrote the segment. Those that write come first.
    std::vector<lease> leases;
  };
  /// By their first bytes.
  using segment_map = std::map<std::size_t, segment>;

  std::byte *allocate_in(device *space);
  std::byte *allocate_on_host();
  backend::strided_memory side_in(device *space, std::size_t offset);
  segment_map::iterator split_at(std::size_t offset);
  command_ref bring(segment_map::iterator part, device *space);
  std::ranges::subrange<segment_map::iterator> segments_of(const buffer_use &use);
  void follow_commands(const buffer_use &use, dependency_list &dependencies);
  void follow_leases(const buffer_use &use, const host_window *window,
                     dependency_list &dependencies);
  void record(const buffer_use &use, const command_ref &user);
  void record_lease(const buffer_use &use, const lease &added);
  void refuse_deadlock_of(const buffer_use &use, const host_window &window);
  std::vector<command_ref> users() const;
  std::size_t end_of(segment_map::const_iterator part) const;
  void rescue();

  options m_options;
  std::mutex m_mutex;
  std::byte *m_host = nullptr;
  std::shared_ptr<void> m_own_host_memory;
  std::optional<backend::known_region> m_region_in_place;
  std::vector<std::pair<device *, std::shared_ptr<void>>> m_device_memory;
  segment_map m_segments;
  bool m_was_written = false;
  bool m_expects_write_back;
  /// Set by the first allocation on a device.
  std::optional<before_drivers_stop> m_rescuer;
  std::weak_ptr<mailbox> m_writer_errors;
};

} // namespace sheaf::core
