// A kernel of the back end's own that makes small copies and fills.
//
// The driver's copies cut a burst of launches in two, and the copy engine starts several
// microseconds after a kernel has ended. A kernel joins the burst and starts early. It can also
// *signal* its end in pinned memory, where the host sees it sooner than the driver reports it.
#pragma once

#include "runtime/backends/cuda/chain.hpp"
#include "runtime/backends/cuda/kernel.hpp"

namespace sheaf::cuda {

/// The kernel's second parameter. Its PTX has the offsets.
struct movement {
  std::byte *to = nullptr;
  /// Null for a fill.
  const std::byte *from = nullptr;
  std::uint64_t bytes = 0;
  /// What a thread moves at a time: a power of two, up to the size of `pattern`.
  std::uint64_t unit = 0;
  /// Unless this is null, `ticket` is stored there last.
  std::uint64_t *signal = nullptr;
  std::uint64_t ticket = 0;
  std::array<std::byte, 16> pattern{};

  /// Nothing if the driver would do it better, or if the pattern does not suit the addresses.
  static std::optional<movement> of_fill(std::byte *to, std::size_t bytes,
                                         std::span<const std::byte> pattern);
  static std::optional<movement> of_copy(std::byte *to, const std::byte *from, std::size_t bytes);

  /// Only a single block knows when all the bytes have been stored.
  bool suits_one_block() const;
};

/// One for each device. Thread-safe.
class mover {
public:
  mover(context &gpu, const kernel_limits &limits);

  /// Waits for no work.
  void compile_ahead();
  /// Loads the kernel if it has been compiled and no stream has work, so call it outside a command.
  void try_to_load();
  /// Null until the kernel is loaded. Being asked often has it compiled.
  const function *code();

  static void describe(const function &code, const movement &work, launch_call &call);

private:
  const std::shared_ptr<program> m_program;
  std::atomic<bool> m_is_wanted = false;
  std::atomic<unsigned> m_requests = 0;
  std::atomic<const function *> m_code = nullptr;
};

} // namespace sheaf::cuda
