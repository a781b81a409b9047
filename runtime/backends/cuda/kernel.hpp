// Kernels that the driver has compiled from PTX.
#pragma once

#include "runtime/backends/cuda/context.hpp"
#include "runtime/backends/cuda/ptx_image.hpp"
#include "runtime/backends/interface/device.hpp"
#include "runtime/backends/interface/operations.hpp"
#include "runtime/jit/specialiser.hpp"

namespace sheaf::cuda {

/// Compiles PTX and finds an entry in it. The module stays loaded. `max_registers` may be zero.
function_handle compile(context &gpu, const std::string &ptx, const char *entry,
                        unsigned max_registers);

struct kernel_limits {
  unsigned registers_per_block;
  std::size_t shared_bytes_per_block;
};

/// One entry, compiled with one limit on registers.
struct function {
  function_handle handle = nullptr;
  unsigned max_threads = 0;
  /// The block size that keeps the most threads resident, and the number of those threads.
  unsigned best_threads = abi::ptx_sub_group_size;
  unsigned resident_threads = 0;
  std::size_t max_dynamic_shared_bytes = 0;
};

/// One PTX text on one device. Thread-safe.
class ptx_module {
public:
  ptx_module(context &gpu, const kernel_limits &limits, std::string ptx)
      : m_gpu(gpu), m_limits(limits), m_ptx(std::move(ptx)) {}

  /// A function that can run blocks of `threads`; each function is compiled on first use. ptxas
  /// takes the registers that it likes, which may be too many for a large block. ptxas is then run
  /// again with a limit, so that every size that the device allows works for every kernel.
  const function &function_for(bool wide, unsigned threads);

  /// Compiles the narrow entry without loading it, if the driver can. That waits for no work. Call
  /// it before any other thread has this module.
  void compile_ahead();
  /// Loads the narrow entry if it is not loaded and no stream has work. False if the entry cannot
  /// be used yet.
  bool try_to_load();

  const std::string &ptx() const { return m_ptx; }

private:
  /// Registers are handed out to four warps at a time.
  static constexpr unsigned threads_step = 4 * abi::ptx_sub_group_size;

  struct variant {
    std::atomic<bool> ready = false;
    function code;
  };

  /// `steps` counts `threads_step`s that must fit in a block. Zero sets no limit.
  const function &variant_for(bool wide, unsigned steps);
  function build(bool wide, unsigned steps);

  context &m_gpu;
  kernel_limits m_limits;
  /// A copy, since the library that holds the image may be unloaded.
  std::string m_ptx;
  kernel_handle m_compiled_ahead = nullptr;
  std::atomic<bool> m_is_refused = false;
  std::mutex m_building;
  variant m_variants[2][abi::ptx_max_group_size / threads_step + 1];
};

/// One image on one device. Thread-safe, and never destroyed while work may use it.
class program {
public:
  program(context &gpu, const kernel_limits &limits, const char *ptx, std::size_t closure_size);

  /// Runs any launch.
  ptx_module &general() { return m_general; }
  /// A module that has this closure's local-memory strides as constants, if there are any and they
  /// are among the first few seen. Otherwise `general()`.
  ptx_module &specialised_for(const void *closure);

  bool has_strides() const { return !m_strides.empty(); }
  /// Whether the narrow entry's threads may run several work-items each.
  bool is_coarse() const { return m_is_coarse; }
  bool prints() const { return m_prints; }
  std::size_t reserved_bytes() const { return m_reserved_bytes; }

private:
  /// Each specialisation costs a compilation, so strides that keep changing must not add more.
  static constexpr std::size_t max_specialisations = 4;

  struct specialisation {
    std::vector<std::uint64_t> strides;
    std::unique_ptr<ptx_module> code;
  };

  ptx_module *find(const void *closure, std::size_t among);

  context &m_gpu;
  kernel_limits m_limits;
  ptx_module m_general;
  std::size_t m_reserved_bytes;
  bool m_is_coarse;
  bool m_prints;
  std::vector<stride_field> m_strides;

  std::mutex m_adding;
  std::atomic<std::size_t> m_count = 0;
  specialisation m_specialisations[max_specialisations];
};

class kernel final : public backend::kernel {
public:
  kernel(const abi::kernel_descriptor &source, unsigned architecture, context &gpu,
         const kernel_limits &limits);

  /// A variant of `code` whose general narrow entry is loaded and suits the launch, or null. Ask
  /// before the launch counts as work of its stream.
  program *variant_for(const backend::kernel_launch &launch) const;

  program *code = nullptr;
  /// Owned by the device: the name is needed after the descriptor is gone.
  const std::string *name = nullptr;

private:
  mutable jit::specialiser m_variants;
  mutable std::atomic<std::uint64_t> m_last_launch_ticks = 0;
};

} // namespace sheaf::cuda
