#include "runtime/backends/cuda/ptx_image.hpp"

#include "runtime/backend/error.hpp"

#include <charconv>
#include <span>

namespace sheaf::cuda {

using backend::error;
using backend::failure;

const abi::kernel_image &choose_image(const abi::kernel_descriptor &kernel, unsigned capability,
                                      const std::string &device_name) {
  const abi::kernel_image *best = nullptr;
  std::string too_new;
  for (const abi::kernel_image &image : std::span(kernel.images, kernel.image_count)) {
    if (image.format != abi::image_format::ptx) continue;
    if (image.target > capability)
      too_new = "sm_" + std::to_string(image.target);
    else if (!best || image.target > best->target)
      best = &image;
  }
  if (best) return *best;

  const std::string own = "sm_" + std::to_string(capability);
  if (!too_new.empty())
    throw error(failure::kernel_not_supported,
                "the kernel was compiled for " + too_new + ", and " + device_name + " is " + own +
                    ". Compile with -fsycl-targets=nvidia_gpu_" + own);
  throw error(failure::kernel_not_supported,
              "the kernel was not compiled for " + device_name +
                  ". Compile with -fsycl-targets=nvptx64-nvidia-cuda, or run on the CPU with "
                  "ONEAPI_DEVICE_SELECTOR=native_cpu:*");
}

std::size_t reserved_local_bytes(std::string_view ptx) {
  const auto read_number = [&] {
    std::size_t number = 0;
    const auto [end, problem] = std::from_chars(ptx.data(), ptx.data() + ptx.size(), number);
    if (problem != std::errc() || end == ptx.data() + ptx.size())
      throw error(failure::build, "the kernel's PTX has a damaged header");
    ptx.remove_prefix(end - ptx.data() + 1);
    return number;
  };
  const std::string_view header = abi::ptx_header;
  if (!ptx.starts_with(header)) throw error(failure::build, "the kernel's PTX has no header");
  ptx.remove_prefix(header.size());
  if (const std::size_t version = read_number(); version != abi::ptx_format_version)
    throw error(failure::kernel_not_supported,
                "the kernel's PTX has Sheaf's format " + std::to_string(version) +
                    ", and this libsheaf reads format " + std::to_string(abi::ptx_format_version));
  return read_number();
}

std::string without_entry(std::string ptx, std::string_view entry) {
  const std::size_t first = ptx.find("\n.visible .entry " + std::string(entry) + "(");
  // Braces inside a function are indented.
  const std::string_view closing = "\n}";
  if (const std::size_t last = ptx.find(closing, first); last != std::string::npos)
    ptx.erase(first, last + closing.size() - first);
  return ptx;
}

} // namespace sheaf::cuda
