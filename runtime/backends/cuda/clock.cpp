#include "runtime/backends/cuda/clock.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace sheaf::cuda {
namespace {

constexpr std::uint64_t epoch_length_ns = 1'000'000'000;

} // namespace

std::uint64_t host_time_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

epoch::epoch(context &gpu, stream_handle idle_stream, std::shared_ptr<epoch> previous)
    : gpu_(gpu), event_(gpu, backend::timing::timed), recorded_ns_(host_time_ns()),
      previous_(std::move(previous)) {
  gpu.call(gpu.api.event_record, event_.handle, idle_stream);
  if (previous_) return;
  // Read afterwards, so that no command seems to start before it was submitted.
  gpu.call(gpu.api.event_synchronize, event_.handle);
  time_ns_ = host_time_ns();
}

std::uint64_t epoch::settle() {
  const std::lock_guard lock(mutex_);
  if (previous_) {
    gpu_.call(gpu_.api.event_synchronize, event_.handle);
    // The two clocks drift, and the device's must not fall behind.
    time_ns_ = std::max(previous_->time_of(event_.handle), recorded_ns_);
    previous_.reset();
  }
  return time_ns_;
}

bool epoch::try_to_settle() {
  if (!gpu_.is_done(gpu_.api.event_query, event_.handle)) return false;
  settle();
  return true;
}

std::uint64_t epoch::time_of(event_handle event) {
  const std::uint64_t start = settle();
  float milliseconds = 0;
  gpu_.call(gpu_.api.event_elapsed, &milliseconds, event_.handle, event);
  return start + std::llround(milliseconds * 1e6);
}

std::shared_ptr<epoch> clock::current_epoch() {
  const std::lock_guard lock(mutex_);
  if (!stream_) gpu_.call(gpu_.api.stream_create, &stream_, stream_non_blocking);
  if (!current_ ||
      (host_time_ns() - current_->recorded_ns() > epoch_length_ns && current_->try_to_settle()))
    current_ = std::make_shared<epoch>(gpu_, stream_, current_);
  return current_;
}

} // namespace sheaf::cuda
