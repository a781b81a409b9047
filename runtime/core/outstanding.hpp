// The work of the whole process that will end without the user's help: what is on lanes, and what
// is held only by the runtime's own staging. Freeing memory and exiting wait for it.
#pragma once

#include "runtime/backend/device.hpp"
#include "runtime/core/command.hpp"

namespace sheaf::core {

/// Before any work is submitted to it.
void note_device(device &used);

// A held command that is not up to the user is noted until it stops being held.
void note_staging(const command_ref &held);
void forget_staging(const command_ref &settled);

/// The work that was outstanding when it was made. Not thread-safe.
class work_in_flight {
public:
  /// On the devices of `family`; on all if that is null.
  explicit work_in_flight(const backend::platform *family);

  bool poll();
  void wait();

private:
  void take_tails();

  const backend::platform *m_family;
  /// The staging to wait for first is numbered below this. Zero once it is over.
  std::uint64_t m_staging_end;
  std::vector<std::shared_ptr<milestone>> m_tails;
};

} // namespace sheaf::core
