// Reads the PTX images that <sheaf/abi/ptx.hpp> describes.
#pragma once

#include <sheaf/abi/ptx.hpp>
#include <sheaf/abi/variants.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf::cuda {

/// The kernel's newest PTX that a card of this compute capability runs, or else its neutral IR, or
/// else null.
const abi::kernel_image *source_image(const abi::kernel_descriptor &kernel, unsigned capability);

struct ptx_image {
  /// Throws if the image has a later format, is damaged, or names a field outside the closure.
  /// Keeps only the machine code that best suits a card of that compute capability.
  ptx_image(std::string_view image, std::size_t closure_size, unsigned capability);

  bool has_machine_code() const { return !cubin.empty() && likely_strides.empty(); }

  /// The most private memory that one function of the narrow module declares.
  std::size_t largest_frame() const;
  /// What the driver is given for the narrow entry.
  std::string narrow_for_card() const;

  /// A copy that is right only for launches whose strides have these values.
  ptx_image with_strides(std::span<const std::uint64_t> values) const;

  /// The dynamic shared memory that comes before the local accessors.
  std::size_t reserved_bytes = 0;
  bool is_coarse = false, prints = false, stacks_groups = false;
  /// On this card, the narrow entry waits by itself for the kernel ahead of it.
  bool starts_early = false;
  /// The module that holds each entry.
  std::string narrow, wide;
  std::string narrow_entry = abi::ptx_narrow_entry, wide_entry = abi::ptx_wide_entry;
  std::vector<abi::kernel_input> strides;
  /// The start and length of each stride's slot in `narrow`.
  std::vector<std::pair<std::size_t, std::size_t>> slots;
  /// What the host code was seen to give the strides, or nothing.
  std::vector<std::uint64_t> likely_strides;
  /// Made of `narrow` with the likely strides. May be empty.
  std::string cubin;

private:
  void read_text(std::string_view text, std::size_t closure_size);
  void read_appendix(std::string_view appendix, unsigned capability);
};

} // namespace sheaf::cuda
