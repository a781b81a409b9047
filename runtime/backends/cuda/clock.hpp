// Puts CUDA events on the host's steady clock.
//
// The driver gives only the time between two events, as a `float` of milliseconds, which after a
// minute is good to no more than 4 microseconds. So an event is measured from an epoch, a recent
// event whose time is known, and each epoch from the one before.
#pragma once

#include "runtime/backends/cuda/context.hpp"

#include <optional>

namespace sheaf::cuda {

std::uint64_t host_time_ns();

class epoch {
public:
  /// Only the first epoch, which has no `previous`, waits for the device.
  epoch(context &gpu, stream_handle idle_stream, std::shared_ptr<epoch> previous);

  /// `event` has been reached.
  std::uint64_t time_of(event_handle event);
  /// Works out this epoch's own time if that needs no wait, and says whether it is known.
  bool try_to_settle();

  std::uint64_t recorded_ns() const { return recorded_ns_; }

private:
  std::uint64_t settle();

  context &gpu_;
  pooled_event event_;
  std::uint64_t recorded_ns_;

  std::mutex mutex_;
  /// Null once `time_ns_` is known.
  std::shared_ptr<epoch> previous_;
  std::uint64_t time_ns_ = 0;
};

class clock {
public:
  explicit clock(context &gpu) : gpu_(gpu) {}

  /// For an event that is about to be recorded.
  std::shared_ptr<epoch> current_epoch();

private:
  context &gpu_;
  std::mutex mutex_;
  stream_handle stream_ = nullptr;
  std::shared_ptr<epoch> current_;
};

} // namespace sheaf::cuda
