// The user's contexts, queues, events, memory, modules and kernels.
#include "runtime/backends/level_zero/stream.hpp"

namespace sheaf::level_zero {
namespace {

using backend::native_handle;
using backend::native_type;

/// Destroys the object in the end only if Sheaf `takes_over`.
template <class Object>
std::shared_ptr<Object> adopt(native_handle native, bool takes_over,
                              const backend::entry_point<ze_result_t(Object *)> &destroy) {
  auto *const handle = std::bit_cast<Object *>(native);
  return takes_over ? own(handle, destroy) : std::shared_ptr<Object>(handle, [](Object *) {});
}

class adopted_memory final : public backend::native_memory {
public:
  adopted_memory(device &owner, std::byte *first, bool takes_over)
      : m_owner(owner), m_first(first), m_takes_over(takes_over) {
    void *base = nullptr;
    owner.call(api.zeMemGetAddressRange, owner.within().handle(), first, &base, &m_bytes);
    m_bytes -= first - static_cast<std::byte *>(base);
  }
  adopted_memory(const adopted_memory &) = delete;
  adopted_memory &operator=(const adopted_memory &) = delete;
  ~adopted_memory() override {
    if (m_takes_over && !api.shutdown.is_over()) api.zeMemFree(m_owner.within().handle(), m_first);
  }

  std::size_t bytes() const override { return m_bytes; }
  void read(void *to, std::size_t bytes) override {
    m_owner.copy_now({{static_cast<std::byte *>(to)}, {m_first}, {bytes}});
  }
  void write(const void *from, std::size_t bytes) override {
    m_owner.copy_now({{m_first}, {static_cast<std::byte *>(const_cast<void *>(from))}, {bytes}});
  }

private:
  device &m_owner;
  std::byte *m_first;
  std::size_t m_bytes = 0;
  bool m_takes_over;
};

/// Level Zero builds a module when it is created, so there is no earlier state.
class adopted_module final : public backend::native_program,
                             public std::enable_shared_from_this<adopted_module> {
public:
  explicit adopted_module(module_ref module) : module(std::move(module)) {}

  native_handle handle() const override { return to_native(module.get()); }
  backend::program_state state() const override { return backend::program_state::executable; }
  std::shared_ptr<native_program> advance_to(backend::program_state) override {
    return shared_from_this();
  }
  std::shared_ptr<native_program>
  link_with(std::span<const std::shared_ptr<native_program>>) override {
    throw backend::error(backend::failure::not_supported, "a Level Zero module is already linked");
  }

  const module_ref module;
};

class adopted_kernel final : public backend::native_kernel {
public:
  adopted_kernel(module_ref module, kernel_ref kernel)
      : m_code(std::move(module), std::move(kernel)) {
    m_code.allow_indirect_access(/*to_shared=*/true);
  }

  native_handle handle() const override { return to_native(m_code.kernel.get()); }
  native_handle program() const override { return to_native(m_code.module.get()); }
  std::string name() const override {
    std::size_t bytes = 0;
    call(api.zeKernelGetName, m_code.kernel.get(), &bytes, nullptr);
    std::string text(bytes, '\0');
    call(api.zeKernelGetName, m_code.kernel.get(), &bytes, text.data());
    return text.c_str();
  }
  std::string attributes() const override { return {}; }
  unsigned argument_count() const override { return m_code.facts.numKernelArgs; }

  backend::native_kernel_limits limits_on(backend::device &where) const override {
    const ze_kernel_properties_t &facts = m_code.facts;
    return {std::min(m_code.most_items(), where.properties().max_group_size),
            std::max(facts.maxSubgroupSize, 1U),
            facts.privateMemSize,
            {facts.requiredGroupSizeX, facts.requiredGroupSizeY, facts.requiredGroupSizeZ}};
  }

  void launch(backend::stream &line, const backend::native_launch &work) override {
    const abi::launch_geometry &shape = work.geometry;
    if (std::ranges::count(shape.global_offset, 0U) != 3)
      throw backend::error(backend::failure::not_supported,
                           "a Level Zero kernel cannot be launched with an offset");

    const std::lock_guard lock(m_code.mutex);
    for (const backend::native_argument &each : work.arguments) switch (each.by) {
        using enum backend::native_argument::passing;
      case value: m_code.set_argument(each.index, each.value.data(), each.value.size()); break;
      case pointer:
        m_code.set_argument(each.index, static_cast<const void *>(&each.address), sizeof(void *));
        break;
      case local:
        m_code.set_argument(each.index, nullptr, std::max<std::size_t>(each.local_bytes, 1));
        break;
      }
    const spirv_common::sizes group = group_for(work);
    spirv_common::sizes count{};
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (shape.global_size[axis] % group[axis] != 0)
        throw backend::error(backend::failure::invalid_launch,
                             "the kernel's work-group size does not divide the range");
      count[axis] = shape.global_size[axis] / group[axis];
    }
    // The user's kernel may print.
    static_cast<stream &>(line).launch(m_code, group, count, /*prints=*/true);
  }

private:
  spirv_common::sizes group_for(const backend::native_launch &work) const {
    const abi::launch_geometry &shape = work.geometry;
    if (work.has_groups) return std::to_array(shape.local_size);
    const ze_kernel_properties_t &facts = m_code.facts;
    if (facts.requiredGroupSizeX != 0)
      return {facts.requiredGroupSizeX, facts.requiredGroupSizeY, facts.requiredGroupSizeZ};
    if (std::ranges::max(shape.global_size) > ~std::uint32_t{0})
      throw backend::error(backend::failure::invalid_launch,
                           "Level Zero picks no groups for so large a range: use an nd_range");
    std::uint32_t x = 1, y = 1, z = 1;
    const auto size = [&](int axis) { return static_cast<std::uint32_t>(shape.global_size[axis]); };
    call(api.zeKernelSuggestGroupSize, m_code.kernel.get(), size(0), size(1), size(2), &x, &y, &z);
    return {x, y, z};
  }

  launchable m_code;
};

} // namespace

backend::native_hold device::hold(native_type type, native_handle native, bool takes_over) {
  if (type == native_type::event) return adopt(native, takes_over, api.zeEventDestroy);
  // A context is never destroyed, because the lists, modules and events made in it are kept.
  if (type != native_type::queue) return {};
  if (native & abi::handle_is_command_queue)
    return adopt(native ^ abi::handle_is_command_queue, takes_over, api.zeCommandQueueDestroy);
  return adopt(native, takes_over, api.zeCommandListDestroy);
}

std::unique_ptr<backend::device> device::twin_in(native_handle native, backend::device *sibling) {
  auto shared = sibling ? static_cast<device *>(sibling)->m_context
                        : std::make_shared<context>(within().driver,
                                                    std::bit_cast<ze_context_handle_t>(native));
  return std::make_unique<device>(std::move(shared), handle, describe(within().driver, handle));
}

std::unique_ptr<backend::stream> device::adopt_stream(native_handle queue) {
  return std::make_unique<stream>(*this, queue);
}

std::unique_ptr<backend::marker> device::adopt_marker(native_handle native) {
  return std::make_unique<marker>(
      *this, std::make_shared<event>(
                 event{std::bit_cast<ze_event_handle_t>(native), scope::host, nullptr}));
}

backend::native_hold device::show_memory(void *first, std::size_t) {
  return {backend::native_hold(), first};
}

std::unique_ptr<backend::native_memory> device::adopt_memory(native_handle memory,
                                                             bool takes_over) {
  return std::make_unique<adopted_memory>(*this, std::bit_cast<std::byte *>(memory), takes_over);
}

std::shared_ptr<backend::native_program> device::adopt_program(native_handle module,
                                                               bool takes_over) {
  return std::make_shared<adopted_module>(adopt(module, takes_over, api.zeModuleDestroy));
}

std::shared_ptr<backend::native_kernel>
device::adopt_kernel(native_handle kernel, bool takes_over,
                     std::shared_ptr<backend::native_program> module) {
  return std::make_shared<adopted_kernel>(module ? static_cast<adopted_module &>(*module).module
                                                 : nullptr,
                                          adopt(kernel, takes_over, api.zeKernelDestroy));
}

} // namespace sheaf::level_zero
