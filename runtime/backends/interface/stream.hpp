#pragma once

#include "runtime/backends/interface/operations.hpp"
#include "runtime/backends/interface/witness.hpp"

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace sheaf::backend {

/// A driver's handle, such as a CUstream, as an integer.
using native_handle = std::uintptr_t;
inline native_handle to_native(const void *handle) {
  return reinterpret_cast<native_handle>(handle);
}

inline std::uint64_t steady_now_ns() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A point in a stream. It is reached once all earlier work is done and its results are visible to
/// the host. Any thread may use a marker at any time. It may be destroyed before it is reached,
/// also while another stream waits for it, but never outlives its stream.
class marker {
public:
  virtual ~marker() = default;

  /// Never blocks. Like `wait`, throws if earlier work failed; that work is then over. Nothing
  /// holds back what was enqueued after failed work, so work may fail this late only by losing the
  /// device.
  virtual bool reached() = 0;
  virtual void wait() = 0;

  /// When a timed marker was reached, on the clock of `device::now_ns`. Ask only afterwards.
  virtual std::uint64_t time_ns() = 0;

  virtual native_handle native() { return 0; }
};

/// Work that a library or the user does with the back end's own API.
struct native_work {
  /// Is given the stream's native handle. Never throws.
  std::function<void(native_handle)> call;
  /// For the checker: the reads as copies with no destination, and the writes as copies with no
  /// source.
  const std::vector<strided_copy> *touches = nullptr;
  /// A library's call leaves the stream alone once it has returned. The user's may keep the handle.
  bool is_library_call = false;
};

enum class timing : bool { untimed, timed };

/// One in-order line of work on one device. It knows nothing of buffers or accessors: the scheduler
/// has already turned those into addresses and waits.
///
/// Calls only enqueue, and come from one thread at a time, though not always the same one. Work
/// starts without any further call. A description may be destroyed on return; memory it points to
/// outlives the work.
///
/// Nothing in a stream ever waits for the host: the scheduler holds such commands back. The
/// scheduler also learns of completion by waiting on threads of its own, so a back end needs no
/// callbacks. Streams are reused by later queues, and destroyed only when idle.
class stream {
public:
  virtual ~stream() = default;

  /// Only copies for which `device::can_enqueue` holds.
  virtual void copy(const strided_copy &) = 0;
  virtual void fill(const pattern_fill &) = 0;
  virtual void launch(const kernel_launch &) = 0;
  /// `work.call` enqueues on the native stream at once. A back end that has no such stream calls it
  /// in its turn instead.
  virtual void add_native(native_work work) = 0;

  /// A hint that the stream's device will soon use this shared memory.
  virtual void prefetch(const void * /*first*/, std::size_t /*bytes*/) {}
  /// A hint about shared memory, in the driver's own numbering.
  virtual void advise(const void * /*first*/, std::size_t /*bytes*/, int /*advice*/) {}

  /// While tracing, says whose work is enqueued from now on.
  virtual void label(const work_label &) {}

  /// Marks the work enqueued so far. Separate from `launch` because most commands are never waited
  /// for and should not pay for a driver event.
  virtual std::unique_ptr<marker> mark(timing) = 0;

  /// Holds later work until `done` is reached. `done` comes from another stream of the same device.
  virtual void wait_for(marker &done) = 0;

  /// As `mark()->wait()` and `mark()->reached()`, but cheaper. These two functions may be called
  /// from any thread, while another thread enqueues.
  virtual void synchronize() = 0;
  virtual bool idle() = 0;
  /// False if the system refuses the thread that would run the work, so that only a wait runs it.
  virtual bool advances_by_itself() { return true; }

  virtual native_handle native() { return 0; }
};

} // namespace sheaf::backend
