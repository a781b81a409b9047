// How much of the machine this process may use.
#pragma once

#include <cstdint>

namespace sheaf {

/// The number of the process's cores, or less under a container's quota.
unsigned usable_cores();

/// The machine's physical memory, or the container's limit if that is less.
std::uint64_t usable_memory_bytes();
/// How much of the usable memory the process could still touch without swapping.
std::uint64_t available_memory_bytes();
/// What the process has touched. Linux leaves out mapped files.
std::uint64_t resident_memory_bytes();

} // namespace sheaf
