// Choosing a kernel's image for this processor.
#pragma once

#include "runtime/backends/cpu/width_choice.hpp"
#include "runtime/backends/interface/device.hpp"
#include "runtime/jit/specialiser.hpp"

#include <sheaf/abi/cpu.hpp>

#include <mutex>
#include <optional>

namespace sheaf::backend::cpu {

class cpu_kernel final : public kernel {
public:
  /// Uses images up to x86-64 level `level`, and lowers the kernel if the program lacks that level.
  cpu_kernel(const abi::kernel_descriptor &source, unsigned level, std::uint64_t memory_bytes);

  /// This kernel, or its form for the launch's narrow rows. The choice depends only on the shape,
  /// so that a launch always gives the same bits. Thread-safe.
  const cpu_kernel &suited_to(const abi::launch_geometry &shape) const;
  const abi::cpu_image &image_for(const abi::launch_geometry &shape) const;

  /// The size of the device's memory.
  const std::uint64_t memory_bytes;
  /// Zero if the kernel fits on the stack of any thread that runs kernels.
  const std::size_t own_stack_bytes;
  /// How long a unit took last time; zero before the first run. Only steers how work is shared.
  mutable std::atomic<float> ticks_per_unit = 0;
  /// Each variant is a `width_choice`. Empty on a processor without fused multiply-add.
  mutable std::optional<jit::specialiser> variants;
  /// For the general code. Empty if that has one width.
  mutable std::optional<width_choice> widths;

private:
  struct narrow_form {
    std::once_flag is_tried;
    /// Null if lowering failed.
    std::unique_ptr<cpu_kernel> code;
  };

  /// Lowers `general` again with `options`, unless the program holds such an image. Throws a
  /// `backend::error` if that fails.
  cpu_kernel(const cpu_kernel &general, const abi::cpu_image *embedded,
             const std::vector<std::string> &options);
  void allow_variants(std::vector<std::string> options);

  const unsigned m_level;
  /// By the length of a row, less one, and by whether the row is single.
  mutable narrow_form m_narrow_forms[abi::cpu_longest_narrow_row][2];
  const abi::cpu_image *m_best = nullptr;
  const abi::cpu_image *m_best_for_any_size = nullptr;
};

/// Whether images with `abi::cpu_needs_int_ids` can run the launch.
bool has_int_ids(const abi::launch_geometry &shape);

} // namespace sheaf::backend::cpu
