// The hostile back end: two devices with memory of their own, which do the least that the back-end
// interface promises and end the process when the runtime breaks its side of it.
//
// A program needs nothing from this header to run on it. These calls are for tests that steer it.
#pragma once

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)

namespace hostile {

inline constexpr unsigned device_count = 2;

/// Chooses the schedule from now on. Without this call the seed is SHEAF_HOSTILE_SEED, or else a
/// random one, which is printed.
void reseed(std::uint64_t seed);

/// Chooses the schedule in which work advances only when it is asked about, or nobody calls.
void be_lazy();

/// How much the devices may have allocated at once, between them.
void limit_memory(std::size_t bytes);

enum class fault { out_of_memory, device_lost };

/// Makes a call fail, after `calls` more that could have failed in that way.
void inject(fault kind, std::uint64_t calls);

struct failed_call {
  /// Null if no call has failed.
  const char *name = nullptr;
  unsigned device = 0;
};
/// Withdraws a fault that has not struck.
failed_call end_injection();

struct census {
  std::size_t allocations;
  std::size_t markers;
  std::size_t streams;
};
/// Counts what exists, and checks that no freed memory has been written to.
census take_census();

} // namespace hostile

#pragma GCC visibility pop
