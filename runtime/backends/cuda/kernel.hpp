// Kernels that the driver has compiled from PTX.
#pragma once

#include "runtime/backend/device.hpp"
#include "runtime/backends/cuda/context.hpp"

#include <sheaf/abi/ptx.hpp>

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
  /// The block size that keeps the most threads resident.
  unsigned best_threads = 0;
  std::size_t max_dynamic_shared_bytes = 0;
};

/// One PTX image on one device. Thread-safe, and never destroyed while work may use it.
class program {
public:
  program(context &gpu, const kernel_limits &limits, const abi::kernel_image &image);

  /// A function that can run blocks of `threads`; each is compiled on first use. ptxas takes the
  /// registers that it likes, which may be too many for a large block. It is then run again with
  /// a limit, so that every size that the device allows works for every kernel.
  const function &function_for(bool wide, unsigned threads);

  std::size_t reserved_bytes() const { return reserved_bytes_; }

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

  context &gpu_;
  kernel_limits limits_;
  /// A copy, since the library that holds the image may be unloaded.
  std::string ptx_;
  std::size_t reserved_bytes_;
  std::mutex building_;
  variant variants_[2][abi::ptx_max_group_size / threads_step + 1];
};

struct kernel final : backend::kernel {
  program *code = nullptr;
  /// Owned by the device: it is needed after the descriptor is gone.
  const std::string *name = nullptr;
};

} // namespace sheaf::cuda
