// The runtime's own threads, for work that blocks: host tasks, staged copies and watching
// timelines.
//
// A host task may wait for a later one, so no fixed number of threads is enough. Up to the number
// of cores threads start at once. Beyond that one more starts only when the jobs have stopped
// moving, or when a job waits for a command, which keeps a thousand short tasks from becoming a
// thousand threads.
#pragma once

#include "support/system/threads.hpp"

#include <functional>

namespace sheaf::core {

enum class urgency : bool { ordinary, at_once };

/// Runs `job`, which must not throw, on another thread. If the process has no such thread and
/// cannot start one, the caller runs the job.
void run_on_host_thread(std::function<void()> job, urgency how = urgency::ordinary);

/// For a thread that waits or polls: runs a job for which the system refuses a thread. False if
/// there is no such job.
bool run_stranded_host_job();

/// Lives while a thread sleeps until a command moves. If the thread is running a job, another
/// thread takes its place.
class blocked_thread {
public:
  blocked_thread() noexcept;
  blocked_thread(const blocked_thread &) = delete;
  blocked_thread &operator=(const blocked_thread &) = delete;
  ~blocked_thread();
};

/// Whether any job is waiting or running, apart from the caller's own.
bool host_threads_are_busy();
bool is_idle_host_thread(thread_id thread);

} // namespace sheaf::core
