#include "libraries/math/common/footprint.hpp"

#include "support/assert.hpp"

#include <span>

namespace sheaf::math {

footprint footprint::repeated(std::int64_t count, std::int64_t stride) const noexcept {
  if (count <= 0 || m_element_bytes == 0) return footprint(0);
  if (count == 1 || stride == 0) return *this;
  SHEAF_ASSERT(m_axis_count < m_axes.size());
  const auto step = static_cast<std::uint64_t>(stride);
  const axis added{static_cast<std::uint64_t>(count), stride < 0 ? -step : step};
  footprint result = *this;
  std::size_t place = result.m_axis_count++;
  for (; place > 0 && m_axes[place - 1].stride > added.stride; --place)
    result.m_axes[place] = m_axes[place - 1];
  result.m_axes[place] = added;
  return result;
}

std::size_t footprint::span_bytes() const noexcept {
  std::size_t total = 1;
  for (const auto &[count, stride] : std::span(m_axes).first(m_axis_count)) {
    std::size_t reach = 0;
    if (__builtin_mul_overflow(count - 1, stride, &reach) ||
        __builtin_add_overflow(total, reach, &total))
      return SIZE_MAX;
  }
  return __builtin_mul_overflow(total, m_element_bytes, &total) ? SIZE_MAX : total;
}

void footprint::for_each_box(const std::function<void(const byte_box &)> &visit) const {
  if (m_element_bytes == 0) return;
  std::span outer = std::span(m_axes).first(m_axis_count);
  // Axes whose repeats touch or overlap only make the run longer.
  std::size_t run = 1;
  for (; !outer.empty() && outer[0].stride <= run; outer = outer.subspan(1))
    run += (outer[0].count - 1) * outer[0].stride;
  axis rows{1, run};
  if (!outer.empty()) rows = outer[0], outer = outer.subspan(1);
  for (; !outer.empty() && outer[0].stride == rows.count * rows.stride; outer = outer.subspan(1))
    rows.count *= outer[0].count;

  std::size_t boxes = 1;
  for (const axis &each : outer) boxes *= each.count;
  for (std::size_t box = 0; box < boxes; ++box) {
    std::size_t offset = 0, rest = box;
    for (const auto &[count, stride] : outer) offset += rest % count * stride, rest /= count;
    visit({offset * m_element_bytes, run * m_element_bytes, rows.count,
           rows.stride * m_element_bytes});
  }
}

} // namespace sheaf::math
