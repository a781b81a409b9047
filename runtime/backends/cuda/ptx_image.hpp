// Reads the PTX images that <sheaf/abi/ptx.hpp> describes.
#pragma once

#include <sheaf/abi/ptx.hpp>
#include <sheaf/abi/variants.hpp>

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

  /// A copy that is right only for launches whose strides have these values.
  ptx_image with_strides(std::span<const std::uint64_t> values) const;

  /// The dynamic shared memory that comes before the local accessors.
  std::size_t reserved_bytes = 0;
  bool is_coarse = false, prints = false;
  /// The module that holds each entry.
  std::string narrow, wide;
  std::vector<abi::kernel_input> strides;
  /// The start and length of each stride's slot in `narrow`.
  std::vector<std::pair<std::size_t, std::size_t>> slots;
};

} // namespace sheaf::cuda
