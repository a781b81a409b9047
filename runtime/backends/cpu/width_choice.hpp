// Finds by timing how many lanes and rows a hot kernel should run at once, which the compiler can
// only estimate.
//
// Each other width is lowered in the background, and becomes the rival of the best so far. The two
// take neighbouring units of the same launches, so they meet like work and the same noise. A
// variant is not always quicker either, so it meets the general code first. A kernel's work may
// change, so the round repeats whenever its run time has grown fourfold.
#pragma once

#include "runtime/backends/cpu/match.hpp"
#include "runtime/jit/images.hpp"

#include <sheaf/abi/cpu.hpp>

#include <atomic>
#include <mutex>
#include <optional>

namespace sheaf::backend::cpu {

inline std::string stack_option(unsigned rows) {
  return abi::cpu_stack_option + ('=' + std::to_string(rows));
}

/// For a kernel's general code, or for one variant. Thread-safe, and never destroyed once a launch
/// has used it.
class width_choice {
public:
  /// For the general code. `request` would make it, and has no word on width.
  width_choice(const abi::cpu_image &general, jit::image_request request);
  /// The same for a variant.
  width_choice(const abi::cpu_image &general, const abi::cpu_image &variant,
               jit::image_request request);

  const abi::cpu_image &best() const noexcept { return *m_best.load(std::memory_order_acquire); }
  /// Null unless a match is on.
  const abi::cpu_image *rival() const noexcept { return m_rival.load(std::memory_order_acquire); }
  bool is_between(const abi::cpu_image &holder, const abi::cpu_image &other) const noexcept {
    return &best() == &holder && rival() == &other;
  }
  /// Whether the kernel has run long enough to risk `ticks` of its work on a slow rival.
  bool can_spare(std::uint64_t ticks) const noexcept;
  /// Counts one pair of timings, unless that match has ended.
  void report(const abi::cpu_image &holder, std::uint64_t holder_ticks, const abi::cpu_image &rival,
              std::uint64_t rival_ticks) noexcept;

  bool has_others() const noexcept { return m_general.flags & abi::cpu_width_flags; }
  /// Adds a launch's run time. Call before the launch completes.
  void warm(const abi::kernel_descriptor &kernel, std::uint64_t ticks) noexcept;

private:
  struct form {
    /// Zero leaves them to the compiler.
    unsigned lanes = 0;
    unsigned rows = 1;

    bool is_that_of(const abi::cpu_image &image) const {
      return abi::cpu_stacked_rows(image) == rows && (lanes == 0 || image.lanes == lanes);
    }
  };

  struct entrant {
    form wanted;
    bool is_lowered = false;
    /// Null if there is no such code.
    const abi::cpu_image *image = nullptr;
    abi::cpu_image own{};
  };

  bool gives_same_bits(unsigned lanes) const;
  void call_next(const abi::kernel_descriptor &kernel);
  std::optional<abi::cpu_image> lower(form wanted) const noexcept;
  std::string name_of(const abi::cpu_image &image) const;
  void begin_match(const entrant &next) noexcept;

  /// The general code's flags name the widths.
  const abi::cpu_image m_general, m_first;
  const jit::image_request m_request;
  std::atomic<const abi::cpu_image *> m_best = &m_first, m_rival = nullptr;
  std::atomic<std::uint64_t> m_heat = 0;
  /// The heat at which the next entrant is called. Out of reach during a lowering or a match.
  std::atomic<std::uint64_t> m_due;

  std::mutex m_mutex;
  /// The first stands for the general code. Then the likeliest winners come first.
  entrant m_entrants[7] = {{{}, true}, {{0, 4}}, {{0, 8}}, {{32}}, {{16}}, {{1}}, {{8}}};
  unsigned m_next = 0;
  match m_match;
  std::optional<jit::kernel_copy> m_neutral;
};

} // namespace sheaf::backend::cpu
