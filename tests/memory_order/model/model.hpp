// The model checker, as the code under test sees it.
//
// That code is a shared library, the *subject*. Its accesses to memory and its calls to the C
// library arrive here, and Relacy decides which thread runs and which store each load reads.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace sheaf::model {

/// The address in the subject that a call came from.
using site = const void *;

struct access {
  const void *address;
  std::size_t bytes;
  site from;
};

/// A static object of the subject. `body` runs once in each execution, on thread 0.
struct scenario {
  scenario(const char *name, void (*body)()) noexcept;

  const char *const name;
  void (*const body)();
  const scenario *const next;
};

/// Ends the process with a report of the current execution.
[[noreturn]] void fail(const char *why, site first = nullptr, site second = nullptr);
/// A number below `limit`, which the search varies.
unsigned choose(unsigned limit);

// Memory.
void read(access);
void write(access);
enum class update_kind { exchange, add, subtract, bit_and, bit_or };
std::uint64_t load(access, std::memory_order);
void store(access, std::uint64_t value, std::memory_order);
/// These two return the value that they found.
std::uint64_t update(access, update_kind, std::uint64_t operand, std::memory_order);
std::uint64_t compare_exchange(access, std::uint64_t expected, std::uint64_t desired,
                               std::memory_order success, std::memory_order failure);
void fence(site, std::memory_order);

/// No address is given out twice in one execution, and new memory is zero.
void *allocate(std::size_t bytes, std::size_t alignment);
/// Ignores memory that did not come from `allocate`.
void release(void *first, site);

// Threads.
inline constexpr int most_threads = 10;
/// Zero outside an execution.
int this_thread();
int start_thread(void *(*body)(void *), void *argument);
void join(int thread);
/// Lets any other thread run now.
void allow_switch();
/// Says that this thread is waiting for another.
void yield();
/// Sleeps until `wake` names the key. Neither call orders memory, or lets another thread in first.
void sleep_on(const void *key);
void wake(const void *key, int threads = most_threads);
/// Moves the clock on, by a step that the search varies.
std::uint64_t next_microsecond();

} // namespace sheaf::model
