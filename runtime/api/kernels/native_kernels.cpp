// Launching a kernel that a back end's own API made, with the arguments of `handler::set_arg`.
#include "runtime/api/commands/handler.hpp"
#include "runtime/api/kernels/bundles.hpp"
#include "runtime/api/kernels/launch.hpp"

#include <algorithm>

#include <sycl/ext/oneapi/experimental/raw_kernel_arg.hpp>

namespace sycl {
namespace detail {
namespace {

using sheaf::backend::native_argument;
using passing = native_argument::passing;

class native_operation final : public core::operation {
public:
  explicit native_operation(kernel subject) : m_kernel(std::move(subject)) {
    name = "native kernel";
    // The driver's kernel must outlive the work.
    has_user_objects = true;
  }

  std::string describe() const override {
    return "kernel '" + impl_of(m_kernel).native->name() + "'";
  }
  void enqueue(sheaf::backend::stream &stream) override {
    const auto &[geometry, dimensions, has_groups] = shape;
    if (m_has_work_items)
      impl_of(m_kernel).native->launch(stream,
                                       {settings->arguments, dimensions, geometry, has_groups});
  }

  /// The checks of any launch apply.
  void set_shape(const launch_shape &wanted, std::size_t local_bytes, device_impl &where) {
    const auto &native = *impl_of(m_kernel).native;
    const std::string title = translating([&] { return native.name(); });
    const auto limits = translating([&] { return native.limits_on(where.driver); });
    sheaf::abi::kernel_descriptor descriptor{};
    descriptor.kind = wanted.has_groups ? kernel_kind::nd_range : kernel_kind::range;
    descriptor.dimensions = wanted.dimensions;
    descriptor.name = title.c_str();
    std::ranges::copy(limits.required_group_size, descriptor.required_group_size);
    sheaf::backend::kernel code;
    code.descriptor = &descriptor;
    code.max_group_size = limits.max_group_size;
    sheaf::backend::kernel_launch checked{&code, nullptr, wanted.geometry, local_bytes};
    checked.is_cooperative = is_cooperative;
    m_has_work_items = check_launch(checked, where);
    shape = {checked.geometry, wanted.dimensions, wanted.has_groups};
  }

  /// Shared with the group, which may go on to set arguments.
  std::shared_ptr<const kernel_settings> settings;
  launch_shape shape{};
  bool is_cooperative = false;

private:
  kernel m_kernel;
  bool m_has_work_items = false;
};

native_argument &argument_at(handler &group, int index, passing by) {
  if (index < 0) fail(errc::kernel_argument, "set_arg: an index cannot be negative");
  auto &all = handler_impl::of(group).make_settings().arguments;
  std::erase_if(all, [&](const native_argument &each) { return each.index == unsigned(index); });
  return all.emplace_back(native_argument{unsigned(index), by});
}

} // namespace

std::optional<launch_shape> native_shape_of(const core::operation &work) {
  const auto *const native = dynamic_cast<const native_operation *>(&work);
  return native ? std::optional(native->shape) : std::nullopt;
}

std::unique_ptr<core::operation> change_native_launch(const core::operation &original,
                                                      const std::optional<launch_shape> &shape,
                                                      std::span<const native_argument> arguments,
                                                      device_impl &where) {
  auto work = std::make_unique<native_operation>(static_cast<const native_operation &>(original));
  if (shape) work->set_shape(*shape, 0, where);
  auto settings = std::make_shared<kernel_settings>(*work->settings);
  for (const native_argument &given : arguments) {
    std::erase_if(settings->arguments,
                  [&](const native_argument &each) { return each.index == given.index; });
    settings->arguments.push_back(given);
  }
  work->settings = std::move(settings);
  return work;
}

} // namespace detail

void handler::pass_value(int index, const void *value, std::size_t bytes) {
  const auto *const first = static_cast<const std::byte *>(value);
  detail::argument_at(*this, index, detail::passing::value).value.assign(first, first + bytes);
}

void handler::pass(int index, const ext::oneapi::experimental::raw_kernel_arg &raw) {
  if (!raw.m_bytes || raw.m_count == 0)
    detail::fail(errc::kernel_argument, "set_arg: the raw_kernel_arg has no bytes");
  pass_value(index, raw.m_bytes, raw.m_count);
}

void handler::pass_pointer(int index, const void *address) {
  detail::argument_at(*this, index, detail::passing::pointer).address = const_cast<void *>(address);
}

void handler::pass_local_memory(int index, std::size_t bytes) {
  detail::argument_at(*this, index, detail::passing::local).local_bytes = bytes;
}

void handler::launch_native(const kernel &subject, detail::kernel_kind kind, int dimensions,
                            const sheaf::abi::launch_geometry &geometry) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  detail::device_impl &where = group.owner.where;
  const detail::kernel_impl &impl = detail::impl_of(subject);
  if (!impl.native)
    detail::fail(errc::invalid, "kernel '" + impl.id->name +
                                    "' is a SYCL kernel, so it is launched through its function "
                                    "object, and with use_kernel_bundle if need be");
  const std::string name = detail::translating([&] { return impl.native->name(); });
  if (impl.bundle->within != group.owner.within || !impl.bundle->is_for(where))
    detail::fail(errc::kernel_not_supported,
                 "kernel '" + name + "' was not made for this queue's context and device");

  auto work = std::make_unique<detail::native_operation>(subject);
  work->is_cooperative = group.uses_root_sync;
  work->set_shape({geometry, unsigned(dimensions), kind == detail::kernel_kind::nd_range},
                  group.local_bytes, where);
  group.make_settings();
  work->settings = group.settings;
  group.set_work(std::move(work), detail::node_type::kernel);
}

} // namespace sycl
