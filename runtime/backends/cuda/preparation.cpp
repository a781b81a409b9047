#include "runtime/backends/cuda/preparation.hpp"

#include "runtime/backends/cuda/device.hpp"
#include "runtime/jit/background.hpp"
#include "support/system/threads.hpp"

#include <deque>

namespace sheaf::cuda {
namespace {

constexpr std::size_t most_kernels = 512;
constexpr std::size_t most_bytes = 32 << 20;
constexpr std::size_t most_threads = 8;

struct job {
  device &gpu;
  const bool loads;
  std::deque<jit::kernel_copy> kernels{};
  std::atomic<std::size_t> next = 0;

  void work() {
    std::vector<program *> compiled;
    for (std::size_t index = next++; index < kernels.size(); index = next++) try {
        program &first = gpu.general_code_of(kernels[index].descriptor).first_to_run();
        jit::unless_exiting([&] { first.compile_ahead(); });
        compiled.push_back(&first);
      } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): a launch would report it
      }
    // Last, because this may have to wait for the context.
    if (loads)
      for (program *const each : compiled) jit::unless_exiting([&] { each->try_to_load(); });
  }
};

} // namespace

void prepare_in_background(device &gpu, const backend::kernel_walk &each_kernel, bool loads) {
  const auto shared = std::make_shared<job>(gpu, loads);
  std::set<const abi::kernel_image *> seen;
  std::size_t bytes = 0;
  const auto is_within_limits = [&] { return seen.size() <= most_kernels && bytes <= most_bytes; };
  each_kernel([&](const abi::kernel_descriptor &listed) {
    const abi::kernel_descriptor &edition = backend::edition_for(listed, gpu.properties());
    const abi::kernel_image *const image = source_image(edition, gpu.capability());
    if (!image || !seen.insert(image).second) return true;
    bytes += image->size;
    if (is_within_limits()) shared->kernels.emplace_back(edition, *image);
    return is_within_limits();
  });
  if (!is_within_limits()) return;

  // One core is left to the program.
  const std::size_t spare_cores = std::max<std::size_t>(process_cores().size(), 2) - 1;
  for (std::size_t count = std::min({shared->kernels.size(), spare_cores, most_threads}); count > 0;
       --count)
    start_thread("sheaf-prepare", [shared] { shared->work(); });
}

} // namespace sheaf::cuda
