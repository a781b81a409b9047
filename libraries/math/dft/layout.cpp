#include "libraries/math/dft/layout.hpp"

#include <algorithm>
#include <ranges>
#include <span>

namespace sheaf::math::dft {
namespace {

/// False if it meets an element that is already marked.
bool mark_all(std::vector<bool> &marks, std::span<const axis> axes, std::int64_t index) {
  if (axes.empty()) return !marks[index] && (marks[index] = true);
  for (std::int64_t step = 0; step < axes[0].count; ++step)
    if (!mark_all(marks, axes.subspan(1), index + step * axes[0].stride)) return false;
  return true;
}

} // namespace

bool layout::is_addressable() const noexcept {
  constexpr double limit = 0x1p56;
  double count = 1, reach = std::abs(static_cast<double>(offset));
  for (const axis &each : axes) {
    count *= static_cast<double>(each.count);
    reach += static_cast<double>(each.count - 1) * std::abs(static_cast<double>(each.stride));
  }
  return count < limit && reach < limit;
}

std::int64_t layout::elements() const noexcept {
  std::int64_t total = 1;
  for (const axis &each : axes) total *= each.count;
  return total;
}

std::int64_t layout::lowest() const noexcept {
  std::int64_t index = offset;
  for (const auto &[count, stride] : axes) index += std::min<std::int64_t>(stride, 0) * (count - 1);
  return index;
}

std::int64_t layout::end() const noexcept {
  std::int64_t index = offset;
  for (const auto &[count, stride] : axes) index += std::max<std::int64_t>(stride, 0) * (count - 1);
  return index + 1;
}

footprint layout::touched(std::size_t real_bytes) const noexcept {
  footprint result(real_bytes * width);
  for (const auto &[count, stride] : axes) result = result.repeated(count, stride);
  return result;
}

bool layout::has_overlaps() const {
  std::vector<axis> rising;
  for (const auto &[count, stride] : axes)
    if (count > 1) rising.push_back({count, std::abs(stride)});
  std::ranges::sort(rising, {}, &axis::stride);
  // An axis that steps over all that lies within it cannot add an overlap.
  std::size_t interleaved = 0;
  std::int64_t span = 1, interleaved_span = 1;
  for (std::size_t index = 0; index < rising.size(); ++index) {
    const bool steps_over = rising[index].stride >= span;
    span += (rising[index].count - 1) * rising[index].stride;
    if (!steps_over) interleaved = index + 1, interleaved_span = span;
  }
  if (interleaved == 0) return false;
  if (span < elements()) return true;
  std::vector<bool> marks(interleaved_span);
  return !mark_all(marks, std::span(rising).first(interleaved), 0);
}

layout layout::dense(int new_width) const {
  layout result{new_width, 0, axes};
  std::int64_t stride = 1;
  for (axis &each : std::views::reverse(result.axes)) each.stride = stride, stride *= each.count;
  return result;
}

} // namespace sheaf::math::dft
