// What the parts of the model checker know of each other.
#pragma once

#include "tests/memory_order/model/model.hpp"

#include <span>

namespace sheaf::model {

// threads.cpp
/// Runs `body` on this thread, and then the threads that it has started until they all sleep.
void execute(void (*body)());
/// False while the subject is being loaded, when nothing is checked.
bool is_executing();
/// The execution is over, and the order in which its threads end is of no interest.
bool is_ending();

// memory.cpp
void forget_accesses();

// subject.cpp
const scenario *first_scenario();
/// Keeps the subject's variables and heap as they are now, for `restore_subject`.
void save_subject();
void restore_subject();
bool is_released(const void *address);
/// From the start of the subject's file, as a symboliser wants it.
std::uintptr_t offset_of(site);

// orders.cpp
/// From now on the operation at that offset is no stronger than `limit`: acq_rel or relaxed.
void weaken(std::uintptr_t offset, std::memory_order limit);
/// The order that the model is to use for this operation.
std::memory_order order_at(site, std::memory_order written);
/// Prints a line for each atomic operation that has run.
void print_sites();

// report.cpp
void begin_report();
void record(const char *action, const access &, std::uint64_t value);
std::uint64_t executions();

} // namespace sheaf::model
