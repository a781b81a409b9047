// Tells debuggers and profilers about code that is made at run time.
#pragma once

#include <string_view>

namespace sheaf::backend::cpu {

/// `loaded` is an ELF file in its final place, where it stays for ever. gdb and lldb find it in the
/// running process and in a core file. Thread-safe.
void announce_to_debuggers(std::string_view loaded);

/// For code that lies in no file, where perf would find its symbols. Writes /tmp/perf-PID.map.
void announce_to_perf(std::string_view code, std::string_view name);

} // namespace sheaf::backend::cpu
