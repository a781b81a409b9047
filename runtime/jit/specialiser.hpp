// Decides which code a launch gets. A hot kernel gets variants that are lowered for what its
// launches have in common:
//
//   cold ──hot──► busy: list the inputs ──► watching ──a few launches──► busy: lower ──► cold
//
// Only launches that no variant admits warm a kernel, so the round repeats if the program moves on
// to other values. After the last variant, or any failure, the kernel is closed. Launches allocate
// and make system calls only to hand a step to the background thread.
//
// A back end that compiles at a kernel's first launch may offer *quick* variants too. These need no
// lowering, so a launch that no other variant serves gets one at once.
#pragma once

#include "runtime/jit/images.hpp"
#include "support/system/futex.hpp"

#include <sheaf/abi/variants.hpp>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

namespace sheaf::jit {

class facts;

/// There is one specialiser for each kernel on each device. Thread-safe, and never destroyed once a
/// launch has used it.
class specialiser {
public:
  /// Makes the image of a request ready to run, or throws. The result is what `choose` returns.
  using loader = std::function<std::shared_ptr<void>(const image &, const image_request &)>;
  /// Makes a quick variant for one value of each input. The result is what `choose_quick` returns.
  using quick_maker = std::function<std::shared_ptr<void>(std::span<const std::uint64_t> values)>;

  /// What a kernel must have cost to be hot.
  static constexpr std::uint64_t hot_ticks = ticks_in_us(50'000);

  /// Variants are lowered as `general` says, with their facts as further options. Quick ones take
  /// `quick_inputs` as known, which are at most `abi::most_inputs` integers of the closure.
  specialiser(const abi::kernel_descriptor &kernel, image_request general, loader load,
              std::vector<abi::kernel_input> quick_inputs = {}, quick_maker make_quick = {});
  ~specialiser();

  /// A lowered variant that is right for this launch, or null.
  void *choose(const void *closure, const abi::launch_geometry &shape) noexcept {
    const stage now = m_stage.load(std::memory_order_acquire);
    if (now != stage::watching && m_count.load(std::memory_order_acquire) == 0) return nullptr;
    return guard(closure, shape);
  }

  /// For a launch that runs no lowered variant: a quick one, which may be new, or null.
  void *choose_quick(const void *closure, const abi::launch_geometry &shape);

  /// Whether `warm` has any use for a launch's cost.
  bool is_cold() const noexcept { return m_stage.load(std::memory_order_relaxed) == stage::cold; }
  /// Whether no further variant will come.
  bool is_closed() const noexcept {
    return m_stage.load(std::memory_order_relaxed) == stage::closed;
  }
  /// Adds a launch's cost. Call after `choose` has found nothing, before the launch completes.
  void warm(std::uint64_t ticks) noexcept;
  /// For a running launch that is hot by itself, and so stands for all that would be watched. Takes
  /// the next step towards its variant, or returns that variant. Call it again until it does.
  void *hurry(const void *closure, const abi::launch_geometry &shape) noexcept;

private:
  enum class stage { cold, busy, watching, closed };
  struct variant_list;
  struct hot_kernel;

  void *guard(const void *closure, const abi::launch_geometry &shape) noexcept;
  void begin_round() noexcept;
  void watch(const facts &launch, unsigned weight) noexcept;
  void *find(const facts &launch) noexcept;
  void *make_at_once(const void *closure, const abi::launch_geometry &shape) noexcept;
  void hand_over(stage (specialiser::*step)()) noexcept;
  void take(stage (specialiser::*step)()) noexcept;
  stage list_inputs();
  stage make_variant();

  const abi::kernel_descriptor &m_kernel;
  const image_request m_general;
  const loader m_load;
  const std::vector<abi::kernel_input> m_quick_inputs;
  const quick_maker m_make_quick;
  const bool m_is_eager;
  std::atomic<stage> m_stage;
  std::atomic<unsigned> m_count = 0;
  std::atomic<std::uint64_t> m_heat = 0;
  /// A launch could use the result of this round at once, so its lowering does not give way.
  std::atomic<bool> m_is_urgent;
  /// Held to watch a launch, and to choose a quick variant.
  std::mutex m_mutex;
  std::unique_ptr<hot_kernel> m_hot;
  /// Null if the kernel gets no quick variants.
  std::unique_ptr<variant_list> m_quick;
  unsigned m_quick_count = 0;
};

} // namespace sheaf::jit
