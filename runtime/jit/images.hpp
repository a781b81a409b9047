// How a back end gets a kernel's code: from the program, from the disk cache, or by having the
// lowering program make it from the neutral IR.
#pragma once

#include "support/cache/digest.hpp"

#include <sheaf/abi/kernel.hpp>

#include <string>
#include <vector>

namespace sheaf::jit {

struct image_request {
  abi::image_format format;
  /// As in `abi::kernel_image`.
  std::uint32_t target = 0;
  /// `key=value` words that ask for a variant. The program holds no variants.
  std::vector<std::string> options = {};
  /// Nothing waits for the image, so it is made at low priority.
  bool can_wait = false;
};

struct image {
  /// Aligned for any scalar type.
  std::string bytes;
  /// Names the content, as `abi::kernel_image::hash` does.
  cache::digest hash;
};

/// One image of a kernel, for work that may outlast the kernel's library.
class kernel_copy {
public:
  kernel_copy(const abi::kernel_descriptor &original, const abi::kernel_image &image);
  kernel_copy(const kernel_copy &) = delete;
  kernel_copy &operator=(const kernel_copy &) = delete;

  /// Has only the name, the closure's size and the image.
  abi::kernel_descriptor descriptor{};

private:
  std::string m_name, m_bytes;
  abi::kernel_image m_image;
};

/// The kernel's first image of that format, or null.
const abi::kernel_image *find_image(const abi::kernel_descriptor &kernel, abi::image_format format);

/// The program's own image for that format and target, or else the result of `lower`. Not for the
/// CPU, whose embedded images are not bytes.
image image_for(const abi::kernel_descriptor &kernel, const image_request &wanted);

/// Lowers the neutral IR, unless the disk cache has the result. Any thread may call it; nothing is
/// kept in memory. It throws a `backend::error` that names the `-fsycl-targets` value which avoids
/// lowering: `kernel_not_supported` if something is not installed, and otherwise `build`.
image lower(const abi::kernel_descriptor &kernel, const image_request &wanted);

/// Adds a line to SHEAF_LOWERING_LOG.
void log(const abi::kernel_descriptor &kernel, const image_request &wanted,
         const std::string &outcome);

} // namespace sheaf::jit
