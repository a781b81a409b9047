#include "runtime/backends/cuda/discover.hpp"

#include "runtime/backends/cuda/device.hpp"

namespace sheaf::cuda {
namespace {

/// Earlier cards lack PTX's memory model, and threads of a warp that make progress on their own.
constexpr unsigned oldest_capability = 70;

} // namespace

backend::platform discover(const settings &chosen) {
  const auto shared = std::make_shared<session>(chosen.cuda_driver);
  const driver &api = shared->api();
  backend::platform found{
      "NVIDIA CUDA", "NVIDIA Corporation", "CUDA " + version_text(api.version), {}};
  int count = 0;
  api.call(api.device_count, &count);

  std::string why_none = "the NVIDIA driver reports no GPU";
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      int handle = 0;
      api.call(api.device_get, &handle, ordinal);
      auto card = std::make_unique<device>(shared, handle, chosen);
      if (card->capability() >= oldest_capability)
        found.devices.push_back(std::move(card));
      else
        why_none = card->properties().name + " has compute capability " +
                   card->properties().version + ", and Sheaf needs 7.0 or later";
    } catch (const backend::error &problem) {
      why_none = problem.what(); // One broken card must not hide the others.
    }
  }
  if (found.devices.empty()) throw backend::error(backend::failure::not_supported, why_none);
  return found;
}

} // namespace sheaf::cuda

std::vector<sheaf::backend::platform> sheaf::backend::discover_cuda() {
  std::vector<platform> platforms;
  platforms.push_back(cuda::discover(settings::current()));
  return platforms;
}
