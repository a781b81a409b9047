// A device whose driver compiles SPIR-V: all that OpenCL and Level Zero do alike.
#pragma once

#include "runtime/backends/interface/allocator.hpp"
#include "runtime/backends/interface/interop.hpp"
#include "runtime/backends/spirv_common/kernel.hpp"
#include "runtime/backends/spirv_common/shutdown.hpp"
#include "support/cache/digest.hpp"

#include <functional>
#include <list>

namespace sheaf::spirv_common {

inline constexpr std::uint32_t intel_pci_id = 0x8086;

struct driver_traits {
  /// Names the kind of the driver's entries in the disk cache.
  const char *api = nullptr;
  /// Everything but the image that a compiled binary depends on.
  std::string compiler_identity;
  /// Bits of `abi::spirv_model` that all the driver's images need.
  std::uint32_t model = 0;
  /// The most groups in one launch, by axis.
  std::array<std::uint64_t, 3> most_groups{~0U, ~0U, ~0U};
  /// The longest pattern of the driver's own fill.
  std::size_t most_pattern_bytes = 1;
  /// Whether the driver chooses better groups for a plain range than Sheaf would.
  bool picks_groups = false;
  /// Once asked for its binary, a program forgets the initial values of its variables.
  bool binary_spoils_program = false;
  bool is_intel_gpu = false;
  /// The driver can be asked for more than `max_allocation_bytes` at once.
  bool has_relaxed_limits = false;
  /// To launch a kernel that `is_open`, the driver copies all shared memory to the device, and
  /// unmaps it until the host touches it again. Meanwhile stores are lost, and system calls fail.
  bool moves_shared_memory = false;
};

struct description {
  backend::device_properties facts;
  driver_traits traits;

  /// Throws the error that leaves the device out. `why` follows the device's name.
  [[noreturn]] void refuse(const char *why) const {
    throw backend::error(backend::failure::not_supported, facts.name + " " + why);
  }
  /// Turns the driver's limits into a kernel's limits. `sizes` are the sizes in which the driver's
  /// own sub-groups work. Call it once the facts and `is_intel_gpu` have been set.
  void settle_limits(std::span<const std::size_t> sizes);
};

class device : public backend::device, private backend::allocator, private backend::interop {
public:
  /// The alignment that `ask_driver` must give. It is the most that OpenCL allows.
  static constexpr std::size_t driver_alignment = 128;
  /// Up to this much pageable memory travels with the command itself.
  static constexpr std::size_t most_inline_bytes = 64 << 10;

  const backend::device_properties &properties() const final { return m_properties; }
  const driver_traits &traits() const { return m_traits; }
  bool is_lost() const final { return m_is_lost.load(std::memory_order_acquire); }

  void *allocate(backend::memory_kind kind, std::size_t bytes, std::size_t alignment) final;
  void deallocate(backend::memory_kind kind, void *first, std::size_t bytes) noexcept final;
  std::unique_ptr<backend::kernel> load(const abi::kernel_descriptor &descriptor) final;

  bool can_enqueue(const backend::strided_copy &copy) const final;
  bool can_fill(const backend::strided_memory &destination) const final;
  void copy_now(const backend::strided_copy &copy) final;

  backend::interop *natives() final { return this; }

  // For streams, markers and kernels.
  /// Throws if the device is lost, or its driver has shut down.
  void require_usable() const {
    if (is_lost() || driver_has_stopped()) refuse();
  }
  bool driver_has_stopped() const { return m_shutdown.is_over(); }
  backend::activity &streams() const { return m_streams; }
  /// False from some time during the program's exit.
  static bool can_compile();
  /// No more work is accepted, and every wait throws.
  [[noreturn]] void lose(const std::string &why, int driver_code = 0);
  /// Call after the driver has called work complete. Throws if the device is lost, or a kernel has
  /// failed an assertion. Reports text that the driver has dropped.
  void check_results();

  /// Freed blocks that are kept for later allocations.
  using allocator::spare_device_bytes;
  /// Memory of the back end's own. Throws if there is no room.
  std::shared_ptr<std::byte> take(backend::memory_kind kind, std::size_t bytes);
  /// Whether that side of a copy is host memory that the driver must not be given.
  bool needs_staging(const backend::strided_memory &side) const;

  /// Whether the driver allocated this memory, be it for Sheaf or for the user's own calls.
  virtual bool is_native_memory(const void *address) const = 0;
  /// As `driver_traits::moves_shared_memory`, while the program has such memory.
  bool has_shared_memory_to_move() const;

  function &function_for(const abi::kernel_descriptor &kernel, std::uint32_t model);
  const failure_flags &watch_failures(const char *kernel_name);

protected:
  using function_ptr = std::unique_ptr<function>;

  /// `whole` is the device that this sub-device is a part of, or null.
  device(description described, const shutdown_watch &shutdown, backend::activity &streams,
         const device *whole);

  virtual void free_block(void *first) noexcept = 0;

  /// Throws `failure::build` with the driver's log.
  virtual function_ptr compile(std::string_view module, const std::string &options) = 0;
  /// Null if the driver refuses the binary.
  virtual function_ptr restore(std::string_view binary, const char *entry) = 0;

  /// Restores the binary from the disk cache, or else compiles the binary and caches it.
  function_ptr compile_cached(const cache::digest &content,
                              const std::function<function_ptr()> &compile, const char *entry);

private:
  class staged_copy;

  /// Null unless one of ocloc's binaries is for this device.
  function_ptr restore_any(std::span<const std::string> binaries);
  void give_to_driver(backend::memory_kind kind, void *first) noexcept final;
  backend::native_handle program_of(const backend::kernel &loaded) final;
  backend::native_handle kernel_of(const backend::kernel &loaded) final;
  [[noreturn]] void refuse() const;
  bool is_on_another_card(const backend::strided_memory &side) const;
  std::unique_ptr<backend::stream> borrow_copy_stream();
  void return_copy_stream(std::unique_ptr<backend::stream> idle);

  const backend::device_properties m_properties;
  const driver_traits m_traits;
  const shutdown_watch &m_shutdown;
  backend::activity &m_streams;
  const device *const m_root;

  std::atomic<bool> m_is_lost = false;
  std::atomic<bool> m_has_flags = false;
  std::mutex m_mutex;
  std::string m_why_lost;
  int m_loss_code = 0;
  std::list<failure_flags> m_flags;
  std::vector<std::shared_ptr<std::byte>> m_flag_memory;
  std::vector<std::unique_ptr<backend::stream>> m_copy_streams;

  std::mutex m_functions_mutex;
  std::map<cache::digest, function_ptr> m_functions;
};

} // namespace sheaf::spirv_common
