// Reads the PTX images that <sheaf/abi/ptx.hpp> describes.
#pragma once

#include <sheaf/abi/ptx.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf::cuda {

/// The architecture of the program's newest PTX which a card of this compute capability runs. If
/// there is none, returns the card's own architecture, to lower the kernel for.
unsigned choose_architecture(const abi::kernel_descriptor &kernel, unsigned capability);

struct ptx_image {
  /// Throws if the text has a later format, is damaged, or names a field outside the closure.
  ptx_image(std::string_view text, std::size_t closure_size);

  /// A copy that has a value in place of each stride, and is right only for narrow launches that
  /// have those values.
  ptx_image with_strides(std::span<const std::uint64_t> values) const;

  /// The dynamic shared memory that comes before the local accessors.
  std::size_t reserved_bytes = 0;
  bool is_coarse = false, prints = false;
  /// The module that holds each entry.
  std::string narrow, wide;
  std::vector<abi::ptx_stride> strides;
};

} // namespace sheaf::cuda
