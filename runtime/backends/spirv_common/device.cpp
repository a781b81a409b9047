#include "runtime/backends/spirv_common/device.hpp"

#include <bit>
#include <cstdio>
#include <utility>

namespace sheaf::spirv_common {

namespace {

using backend::failure;
using backend::memory_kind;

/// As `__sheaf_launch_scratch` promises.
constexpr std::size_t scratch_alignment = 256;

/// Of all devices, since a driver moves the shared memory of all its devices at once.
constinit std::atomic<std::size_t> shared_allocations = 0;

} // namespace

void description::settle_limits(std::span<const std::size_t> sizes) {
  facts.max_closure_bytes = std::size_t{1} << 20;
  // Some groups are launched as one row.
  facts.max_group_size = std::min(facts.max_group_size, facts.max_group_extent[0]);
  facts.sub_group_sizes = {8, 16, abi::default_sub_group_size};
  // An Intel GPU gives each group its local memory from address 0.
  std::uint64_t reserved_bytes = traits.is_intel_gpu ? 0 : abi::local_memory_alignment;

  if (std::ranges::count(sizes, abi::default_sub_group_size) != 0) {
    std::erase_if(facts.sub_group_sizes,
                  [&](std::size_t size) { return std::ranges::count(sizes, size) == 0; });
  } else {
    // Emulated sub-groups talk through local memory, and may have a quarter of it.
    constexpr std::size_t bytes_per_item = 32;
    traits.model |= abi::spirv_emulated_sub_groups;
    facts.max_group_size = std::min<std::size_t>(
        facts.max_group_size, std::bit_floor(facts.local_memory_bytes / 4 / bytes_per_item));
    reserved_bytes += bytes_per_item * facts.max_group_size;
  }
  for (std::size_t &extent : facts.max_group_extent)
    extent = std::min(extent, facts.max_group_size);
  facts.local_memory_bytes -= std::min(reserved_bytes, facts.local_memory_bytes);
}

device::device(description described, const shutdown_watch &shutdown, backend::activity &streams,
               const device *whole)
    : allocator({.device_bytes = described.facts.global_memory_bytes,
                 .driver_alignment = driver_alignment,
                 .is_on_host = described.facts.type == backend::device_type::cpu,
                 .most_block_bytes = described.traits.has_relaxed_limits
                                         ? UINT64_MAX
                                         : described.facts.max_allocation_bytes},
                streams),
      m_properties(std::move(described.facts)), m_traits(std::move(described.traits)),
      m_shutdown(shutdown), m_streams(streams), m_root(whole ? whole->m_root : this) {}

void *device::allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  require_usable();
  void *const first = allocator::allocate(kind, bytes, alignment);
  if (first && kind == memory_kind::shared) ++shared_allocations;
  return first;
}

bool device::has_shared_memory_to_move() const {
  return m_traits.moves_shared_memory && shared_allocations.load() != 0;
}

void device::deallocate(memory_kind kind, void *first, std::size_t bytes) noexcept {
  if (kind == memory_kind::shared) --shared_allocations;
  // Waits on a lost device return at once, so its kernels may still be writing there.
  if (!is_lost() && !driver_has_stopped()) allocator::deallocate(kind, first, bytes);
}

void device::give_to_driver(memory_kind, void *first) noexcept {
  if (!is_lost() && !driver_has_stopped()) free_block(first);
}

std::shared_ptr<std::byte> device::take(memory_kind kind, std::size_t bytes) {
  // A driver that cannot pin memory is given ordinary memory, which is at least nobody else's.
  if (kind == memory_kind::host && !m_properties.host_allocations)
    return {new std::byte[bytes], std::default_delete<std::byte[]>()};
  const std::size_t own_alignment = kind == memory_kind::device ? scratch_alignment : 1;
  auto *const first = static_cast<std::byte *>(allocate(kind, bytes, own_alignment));
  if (!first)
    throw backend::error(failure::out_of_memory, m_properties.name + " has no room for " +
                                                     std::to_string(bytes) + " more bytes");
  return {first, [this, kind, bytes](std::byte *held) { deallocate(kind, held, bytes); }};
}

std::unique_ptr<backend::kernel> device::load(const abi::kernel_descriptor &descriptor) {
  return std::make_unique<kernel>(*this, descriptor);
}

void device::refuse() const {
  if (is_lost()) throw backend::error::loss_of(this, m_why_lost, m_loss_code);
  throw backend::error(failure::runtime, "the driver of " + m_properties.name +
                                             " has shut down, since the program is exiting");
}

// A driver that has failed work may never finish what was put behind it, so it gets no more work.
void device::lose(const std::string &why, int driver_code) {
  {
    const std::lock_guard lock(m_mutex);
    if (!is_lost()) {
      m_why_lost = m_properties.name + " is lost for the rest of this process: " + why;
      m_loss_code = driver_code;
    }
    m_is_lost.store(true, std::memory_order_release);
  }
  refuse();
}

const failure_flags &device::watch_failures(const char *kernel_name) {
  constexpr std::size_t bytes = sizeof(abi::spirv_failures);
  const auto on_host = take(memory_kind::host, bytes);
  const auto on_device = m_properties.host_allocations ? on_host : take(memory_kind::device, bytes);
  std::fill_n(on_host.get(), bytes, std::byte{0});
  if (on_device != on_host)
    copy_now({{on_device.get(), 0, 0, memory_kind::device, this}, {on_host.get()}, {bytes}});

  const std::lock_guard lock(m_mutex);
  m_flag_memory.insert(m_flag_memory.end(), {on_host, on_device});
  m_has_flags.store(true, std::memory_order_release);
  return m_flags.emplace_back(
      failure_flags{kernel_name, reinterpret_cast<abi::spirv_failures *>(on_device.get()),
                    reinterpret_cast<abi::spirv_failures *>(on_host.get())});
}

void device::check_results() {
  if (is_lost()) refuse();
  if (!m_has_flags.load(std::memory_order_acquire)) return;
  std::unique_lock lock(m_mutex);
  for (failure_flags &each : m_flags) {
    if (std::atomic_ref(each.on_host->printing).load(std::memory_order_relaxed) != 0 &&
        !std::exchange(each.has_reported_printing, true))
      std::fprintf(stderr,
                   "Sheaf: kernel '%s' printed more than the %zu bytes that the driver holds; the "
                   "rest is lost\n",
                   each.kernel_name.c_str(), m_properties.printf_buffer_bytes);
    if (std::atomic_ref(each.on_host->assertion).load(std::memory_order_relaxed) != 0) {
      lock.unlock();
      // Drivers print the message to standard output, and the program is likely to abort next.
      std::fflush(stdout);
      lose("an assertion failed in kernel '" + each.kernel_name + "'");
    }
  }
}

} // namespace sheaf::spirv_common
