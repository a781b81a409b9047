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

struct compiled_kernel {
  program *code;
  std::uint32_t closure_size;
};

class job {
public:
  explicit job(device &gpu) : m_gpu(gpu) {}

  void work() {
    for (std::size_t index = m_next++; index < kernels.size(); index = m_next++) try {
        const abi::kernel_descriptor &kernel = kernels[index].descriptor;
        program &first = m_gpu.general_code_of(kernel).first_to_run();
        jit::unless_exiting([&] {
          first.compile_ahead();
          if (!leave_for_opener({&first, kernel.closure_size})) first.try_to_load();
        });
      } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): a launch would report it
      }
  }

  /// Call once the context is open. From then on the threads load their own kernels.
  std::vector<compiled_kernel> take_compiled() {
    const std::lock_guard lock(m_mutex);
    m_is_open = true;
    return std::move(m_compiled);
  }

  std::deque<jit::kernel_copy> kernels;

private:
  bool leave_for_opener(compiled_kernel kernel) {
    const std::lock_guard lock(m_mutex);
    if (!m_is_open) m_compiled.push_back(kernel);
    return !m_is_open;
  }

  device &m_gpu;
  std::atomic<std::size_t> m_next = 0;
  std::mutex m_mutex;
  bool m_is_open = false;
  std::vector<compiled_kernel> m_compiled;
};

std::shared_ptr<job> start_compiling(device &gpu, const backend::kernel_walk &each_kernel) {
  auto shared = std::make_shared<job>(gpu);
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
  if (!is_within_limits()) shared->kernels.clear();

  // One core is left to the program.
  const std::size_t spare_cores = std::max<std::size_t>(process_cores().size(), 2) - 1;
  for (std::size_t count = std::min({shared->kernels.size(), spare_cores, most_threads}); count > 0;
       --count)
    start_thread("sheaf-prepare", [shared] { shared->work(); });
  return shared;
}

void start_compiling_mover(device &gpu) {
  start_thread("sheaf-prepare", [&gpu] {
    try {
      jit::unless_exiting([&] { gpu.own_mover().compile_ahead(); });
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): only speed is lost
    }
  });
}

/// Returns a launch that the driver would take, if any kernel gives one.
std::optional<launch_call> load_all(const std::vector<compiled_kernel> &kernels) {
  std::optional<launch_call> sample;
  for (const auto &[code, closure_size] : kernels)
    if (code->try_to_load() && !sample && !code->image().prints)
      sample = {.function = code->function_for(false, 1).handle,
                .grid = {1, 1, 1},
                .block = {1, 1, 1},
                // A closure that lies in device memory is passed as its address.
                .closure =
                    std::vector<std::byte>(std::max<std::size_t>(closure_size, sizeof(void *)))};
  return sample;
}

} // namespace

void prepare_device(device &gpu, const backend::kernel_walk &each_kernel, bool opens) {
  const std::shared_ptr<job> compiling = start_compiling(gpu, each_kernel);
  if (opens) try {
      start_compiling_mover(gpu);
      gpu.gpu().handle();
      // If the other thread has not finished, this waits for it. A launch would pay for the load.
      gpu.own_mover().compile_ahead();
      gpu.own_mover().try_to_load();
      gpu.warm_up_streams(load_all(compiling->take_compiled()));
    } catch (const backend::error &) { // NOLINT(bugprone-empty-catch): the first use reports it
    }
}

} // namespace sheaf::cuda
