// What the test driver knows: contexts, memory, and the work that streams have yet to run.
#pragma once

#include "tests/unit/cuda/test_driver.hpp"

#include <deque>
#include <list>
#include <memory>
#include <mutex>

#include <unistd.h>

namespace sheaf::cuda {

struct opaque_context {
  int card = 0;
  status fault = status::success;
};

struct opaque_stream {
  context_handle owner;
  bool destroyed = false;
  std::deque<std::function<void()>> pending{};
  std::uint64_t finished = 0;
  bool is_captured = false;
};

struct opaque_event {
  context_handle owner;
  bool timed;
  stream_handle stream = nullptr;
  std::uint64_t position = 0;
  std::uint64_t time_ns = 0;
};

struct opaque_function {
  context_handle owner;
  std::string entry;
  std::size_t closure_bytes;
  unsigned registers;
  unsigned static_shared_bytes;
  unsigned max_dynamic_shared_bytes;
  std::size_t module;
};

struct opaque_module {
  std::string ptx;
  unsigned registers;
  std::size_t index;
};

struct opaque_library {
  std::string ptx;
};

struct opaque_kernel {
  library_handle library;
  std::string entry;
};

struct opaque_array {
  array_description description;
  std::size_t row_bytes, rows, slices;
  bool is_level = false;
  bool destroyed = false;
  std::vector<std::byte> texels{};
};

struct opaque_mipmap {
  std::vector<array_handle> levels;
};

} // namespace sheaf::cuda

namespace test_driver {

using namespace sheaf::cuda;

enum class memory { pageable, pinned, managed, device };

struct allocation {
  memory kind;
  std::size_t bytes;
  bool freed = false;
  std::unique_ptr<std::byte[]> storage{};
};

struct state : controls {
  std::recursive_mutex mutex;
  /// The process that called cuInit, or zero.
  pid_t initialised_by = 0;
  bool has_shut_down = false;
  std::map<int, opaque_context> contexts;
  std::list<opaque_stream> streams;
  std::list<opaque_event> events;
  std::list<opaque_module> loaded;
  std::list<opaque_function> functions;
  std::list<opaque_library> libraries;
  std::list<opaque_kernel> kernels;
  std::list<opaque_array> arrays;
  std::list<opaque_mipmap> mipmaps;
  /// Freed blocks stay, so that a later use is recognised.
  std::map<const std::byte *, allocation> allocations;
  std::size_t device_bytes = 0;
  bool last_launch_moves = false;
};

state &the_state();
context_handle &current_context();

/// Records a broken rule, and returns `answer`.
status violate(const std::string &rule, status answer = status::invalid_value);

enum class needs { nothing, init, context };

/// Opens every entry point: logs it, applies an injected failure, and checks what it needs.
status admit(const char *symbol, needs level);

template <class Body> status entry(const char *symbol, needs level, Body body) {
  const std::lock_guard lock(the_state().mutex);
  const status admitted = admit(symbol, level);
  if (admitted != status::success) return admitted;
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
    return status::success;
  } else {
    return body();
  }
}

/// The kind of memory that holds a range. Leaving a block, or using a freed one, is a violation.
memory touch(const void *first, std::size_t bytes);

/// Checks that the last launch's code may start early, and notes that it does.
status start_last_launch_early();

/// Whether a call that waits for the whole GPU would have to.
bool has_work();

status enqueue(stream_handle stream, std::function<void()> work);
void run_until(stream_handle stream, std::uint64_t position);
inline std::uint64_t end_of(stream_handle stream) {
  return stream->finished + stream->pending.size();
}

} // namespace test_driver
