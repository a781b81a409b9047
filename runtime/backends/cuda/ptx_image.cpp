#include "runtime/backends/cuda/ptx_image.hpp"

#include "runtime/backends/interface/error.hpp"
#include "runtime/backends/interface/formats.hpp"

#include <algorithm>
#include <charconv>

namespace sheaf::cuda {
namespace {

using backend::error;
using backend::failure;

[[noreturn]] void refuse_damaged() { throw error(failure::build, "the kernel's PTX is damaged"); }

/// Takes a number, and any space after it, from the front of `line`.
template <class Number = std::uint32_t> Number take_number(std::string_view &line) {
  Number number = 0;
  const auto [end, problem] = std::from_chars(line.data(), line.data() + line.size(), number);
  if (problem != std::errc()) refuse_damaged();
  line.remove_prefix(end - line.data());
  if (line.starts_with(' ')) line.remove_prefix(1);
  return number;
}

} // namespace

unsigned choose_architecture(const abi::kernel_descriptor &kernel, unsigned capability) {
  unsigned best = 0;
  for (const abi::kernel_image &image : std::span(kernel.images, kernel.image_count))
    if (image.format == abi::image_format::ptx && image.target <= capability)
      best = std::max(best, image.target);
  return best != 0 ? best : capability;
}

ptx_image::ptx_image(std::string_view text, std::size_t closure_size) {
  const std::string_view header = abi::ptx_header;
  if (!text.starts_with(header)) throw error(failure::build, "the kernel's PTX has no header");
  text.remove_prefix(header.size());
  const std::uint32_t version = take_number(text);
  backend::require_readable("the kernel's PTX", version, abi::ptx_format_version);
  reserved_bytes = take_number<std::size_t>(text);
  if (version == 1) {
    narrow = wide = text;
    return;
  }

  const std::uint32_t flags = take_number(text), narrow_length = take_number(text);
  is_coarse = (flags & abi::ptx_is_coarse) != 0;
  prints = (flags & abi::ptx_prints) != 0;
  std::uint64_t slots_end = 0;
  while (!text.starts_with('\n')) {
    const abi::ptx_stride stride{take_number(text), take_number(text), take_number(text),
                                 take_number(text)};
    if ((stride.bytes != 4 && stride.bytes != 8) ||
        std::uint64_t{stride.offset} + stride.bytes > closure_size || stride.slot_start < slots_end)
      refuse_damaged();
    slots_end = std::uint64_t{stride.slot_start} + stride.slot_length;
    strides.push_back(stride);
  }
  text.remove_prefix(1);
  if (strides.size() > abi::most_inputs || slots_end > narrow_length || narrow_length > text.size())
    refuse_damaged();
  narrow = text.substr(0, narrow_length);
  wide = text.substr(narrow_length);
}

ptx_image ptx_image::with_strides(std::span<const std::uint64_t> values) const {
  ptx_image copy = *this;
  // From the last, so that the other slots do not move.
  for (; !copy.strides.empty(); copy.strides.pop_back())
    copy.narrow.replace(copy.strides.back().slot_start, copy.strides.back().slot_length,
                        std::to_string(values[copy.strides.size() - 1]));
  return copy;
}

} // namespace sheaf::cuda
