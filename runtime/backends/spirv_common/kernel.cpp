#include "runtime/backends/spirv_common/kernel.hpp"

#include "runtime/backends/spirv_common/device.hpp"
#include "runtime/backends/spirv_common/image_header.hpp"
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

function &device::function_for(const abi::kernel_descriptor &kernel, std::uint32_t model) {
  require_usable();
  const jit::image image =
      jit::image_for(kernel, {abi::image_format::spirv, model | m_traits.model});
  const std::lock_guard lock(m_functions_mutex);
  function_ptr &known = m_functions[image.hash];
  if (!known) {
    const abi::spirv_header header = header_of(image.bytes);
    known = compile_cached(
        image.hash, [&] { return compile(std::string_view(image.bytes).substr(sizeof header)); },
        abi::spirv_entry);
    known->header = header;
  }
  return *known;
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
  resident_items = std::max<std::size_t>(facts.unit.items, 1);
  if (m_plain.header.flags & abi::spirv_may_fail) failures = &owner.watch_failures(described.name);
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
