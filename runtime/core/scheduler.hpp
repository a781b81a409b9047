// Moves held commands on. There is no scheduler thread and no graph lock: a held command waits for
// one dependency at a time, and whichever thread meets that dependency carries the command further.
//
// A command never completes before its dependencies, even if it fails. So waiting for the last user
// of some memory is waiting for them all.
#pragma once

#include "runtime/core/command.hpp"

namespace sheaf::core {

/// Takes a held command as far as it can go, and then the commands that waited for it. Never waits
/// for other work, and runs none of the user's code.
void advance(command_ref held);

/// Before the first `advance` of a brief staged copy: gives the device a moment to finish what the
/// copy waits for, so that the caller can make the copy and no other thread need wake.
void linger_for_dependencies(command &held);

/// For a command that was issued at once, with user objects.
void clean_up_when_complete(const command_ref &issued);

/// The command whose host task, or closure's destructor, this thread is running. Usually null.
const command *running_command() noexcept;

/// Waits until the command is complete and its closure destroyed. Neither a host task nor a
/// closure's destructor waits for its own command. Throws as `refuse_deadlock` does.
void wait_for(command &subject);

} // namespace sheaf::core
