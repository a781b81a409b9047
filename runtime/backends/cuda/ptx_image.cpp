#include "runtime/backends/cuda/ptx_image.hpp"

#include "runtime/backends/interface/error.hpp"
#include "runtime/backends/interface/formats.hpp"
#include "support/early_start.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

namespace sheaf::cuda {
namespace {

using backend::error;
using backend::failure;

[[noreturn]] void refuse_damaged() { throw error(failure::build, "the kernel's PTX is damaged"); }

bool lies_within(std::size_t start, std::size_t length, std::size_t size) {
  return start <= size && length <= size - start;
}

/// Takes a number, and any space after it, from the front of `line`.
std::size_t take_number(std::string_view &line) {
  std::size_t number = 0;
  const auto [end, problem] = std::from_chars(line.data(), line.data() + line.size(), number);
  if (problem != std::errc()) refuse_damaged();
  line.remove_prefix(end - line.data());
  if (line.starts_with(' ')) line.remove_prefix(1);
  return number;
}

std::string_view take_bytes(std::string_view &appendix, std::size_t count) {
  if (count > appendix.size()) refuse_damaged();
  return std::exchange(appendix, appendix.substr(count)).substr(0, count);
}

std::uint64_t take_word(std::string_view &appendix) {
  std::uint64_t word = 0;
  std::memcpy(&word, take_bytes(appendix, sizeof word).data(), sizeof word);
  return word;
}

std::string_view entry_in(std::string_view module) {
  constexpr std::string_view keyword = ".entry ";
  const std::size_t start = module.find(std::string(keyword) + abi::ptx_narrow_entry);
  if (start == std::string_view::npos) refuse_damaged();
  module.remove_prefix(start + keyword.size());
  return module.substr(0, module.find('('));
}

} // namespace

const abi::kernel_image *source_image(const abi::kernel_descriptor &kernel, unsigned capability) {
  const abi::kernel_image *best = nullptr, *neutral = nullptr;
  for (const abi::kernel_image &image : std::span(kernel.images, kernel.image_count))
    if (image.format == abi::image_format::neutral)
      neutral = &image;
    else if (image.format == abi::image_format::ptx && image.target <= capability &&
             (!best || image.target > best->target))
      best = &image;
  return best ? best : neutral;
}

ptx_image::ptx_image(std::string_view image, std::size_t closure_size, unsigned capability) {
  const std::size_t text_end = image.find('\0');
  read_text(image.substr(0, text_end), closure_size);
  starts_early &= capability >= first_card_with_early_starts;
  if (text_end < image.size() - 1) read_appendix(image.substr(text_end + 1), capability);
}

void ptx_image::read_appendix(std::string_view appendix, unsigned capability) {
  const std::uint64_t count = take_word(appendix);
  if (count != 0 && count != strides.size()) refuse_damaged();
  while (likely_strides.size() < count) likely_strides.push_back(take_word(appendix));
  // Machine code runs on later cards of its major version.
  for (std::uint64_t least = capability / 10 * 10; !appendix.empty();) {
    const std::uint64_t card = take_word(appendix), size = take_word(appendix);
    const std::string_view code = take_bytes(appendix, size);
    if (card < least || card > capability) continue;
    cubin = code;
    least = card;
  }
}

void ptx_image::read_text(std::string_view text, std::size_t closure_size) {
  const std::string_view header = abi::ptx_header;
  if (!text.starts_with(header)) throw error(failure::build, "the kernel's PTX has no header");
  text.remove_prefix(header.size());
  const std::size_t version = take_number(text);
  backend::require_readable("the kernel's PTX", version, abi::ptx_format_version);
  reserved_bytes = take_number(text);
  if (version == 1) {
    narrow = wide = text;
    return;
  }

  const std::size_t flags = take_number(text), narrow_length = take_number(text);
  is_coarse = (flags & abi::ptx_is_coarse) != 0;
  prints = (flags & abi::ptx_prints) != 0;
  stacks_groups = (flags & abi::ptx_stacks_groups) != 0;
  starts_early = (flags & abi::ptx_may_start_early) != 0;
  for (std::size_t slots_end = 0; !text.starts_with('\n');) {
    const std::size_t offset = take_number(text), bytes = take_number(text);
    const std::size_t start = take_number(text), length = take_number(text);
    if ((bytes != 4 && bytes != 8) || !lies_within(offset, bytes, closure_size) ||
        start < slots_end || !lies_within(start, length, narrow_length))
      refuse_damaged();
    slots_end = start + length;
    strides.push_back({abi::input_kind::integer, std::uint32_t(offset), std::uint32_t(bytes)});
    slots.emplace_back(start, length);
  }
  if (strides.size() > abi::most_inputs || narrow_length >= text.size()) refuse_damaged();
  narrow = text.substr(1, narrow_length);
  wide = text.substr(1 + narrow_length);
  if (version == abi::ptx_nameless_version) return;
  narrow_entry = entry_in(narrow);
  if (!wide.empty()) wide_entry = entry_in(wide);
}

std::size_t ptx_image::largest_frame() const {
  // As in `.local .align 8 .b8 __local_depot0[4096];`
  std::size_t largest = 0;
  for (std::size_t at = 0; (at = narrow.find("\t.local .align ", at)) != narrow.npos; ++at) {
    std::string_view size = std::string_view(narrow).substr(narrow.find('[', at) + 1);
    largest = std::max(largest, take_number(size));
  }
  return largest;
}

std::string ptx_image::narrow_for_card() const {
  return starts_early ? with_early_start(narrow) : narrow;
}

ptx_image ptx_image::with_strides(std::span<const std::uint64_t> values) const {
  ptx_image copy = *this;
  if (likely_strides.empty() || !std::ranges::equal(values, likely_strides)) copy.cubin.clear();
  copy.likely_strides.clear();
  // From the last, so that the other slots do not move.
  for (std::size_t index = slots.size(); index-- > 0;)
    copy.narrow.replace(slots[index].first, slots[index].second, std::to_string(values[index]));
  return copy;
}

} // namespace sheaf::cuda
