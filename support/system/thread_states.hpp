// What the process's other threads are doing, for telling a deadlock from a long wait.
#pragma once

#include "support/system/threads.hpp"

#include <optional>
#include <string>

namespace sheaf {

std::string name_of_thread(thread_id thread);

/// Whether the thread waits for anything at all. A guess, for choosing when to add threads.
bool is_asleep(thread_id thread);

/// Whether the thread waits for the clock, another thread or a child process.
bool is_resting(thread_id thread);

/// Nothing unless the thread is certainly in a sleep that only another thread of this process can
/// end. The text differs once the thread has run.
std::optional<std::string> endless_sleep_of(thread_id thread);

} // namespace sheaf
