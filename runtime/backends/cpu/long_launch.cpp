#include "runtime/backends/cpu/long_launch.hpp"

#include <algorithm>

namespace sheaf::backend::cpu {
namespace {

/// A thread that loses its core, or first touches the code, makes a chunk slow in any launch.
constexpr unsigned least_slow_chunks = 4;
/// Quicker work-items have no loops to speak of. They wait for memory, which no variant changes.
constexpr float least_ticks_per_item = float(ticks_in_us(1)) / 50;

/// What all threads together spend on the shortest launch that counts as long.
float least_work(std::uint64_t items, unsigned threads) {
  return std::max(float(jit::specialiser::hot_ticks) * float(threads),
                  least_ticks_per_item * float(items));
}

} // namespace

long_launch::long_launch(jit::specialiser &variants, const void *closure, launch_units units,
                         unsigned threads) noexcept
    : m_variants(variants), m_closure(closure), m_shape(units.shape),
      m_slow_ticks_per_unit(least_work(units.items(), threads) / float(units.count())) {}

bool long_launch::is_possible(std::uint64_t expected_ticks, std::uint64_t items,
                              unsigned threads) noexcept {
  return expected_ticks == 0 || float(expected_ticks) >= least_work(items, threads);
}

void long_launch::note_chunk(std::uint64_t units, std::uint64_t ticks) noexcept {
  if (float(ticks) < m_slow_ticks_per_unit * float(units) ||
      m_slow_chunks.fetch_add(1, std::memory_order_relaxed) + 1 < least_slow_chunks)
    return;
  if (const void *const code = m_variants.hurry(m_closure, m_shape))
    m_variant.store(&static_cast<const width_choice *>(code)->best(), std::memory_order_release);
}

} // namespace sheaf::backend::cpu
