#include "runtime/backends/cuda/marker.hpp"

#include "runtime/backend/error.hpp"

namespace sheaf::cuda {

marker::marker(context &gpu, stream_handle stream, kernels_in_flight &kernels,
               std::shared_ptr<epoch> origin)
    : gpu_(gpu), origin_(std::move(origin)), kernels_(&kernels), position_(kernels.position()),
      owned_(std::in_place, gpu, origin_ ? backend::timing::timed : backend::timing::untimed),
      event_(owned_->handle) {
  gpu.call(gpu.api.event_record, event_, stream);
}

bool marker::ask(const entry_point<status(event_handle)> &question) {
  if (!gpu_.is_done(question, event_)) return false;
  if (kernels_) kernels_->finished_up_to(position_);
  return true;
}

std::uint64_t marker::time_ns() {
  if (!origin_)
    throw backend::error(backend::failure::not_supported, "this CUDA event was not timed by Sheaf");
  return origin_->time_of(event_);
}

} // namespace sheaf::cuda
