#include "runtime/backends/cpu/lowered_image.hpp"

#include "runtime/backends/interface/error.hpp"
#include "runtime/jit/images.hpp"

#include <map>
#include <mutex>

namespace sheaf::backend::cpu {

const abi::cpu_image &lowered_image(const abi::kernel_descriptor &kernel, unsigned level,
                                    std::vector<std::string> options) {
  const jit::image_request wanted{abi::image_format::cpu, level, std::move(options)};
  jit::image made{};
  try {
    made = jit::lower(kernel, wanted);

    // A library that is loaded again brings the same kernels.
    static std::mutex mutex;
    static auto *const loaded = new std::map<cache::digest, abi::cpu_image>;
    const std::lock_guard lock(mutex);
    abi::cpu_image &image = (*loaded)[made.hash];
    if (!image.entry) image = load_image(made.bytes, kernel.name);
    return image;
  } catch (const error &problem) {
    // `lower` logs its own failures.
    if (!made.bytes.empty()) jit::log(kernel, wanted, problem.what());
    throw;
  }
}

} // namespace sheaf::backend::cpu
