// Allocations. All kinds are host pages, which is what lets an OpenCL CPU runtime reach them.
#pragma once

#include "tests/level_zero/driver/state.hpp"

namespace test_ze {

struct allocation : object {
  allocation() : object("allocation") {}

  ze_memory_type_t type = ZE_MEMORY_TYPE_UNKNOWN;
  char *first = nullptr;
  std::size_t bytes = 0;
  /// Null for host memory, and may be for shared memory.
  std::shared_ptr<device> owner;
  std::uint64_t id = 0;
  bool is_resident = false;
};

/// Null for pageable memory. One that was freed lately is found too.
std::shared_ptr<allocation> allocation_at(const void *address);

/// The same, for bytes that a command will touch: they must be within its reach.
std::shared_ptr<allocation> reachable_allocation(const void *first, std::size_t bytes,
                                                 const context &from, const device &by);

std::uint64_t device_memory_bytes();

/// Whether the devices are like Intel's discrete GPUs, whose shared memory is either the host's or
/// the device's.
bool shared_memory_moves();
/// Takes all shared memory from the host, until a thread touches it.
void move_shared_memory();

void offer_residency(ze_context_dditable_t *table);

} // namespace test_ze
