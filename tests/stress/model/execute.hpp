// Runs a program through SYCL. A wrong byte, a leak or an unexpected error ends the process.
#pragma once

#include "tests/stress/model/program.hpp"

namespace model {

struct error_report {
  std::string message;
  bool is_out_of_memory = false;
  /// Set for an asynchronous error, as is which call of a handler brought it.
  std::optional<std::size_t> queue = {};
  std::size_t delivery = 0;
};

/// A program that expects faults acts as a careful user: it asks the event or queue that it has
/// waited for about errors, and stops at the first. Until then, all that it sees must be right.
std::vector<error_report> execute(const program &subject);

// The test's `main` defines these.

/// Says why, and how to repeat the test, and ends the process.
[[noreturn]] void fail(const std::string &why);
/// What the devices hold that only a running program needs. Empty if there is nothing.
std::string leftovers_on_devices();

} // namespace model
