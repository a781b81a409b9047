// Kernels that the driver has compiled from PTX.
#pragma once

#include "runtime/backends/cuda/context.hpp"
#include "runtime/backends/cuda/launch_clock.hpp"
#include "runtime/backends/cuda/ptx_image.hpp"
#include "runtime/backends/interface/device.hpp"
#include "runtime/backends/interface/operations.hpp"
#include "runtime/jit/specialiser.hpp"

namespace sheaf::cuda {

/// Loads PTX or a cubin, and finds an entry in it. The module stays loaded. `max_registers` may be
/// zero.
function_handle compile(context &gpu, const std::string &ptx, const char *entry,
                        unsigned max_registers);

struct kernel_limits {
  unsigned registers_per_block;
  std::size_t shared_bytes_per_block;
  unsigned capability;
};

/// One entry, compiled with one limit on registers.
struct function {
  function_handle handle = nullptr;
  /// It may be started as soon as the threads of the kernel ahead have ended, since it waits for
  /// their stores by itself.
  bool starts_early = false;
  unsigned max_threads = 0;
  /// The block size that keeps the most threads resident, and the number of those threads.
  unsigned best_threads = abi::ptx_sub_group_size;
  unsigned resident_threads = 0;
  std::size_t max_dynamic_shared_bytes = 0;

  /// The first launch is the one at which the driver may find no room for private memory.
  bool has_been_launched() const { return std::atomic_ref(was_launched).load(); }
  void note_launch() const { std::atomic_ref(was_launched).store(true); }
  mutable bool was_launched = false;
};

/// One image on one device: a kernel's general code, or a variant. Thread-safe, and never destroyed
/// while work may use it.
class program {
public:
  program(context &gpu, const kernel_limits &limits, ptx_image image);

  /// The quick variant for those strides.
  std::shared_ptr<program> with_strides(std::span<const std::uint64_t> values);
  /// This program, or the quick variant that its first launch is likely to get.
  program &first_to_run();

  /// A function that can run blocks of `threads`; each function is compiled on first use. ptxas
  /// takes the registers that it likes, which may be too many for a large block. ptxas is then run
  /// again with a limit, so that every size that the device allows works for every kernel.
  const function &function_for(bool wide, unsigned threads);

  /// Compiles the narrow entry without loading it, if the driver can. That waits for no work.
  void compile_ahead();
  /// Loads the narrow entry if `compile_ahead` is over and no stream has work. False if the entry
  /// cannot be used yet.
  bool try_to_load();

  const ptx_image &image() const { return m_image; }

private:
  /// Registers are handed out to four warps at a time.
  static constexpr unsigned threads_step = 4 * abi::ptx_sub_group_size;

  struct lazy_function {
    std::atomic<bool> ready = false;
    function code;
  };

  /// `steps` counts `threads_step`s that must fit in a block. Zero sets no limit.
  const function &build_once(bool wide, unsigned steps);
  /// These need `m_building`.
  void build(bool wide, unsigned steps);
  function_handle load(bool wide, unsigned steps);

  context &m_gpu;
  kernel_limits m_limits;
  /// A copy, since the library that holds the image may be unloaded.
  ptx_image m_image;
  /// The quick variant for the image's likely strides, or null.
  std::shared_ptr<program> m_likely;

  std::mutex m_building;
  kernel_handle m_compiled_ahead = nullptr;
  bool m_awaits_load = false;
  lazy_function m_functions[2][abi::ptx_max_group_size / threads_step + 1];
};

class kernel final : public backend::kernel {
public:
  /// No launch is charged more, so it takes at least 16 to make a kernel hot.
  static constexpr std::uint64_t most_ticks_of_launch = jit::specialiser::hot_ticks / 16;

  /// Variants are lowered for `architecture`.
  kernel(const abi::kernel_descriptor &source, program &general, unsigned architecture,
         context &gpu, const kernel_limits &limits);

  /// Ask before the launch counts as work of its stream.
  program &program_for(const backend::kernel_launch &launch) const;
  program &general_code() const { return m_general; }

  /// False for a launch that takes less time to run than to submit.
  static bool is_worth_specialising(const backend::kernel_launch &launch);
  bool prints() const { return m_general.image().prints; }

  /// Owned by the device: the name is needed after the descriptor is gone.
  const std::string *name = nullptr;

private:
  /// A lowered variant whose narrow entry is loaded and suits the launch, or null.
  program *lowered_variant_for(const backend::kernel_launch &launch) const;

  program &m_general;
  mutable jit::specialiser m_variants;
  mutable launch_clock m_clock{most_ticks_of_launch};
};

} // namespace sheaf::cuda
