// Prints findings, each once, and decides how the process ends.
#pragma once

#include "runtime/checker/sites.hpp"

#include <span>
#include <string_view>
#include <vector>

namespace sheaf::checker {

inline constexpr int status_with_faults = 66;

/// The names are those that reports end with, and that suppressions start with.
enum class fault_kind {
  command_race,
  host_race,
  free_in_use,
  use_after_free,
  bad_free,
  out_of_bounds,
  host_touches_device,
  kernel_touches_host,
  item_race,
  divergent_barrier,
  unwritten_read
};

inline constexpr std::string_view fault_names[] = {
    "command-race", "host-race",         "free-in-use",         "use-after-free",
    "bad-free",     "out-of-bounds",     "host-touches-device", "kernel-touches-host",
    "item-race",    "divergent-barrier", "unwritten-read"};

struct statement {
  place where;
  std::string text;
};

struct finding {
  fault_kind kind;
  statement error;
  /// The first `other_accesses` of these notes tell this fault from others, as `error` does.
  std::vector<statement> notes;
  std::size_t other_accesses = 0;
  std::string fix;
};

/// Reads the settings and the suppressions, and ends the process if they are wrong.
void start_reporting();

/// Later reports name this MPI rank.
void set_rank(unsigned rank);

/// For `before_fork` and `after_fork`.
void lock_reports();
void unlock_reports(bool is_new_process);

/// Ends the process, without passing through the checker's own `_exit`.
[[noreturn]] void exit_now(int status) noexcept;

/// False if the finding is suppressed.
bool report(const finding &found);
/// Whether this is the first call with these arguments. It spares wording a fault twice.
bool is_new(fault_kind kind, site_number one, site_number other);
bool has_reported() noexcept;

/// Prints each distinct text once.
void remark(const std::string &text);
[[noreturn]] void give_up(const std::string &why);

/// Returns only if nothing was reported.
void finish_reporting();

/// A SARIF 2.1.0 log.
std::string to_sarif(std::span<const finding> findings);

} // namespace sheaf::checker
