#pragma once

#include <string>

namespace sheaf::trace {

/// Starts SHEAF_TRACE, before there is any queue. "%p" in the path stands for the process id. The
/// file is written when the process ends. Throws std::invalid_argument if the file cannot be
/// created.
void start_trace(std::string path);

/// Throws std::invalid_argument if the file cannot be opened. A second call does nothing.
void start_scheduler_log(const std::string &path);

/// Sends ranges to the profiler whose NVTX library is `tool`. As in NVTX itself, a library that
/// cannot be used is no error. A second call does nothing.
void start_nvtx(const std::string &tool);

} // namespace sheaf::trace
