// Gets a launch that is hot by itself a variant for the rest of its work.
//
// The threads time their chunks. A slow chunk is one at whose pace the whole launch would be hot.
#pragma once

#include "runtime/backends/cpu/launch_units.hpp"
#include "runtime/backends/cpu/width_choice.hpp"
#include "runtime/jit/specialiser.hpp"

namespace sheaf::backend::cpu {

/// Lives while its launch runs. Thread-safe.
class long_launch {
public:
  long_launch(jit::specialiser &variants, const void *closure, launch_units units,
              unsigned threads) noexcept;

  /// Whether a launch could be long, at the pace of the last one. Zero ticks stand for no estimate.
  static bool is_possible(std::uint64_t expected_ticks, std::uint64_t items,
                          unsigned threads) noexcept;

  /// Counts a chunk of the general code.
  void note_chunk(std::uint64_t units, std::uint64_t ticks) noexcept;
  /// Null until a variant is ready for this launch.
  const abi::cpu_image *variant() const noexcept {
    return m_variant.load(std::memory_order_acquire);
  }

private:
  jit::specialiser &m_variants;
  const void *const m_closure;
  const abi::launch_geometry &m_shape;
  const float m_slow_ticks_per_unit;
  std::atomic<unsigned> m_slow_chunks = 0;
  std::atomic<const abi::cpu_image *> m_variant = nullptr;
};

} // namespace sheaf::backend::cpu
