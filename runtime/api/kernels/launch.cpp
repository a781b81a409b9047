// Launching kernels, and everything that can be wrong with a launch.
#include "runtime/api/kernels/launch.hpp"

#include "runtime/api/commands/closure.hpp"
#include "runtime/api/commands/handler.hpp"
#include "runtime/api/kernels/bundles.hpp"
#include "runtime/api/kernels/launch_operation.hpp"
#include "runtime/api/memory/device_globals.hpp"
#include "support/system/recycled.hpp"

#include <sycl/ext/oneapi/experimental/root_group.hpp>
#include <sycl/reduction.hpp>

#include <algorithm>
#include <cstring>
#include <span>

namespace sycl {
namespace detail {
namespace {

namespace abi = sheaf::abi;
using core::title_of;
using sheaf::backend::kernel_launch;

/// In SYCL's order of dimensions.
template <class Size> std::string range_text(const Size (&by_axis)[3], unsigned dimensions) {
  std::string text;
  for (unsigned axis = dimensions; axis-- != 0;)
    text += std::to_string(by_axis[axis]) + (axis != 0 ? ", " : "");
  return "{" + text + "}";
}

void check_support(const abi::kernel_descriptor &kernel, const core::device &where) {
  const std::string obstacle = obstacle_to(kernel, static_cast<const device_impl &>(where));
  if (!obstacle.empty()) fail(errc::kernel_not_supported, obstacle);
}

const sheaf::backend::kernel &load(handler &group, abi::kernel_descriptor &kernel) {
  return load_kernel(kernel, handler_impl::of(group).owner.where);
}

/// Takes the largest divisors that fit, from the fastest axis on.
void choose_group_size(abi::launch_geometry &shape, std::size_t most_items,
                       const sheaf::backend::device_properties &device) {
  constexpr std::size_t usual_items = 256;
  std::uint64_t room = std::min(most_items, usual_items);
  for (int axis = 0; axis < 3; ++axis) {
    std::uint64_t &size = shape.local_size[axis];
    size = std::clamp<std::uint64_t>(shape.global_size[axis], 1,
                                     std::min<std::uint64_t>(room, device.max_group_extent[axis]));
    while (shape.global_size[axis] % size != 0) --size;
    room /= size;
  }
}

bool check_shape(kernel_launch &launch, const sheaf::backend::device_properties &device) {
  const abi::kernel_descriptor &kernel = *launch.code->descriptor;
  abi::launch_geometry &shape = launch.geometry;
  const auto refuse = [&](const std::string &why) {
    fail(errc::nd_range, title_of(kernel) + ": " + why);
  };
  const auto global = [&] {
    return "the range " + range_text(shape.global_size, kernel.dimensions);
  };
  const auto local = [&] {
    return "the work-group size " + range_text(shape.local_size, kernel.dimensions);
  };

  if (std::ranges::count(shape.global_size, 0U) != 0) return false;
  std::uint64_t items = 1;
  for (int axis = 0; axis < 3; ++axis) {
    // A negative int that became a size ends up here.
    constexpr std::uint64_t most_items = std::uint64_t{1} << 63;
    if (__builtin_mul_overflow(items, shape.global_size[axis], &items) || items >= most_items)
      refuse(global() + " has too many work-items: the limit is 2^63 - 1");
    if (shape.global_offset[axis] > ~shape.global_size[axis])
      refuse(global() + " overflows size_t when its offset is added");
  }
  if (kernel.kind != abi::kernel_kind::nd_range) return true;

  if (shape.local_size[0] == automatic_group_size) {
    if (kernel.required_group_size[0] != 0)
      std::ranges::copy(kernel.required_group_size, shape.local_size);
    else
      choose_group_size(shape, launch.code->max_group_size, device);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = shape.local_size[axis];
    if (size == 0 || shape.global_size[axis] % size != 0)
      refuse(local() + " does not divide " + global());
    if (kernel.required_group_size[axis] != 0 && kernel.required_group_size[axis] != size)
      refuse(local() + " is not the " + range_text(kernel.required_group_size, kernel.dimensions) +
             " that reqd_work_group_size asks for");
    shape.group_count[axis] = shape.global_size[axis] / size;
  }
  if (shape.local_size[0] * shape.local_size[1] * shape.local_size[2] > launch.code->max_group_size)
    refuse(local() + " is above the limit of " + std::to_string(launch.code->max_group_size) +
           " work-items on " + device.name);
  for (unsigned axis = 0; axis < kernel.dimensions; ++axis)
    if (shape.local_size[axis] > device.max_group_extent[axis])
      refuse(local() + " is above the limit of " + std::to_string(device.max_group_extent[axis]) +
             " in dimension " + std::to_string(kernel.dimensions - 1 - axis) + " on " +
             device.name);
  return true;
}

void check_local_memory(const kernel_launch &launch,
                        const sheaf::backend::device_properties &device) {
  const abi::kernel_descriptor &kernel = *launch.code->descriptor;
  if (const std::size_t bytes = launch.local_bytes + kernel.group_memory_bytes;
      bytes > device.local_memory_bytes)
    fail(errc::memory_allocation, title_of(kernel) + " needs " + std::to_string(bytes) +
                                      " bytes of local memory, and " + device.name + " has " +
                                      std::to_string(device.local_memory_bytes));
}

void check_cooperation(const kernel_launch &launch, device_impl &where) {
  const abi::launch_geometry &shape = launch.geometry;
  const std::uint64_t groups = shape.group_count[0] * shape.group_count[1] * shape.group_count[2];
  if (groups == 1) return;
  const std::size_t most = translating([&] {
    return where.driver.concurrent_groups(
        *launch.code, shape.local_size[0] * shape.local_size[1] * shape.local_size[2],
        launch.local_bytes);
  });
  if (groups > most)
    fail(errc::nd_range, title_of(*launch.code->descriptor) + ": use_root_sync needs all " +
                             std::to_string(groups) + " work-groups to run at once, and " +
                             where.properties.name + " runs " + std::to_string(most) +
                             ". Ask the kernel for max_num_work_groups");
}

class kernel_operation final : public launch_operation, public sheaf::recycled<kernel_operation> {
public:
  explicit kernel_operation(const sheaf::backend::kernel &code)
      : body(code.descriptor->closure_size, code.descriptor->closure_alignment) {
    name = code.title.c_str();
  }

  closure body;
  /// Null unless the kernel uses a `device_global`.
  std::shared_ptr<device_globals> globals;
};

void bind_globals(handler &group, kernel_operation &work) {
  const abi::kernel_descriptor &kernel = *work.launch.code->descriptor;
  work.globals = impl_access::get(handler_impl::of(group).owner.within)->globals;
  for (const abi::global_slot &slot : std::span(kernel.globals, kernel.global_count)) {
    const void *const address = work.globals->require(group, slot);
    std::memcpy(static_cast<std::byte *>(work.body.get()) + slot.offset,
                static_cast<const void *>(&address), sizeof address);
  }
}

/// Checks the kernel against the group's bundle, and writes its specialisation constants.
void apply_settings(const handler_impl &group, kernel_operation &work) {
  using matching = constant_values::matching;
  const abi::kernel_descriptor &kernel = *work.launch.code->descriptor;
  const constant_values none;
  if (!group.settings || !group.settings->bundle) {
    const constant_values &values = group.settings ? group.settings->constants : none;
    return values.write(kernel, work.body.get(), matching::allow_twins);
  }

  const bundle_impl &bundle = *group.settings->bundle;
  const bundle_member *const member = bundle.find(kernel.id);
  if (!member || !bundle.is_for(group.owner.where))
    fail(errc::kernel_not_supported, "the bundle that this command group uses does not hold " +
                                         title_of(kernel) + " for " +
                                         group.owner.where.properties.name);
  (member->constants ? *member->constants : none).write(kernel, work.body.get(), matching::exact);
}

/// Tells a kernel that asks where its local accessors end. The checker spreads the accessors out.
void write_local_bytes(const handler_impl &group, kernel_operation &work) {
  const abi::kernel_descriptor &kernel = *work.launch.code->descriptor;
  for (const abi::constant_slot &slot : std::span(kernel.constants, kernel.constant_count)) {
    if (!abi::holds_local_bytes(slot)) continue;
    std::uint64_t bytes = work.launch.local_bytes;
    if (group.checked && !group.checked->local_arrays.empty())
      bytes = group.checked->local_arrays.back().first + group.checked->local_arrays.back().second;
    std::memcpy(static_cast<std::byte *>(work.body.get()) + slot.offset, &bytes, sizeof bytes);
  }
}

void finish_kernel(handler_impl &group) {
  auto &work = static_cast<kernel_operation &>(*group.work);
  const abi::kernel_descriptor &kernel = *work.launch.code->descriptor;
  if (group.settings || kernel.constant_count != 0) apply_settings(group, work);
  write_local_bytes(group, work);
  for (const auto &[identity, offset_bytes, first] : group.unbound) {
    // An accessor outside the closure was a temporary in some copy constructor, and is gone.
    const auto position =
        reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(work.body.get());
    if (position < kernel.closure_size) *first = group.find(identity)->memory.first + offset_bytes;
  }
  group.disturbs_host = work.launch.code->disturbs_host(work.launch);
}

void refuse_with_bundle(const handler_impl &group, const std::string &what) {
  if (group.settings && group.settings->bundle)
    fail(errc::invalid, what + ": this command group takes its specialisation constants from the "
                               "bundle that it uses");
}

} // namespace

std::string obstacle_to(const abi::kernel_descriptor &kernel, const device_impl &where) {
  if (kernel.version > abi::descriptor_version)
    return "this program was compiled by a later Sheaf than the libsheaf that it runs with";
  if ((kernel.flags & abi::kernel_is_host_only) != 0)
    return title_of(kernel) +
           " has no code: its file does not submit it when __SYCL_DEVICE_ONLY__ is defined";
  if ((kernel.flags & abi::kernel_is_nvidia_only) != 0)
    return title_of(kernel) + " has code only for the NVIDIA GPUs that -fsycl-targets names. Add "
                              "spir64 there to see what other devices cannot do";
  const auto needs = [&](const std::string &what) {
    return title_of(kernel) + " needs " + what + ", which " + where.properties.name + " lacks";
  };

  std::uint64_t aspects = kernel.declared_aspects;
  for (const auto &[feature, implied] :
       {std::pair(abi::feature_fp16, aspect::fp16), std::pair(abi::feature_fp64, aspect::fp64),
        std::pair(abi::feature_atomic64, aspect::atomic64)})
    if ((kernel.features & feature) != 0) aspects |= std::uint64_t{1} << static_cast<int>(implied);
  for (; aspects != 0; aspects &= aspects - 1) {
    const auto needed = static_cast<aspect>(std::countr_zero(aspects));
    if (!where.has(needed))
      return needs(name_of(needed) ? "aspect::" + std::string(name_of(needed))
                                   : "an unknown aspect");
  }

  if (const std::size_t size = kernel.required_sub_group_size;
      size != 0 && std::ranges::count(where.properties.sub_group_sizes, size) == 0 &&
      std::ranges::count(where.properties.unlisted_sub_group_sizes, size) == 0)
    return needs("sub-groups of " + std::to_string(size));
  const auto &group = kernel.required_group_size;
  if (double(group[0]) * group[1] * group[2] > double(where.properties.max_group_size) ||
      !std::ranges::equal(group, where.properties.max_group_extent, std::less_equal<>()))
    return needs("work-groups of " + range_text(group, kernel.dimensions));
  // Code generators keep a frame's offsets in 32 bits.
  if (kernel.private_bytes > 1U << 30) return needs("more than 1 GiB of private memory");
  // Checked last, since under the checker a kernel that the CPU cannot run has no image either.
  if (kernel.image_count == 0)
    return title_of(kernel) + " calls a SYCL_EXTERNAL function of another file, so the program "
                              "must be linked with sheaf++ -fsycl";
  return "";
}

const sheaf::backend::kernel &load_kernel(abi::kernel_descriptor &kernel, device_impl &where) {
  try {
    return where.kernel(kernel, check_support);
  } catch (const sheaf::backend::error &problem) {
    throw translate(problem.after(title_of(kernel) + ": "));
  }
}

bool check_launch(kernel_launch &launch, device_impl &where) {
  const bool has_work_items = check_shape(launch, where.properties);
  check_local_memory(launch, where.properties);
  if (launch.is_cooperative && has_work_items) check_cooperation(launch, where);
  return has_work_items;
}

const kernel_launch *launch_of(const core::operation &work) {
  const auto *const kernel = dynamic_cast<const kernel_operation *>(&work);
  return kernel ? &kernel->launch : nullptr;
}

void require_root_sync(handler &group) { handler_impl::of(group).uses_root_sync = true; }

void choose_group_size(handler &group, abi::launch_geometry &shape) {
  const sheaf::backend::device_properties &device = handler_impl::of(group).owner.where.properties;
  choose_group_size(shape, device.max_group_size, device);
}

kernel_settings &handler_impl::make_settings() {
  if (!settings) settings = std::make_shared<kernel_settings>();
  return *settings;
}

std::size_t reserve_local_memory(handler &group, std::size_t bytes, std::size_t alignment) {
  // Saturates, so that a size that overflows is refused at the launch like any excessive size.
  constexpr std::size_t too_large = std::size_t{1} << 62;
  std::size_t &used = handler_impl::of(group).local_bytes;
  const std::size_t offset = (used + alignment - 1) / alignment * alignment;
  used = std::min(offset + std::min(bytes, too_large), too_large);
  if (core::hooks::checker())
    return core::hooks::checker()->reserve_local_array(handler_impl::of(group).make_checked(),
                                                       std::min(bytes, too_large));
  return offset;
}

std::size_t handler_access::preferred_group_multiple(handler &group,
                                                     abi::kernel_descriptor *kernel) {
  return load(group, *kernel).preferred_group_multiple;
}
std::size_t handler_access::max_group_size(handler &group, abi::kernel_descriptor *kernel) {
  return load(group, *kernel).max_group_size;
}
std::size_t handler_access::resident_items(handler &group, abi::kernel_descriptor *kernel) {
  return load(group, *kernel).resident_items;
}
std::size_t handler_access::local_bytes(handler &group) {
  return handler_impl::of(group).local_bytes;
}

} // namespace detail

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable> &bundle) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  if (bundle.get_context() != group.owner.within)
    detail::fail(errc::invalid,
                 "use_kernel_bundle: the bundle and the queue have different contexts");
  detail::kernel_settings &settings = group.make_settings();
  if (!settings.constants.empty())
    detail::fail(errc::invalid, "use_kernel_bundle: this command group has set a specialisation "
                                "constant itself. Set it in the bundle instead");
  settings.bundle = detail::impl_access::get(bundle);
}

void handler::set_constant(sheaf::abi::identity name, const void *value, std::size_t bytes) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  detail::refuse_with_bundle(group, "set_specialization_constant");
  group.make_settings().constants.set(name, value, bytes);
}

bool handler::read_constant(sheaf::abi::identity name, void *value, std::size_t bytes) {
  const detail::handler_impl &group = detail::handler_impl::of(*this);
  detail::refuse_with_bundle(group, "get_specialization_constant");
  return group.settings && group.settings->constants.read(name, value, bytes);
}

void *handler::begin_kernel(sheaf::abi::kernel_descriptor &descriptor,
                            const sheaf::abi::launch_geometry &geometry,
                            std::size_t scratch_bytes) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  const sheaf::backend::kernel &code = detail::load(*this, descriptor);
  auto work = std::make_unique<detail::kernel_operation>(code);
  const bool has_groups = descriptor.kind == sheaf::abi::kernel_kind::nd_range;
  work->launch = {&code,         work->body.get(),
                  geometry,      has_groups ? group.local_bytes : 0,
                  scratch_bytes, sheaf::denormal_mode::of_this_thread()};
  if (group.uses_root_sync && has_groups) {
    work->launch.is_cooperative = true;
    work->launch.scratch_bytes =
        std::max<std::size_t>(scratch_bytes, sheaf::abi::launch_scratch_zeroed);
  }
  work->has_work_items = detail::check_launch(work->launch, group.owner.where);
  if (code.descriptor->global_count != 0) detail::bind_globals(*this, *work);

  void *const storage = work->body.get();
  group.set_work(std::move(work), detail::node_type::kernel);
  group.finish_work = detail::finish_kernel;
  group.begin_closure();
  return storage;
}

void handler::end_kernel(detail::closure_destructor destroy) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  auto &work = static_cast<detail::kernel_operation &>(*group.work);
  work.body.destroy = destroy;
  work.has_user_objects = destroy != nullptr;
  group.end_closure(work.launch.code->descriptor->kind == sheaf::abi::kernel_kind::nd_range);
}

} // namespace sycl
