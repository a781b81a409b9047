#include "runtime/backends/spirv_common/kernel.hpp"

#include "runtime/backends/spirv_common/device.hpp"
#include "runtime/backends/spirv_common/image.hpp"
#include "runtime/jit/images.hpp"
#include "support/cache/cache.hpp"

namespace sheaf::spirv_common {
namespace {

/// A driver's compiler makes static objects as it works, so it stops earlier than the driver.
constinit shutdown_watch compilers;

} // namespace

bool device::can_compile() { return !compilers.is_over(); }

std::unique_ptr<function> device::compile_cached(const cache::digest &content,
                                                 const std::function<function_ptr()> &compile,
                                                 const char *entry) {
  if (!can_compile())
    throw backend::error(backend::failure::build,
                         "the driver's compiler has shut down, since the program is exiting. A "
                         "static object's destructor can run only kernels that have run before");
  function_ptr code;
  cache::load_or_build(
      cache::cache_key(m_traits.api).add(content).add(m_traits.compiler_identity),
      [&](std::string_view binary) { return (code = restore(binary, entry)) != nullptr; },
      [&] {
        std::string binary = (code = compile())->binary();
        if (m_traits.binary_spoils_program) code = restore(binary, entry);
        if (!code) code = compile();
        return binary;
      });
  compilers.start();
  return code;
}

// The driver knows best which binaries suit its device, and refuses the others.
device::function_ptr device::restore_any(std::span<const std::string> binaries) {
  if (!m_traits.is_intel_gpu || !can_compile()) return nullptr;
  for (const std::string &binary : binaries)
    if (function_ptr code = restore(binary, abi::spirv_entry)) {
      compilers.start();
      return code;
    }
  return nullptr;
}

function &device::function_for(const abi::kernel_descriptor &kernel, std::uint32_t model) {
  require_usable();
  const jit::image lowered =
      jit::image_for(kernel, {abi::image_format::spirv, model | m_traits.model});
  const std::lock_guard lock(m_functions_mutex);
  function_ptr &known = m_functions[lowered.hash];
  if (known) return *known;

  const image parts(lowered.bytes, kernel.closure_size);
  function_ptr code = restore_any(parts.binaries);
  const std::string options = m_traits.is_intel_gpu ? abi::intel_gpu_options(parts.header) : "";
  if (!code)
    code = compile_cached(
        lowered.hash, [&] { return compile(parts.module, options); }, abi::spirv_entry);
  code->header = parts.header;
  code->pointers = parts.pointers;
  code->limit_indirect_access();
  return *(known = std::move(code));
}

backend::native_handle device::program_of(const backend::kernel &loaded) {
  return static_cast<const kernel &>(loaded).plain().native_program;
}

backend::native_handle device::kernel_of(const backend::kernel &loaded) {
  return static_cast<const kernel &>(loaded).plain().native_kernel;
}

kernel::kernel(device &owner, const abi::kernel_descriptor &described)
    : m_owner(owner), m_plain(owner.function_for(described, 0)) {
  const backend::device_properties &facts = owner.properties();
  descriptor = &described;
  max_group_size = std::min(m_plain.max_group_size, facts.max_group_size);
  preferred_group_multiple = std::min(m_plain.preferred_group_multiple, max_group_size);
  // On a CPU, a group of one vector runs each of its loops in one sweep through memory.
  if (const std::size_t lanes = facts.vector_bytes / sizeof(float); lanes != 0)
    preferred_group_multiple = std::min(
        preferred_group_multiple, std::max<std::size_t>(lanes, m_plain.header.sub_group_size));
  resident_items = std::max<std::size_t>(facts.unit.items, 1);
  if (m_plain.header.flags & abi::spirv_may_fail) failures = &owner.watch_failures(described.name);
}

// A pointer that the driver does not know may be unused, or lie just outside its allocation. Only
// the general model reaches that allocation.
bool kernel::is_plain(const backend::kernel_launch &launch) const {
  const auto is_known = [&](const abi::spirv_pointer &place) {
    if (place.argument != abi::spirv_closure_argument) return true;
    const void *const address = pointer_in(launch.closure, place);
    return !address || m_owner.is_native_memory(address);
  };
  return abi::spirv_is_plain(m_plain.header, launch.geometry) &&
         (m_owner.properties().shares_host_memory ||
          std::ranges::all_of(m_plain.pointers, is_known));
}

bool kernel::disturbs_host(const backend::kernel_launch &launch) const {
  return m_owner.has_shared_memory_to_move() && (m_plain.is_open() || !is_plain(launch));
}

function &kernel::general() const {
  function *known = m_general.load(std::memory_order_acquire);
  if (!known) {
    known = &m_owner.function_for(*descriptor, abi::spirv_general);
    m_general.store(known, std::memory_order_release);
  }
  return *known;
}

} // namespace sheaf::spirv_common
