// Markers are CUDA events.
#pragma once

#include "runtime/backends/cuda/clock.hpp"

namespace sheaf::cuda {

class marker final : public backend::marker {
public:
  /// Marks the work in `stream`. It is timed if there is an `origin` to measure from.
  marker(context &gpu, stream_handle stream, kernels_in_flight &kernels,
         std::shared_ptr<epoch> origin);
  /// Adopts an event that stays its owner's.
  marker(context &gpu, event_handle event) : gpu_(gpu), event_(event) {}

  bool reached() override { return ask(gpu_.api.event_query); }
  void wait() override { ask(gpu_.api.event_synchronize); }
  std::uint64_t time_ns() override;
  backend::native_handle native() override {
    return reinterpret_cast<backend::native_handle>(event_);
  }

  event_handle event() const { return event_; }

private:
  bool ask(const entry_point<status(event_handle)> &question);

  context &gpu_;
  std::shared_ptr<epoch> origin_;
  kernels_in_flight *kernels_ = nullptr;
  std::uint64_t position_ = 0;
  std::optional<pooled_event> owned_;
  event_handle event_;
};

} // namespace sheaf::cuda
