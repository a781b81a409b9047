// Words each kind of fault, and reports it.
#pragma once

#include "runtime/checker/allocations.hpp"

namespace sheaf::checker {

enum class verb { reads, writes, frees, transfers };

struct touch {
  actor by;
  site_number site;
  verb how;
  /// Numbered group by group in an nd_range.
  std::uint64_t item = 0;
};

struct byte_range {
  /// An offset if the range lies in local memory.
  std::uintptr_t first;
  std::size_t bytes;
  /// Null for local memory, and for the host's plain memory.
  const allocation *owner = nullptr;
  bool is_local = false;
};

void report_race(const touch &one, const touch &other, const byte_range &bytes);
/// `knows` is the clock of the actor in `use`.
void report_freed_memory(const touch &use, const clock &knows, const byte_range &bytes);
void report_outside_allocation(const touch &use, const byte_range &bytes);
void report_outside_array(const touch &use, abi::checked_array kind, std::uint32_t dimension,
                          std::uint64_t index, std::uint64_t extent);
/// `offset` may have wrapped below zero.
void report_outside_memory(const touch &use, const char *what, std::uint64_t offset,
                           std::uint64_t bytes);
void report_host_touching_device(const touch &use, const byte_range &bytes);
/// `other` is a barrier at which the other work-items wait, or zero.
void report_divergence(const touch &first_there, bool is_sub_group, std::size_t arrived,
                       std::size_t expected, site_number other);

// These functions return false if the fault is suppressed.
bool report_kernel_touching_host(const touch &use, const byte_range &bytes);
bool report_double_free(const touch &again, const allocation &subject);
bool report_free_of_no_allocation(const touch &attempt, const byte_range &bytes);
void report_free_in_wrong_context(const touch &attempt, const allocation &subject);

/// The fault is only suspected, since a work-item or command that should have come first may yet
/// write the memory. That is a race, and reported as one.
void suspect_unwritten_read(const touch &use, const byte_range &bytes);
/// Call it when no command is under way.
void report_suspects();

/// A forked child starts with no faults, and with no lock that another thread held.
void before_fork();
void after_fork(bool is_child);

} // namespace sheaf::checker
