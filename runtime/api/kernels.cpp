// Launching kernels, and everything that can be wrong with a launch.
#include "runtime/api/closure.hpp"
#include "runtime/api/handler.hpp"

#include <algorithm>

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

void check_support(const abi::kernel_descriptor &kernel, const core::device &base) {
  if (kernel.version > abi::descriptor_version)
    fail(errc::kernel_not_supported,
         "this program was compiled by a later Sheaf than the libsheaf that it runs with");
  const auto &where = static_cast<const device_impl &>(base);
  const auto refuse = [&](const std::string &needs) {
    fail(errc::kernel_not_supported,
         title_of(kernel) + " needs " + needs + ", which " + where.properties.name + " lacks");
  };
  if (kernel.image_count == 0)
    fail(errc::kernel_not_supported,
         title_of(kernel) + " calls a SYCL_EXTERNAL function of another file, so the program must "
                            "be linked with sheaf++ -fsycl");

  std::uint64_t aspects = kernel.declared_aspects;
  for (const auto &[feature, implied] :
       {std::pair(abi::feature_fp16, aspect::fp16), std::pair(abi::feature_fp64, aspect::fp64),
        std::pair(abi::feature_atomic64, aspect::atomic64)})
    if ((kernel.features & feature) != 0) aspects |= std::uint64_t{1} << static_cast<int>(implied);
  for (; aspects != 0; aspects &= aspects - 1) {
    const auto needed = static_cast<aspect>(std::countr_zero(aspects));
    if (!where.has(needed))
      refuse(name_of(needed) ? "aspect::" + std::string(name_of(needed)) : "an unknown aspect");
  }

  if (const std::size_t size = kernel.required_sub_group_size;
      size != 0 && std::ranges::count(where.properties.sub_group_sizes, size) == 0)
    refuse("sub-groups of " + std::to_string(size));
  const auto &group = kernel.required_group_size;
  if (double(group[0]) * group[1] * group[2] > double(where.properties.max_group_size) ||
      !std::ranges::equal(group, where.properties.max_group_extent, std::less_equal<>()))
    refuse("work-groups of " + range_text(group, kernel.dimensions));
}

const sheaf::backend::kernel &load(handler &group, abi::kernel_descriptor &kernel) {
  try {
    return handler_impl::of(group).owner.where.kernel(kernel, check_support);
  } catch (const sheaf::backend::error &) {
    throw translate(*core::current_fault(title_of(kernel) + ": "));
  }
}

/// Fills in the group counts. Returns false if there is nothing to run.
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

class kernel_operation final : public core::operation {
public:
  explicit kernel_operation(const sheaf::backend::kernel &code)
      : body(code.descriptor->closure_size, code.descriptor->closure_alignment) {
    name = code.title.c_str();
  }

  std::string describe() const override { return name; }
  void enqueue(sheaf::backend::stream &stream) override {
    if (has_work_items) stream.launch(launch);
  }

  closure body;
  kernel_launch launch;
  bool has_work_items = false;
};

} // namespace

std::size_t reserve_local_memory(handler &group, std::size_t bytes, std::size_t alignment) {
  // Saturates, so that a size that overflows is refused at the launch like any that is too large.
  constexpr std::size_t too_large = std::size_t{1} << 62;
  std::size_t &used = handler_impl::of(group).local_bytes;
  const std::size_t offset = (used + alignment - 1) / alignment * alignment;
  used = std::min(offset + std::min(bytes, too_large), too_large);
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

void *handler::begin_kernel(sheaf::abi::kernel_descriptor &descriptor,
                            const sheaf::abi::launch_geometry &geometry,
                            std::size_t scratch_bytes) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  const sheaf::backend::kernel &code = detail::load(*this, descriptor);
  auto work = std::make_unique<detail::kernel_operation>(code);
  const bool has_groups = descriptor.kind == sheaf::abi::kernel_kind::nd_range;
  work->launch = {&code, work->body.get(), geometry, has_groups ? group.local_bytes : 0,
                  scratch_bytes};
  work->has_work_items = detail::check_shape(work->launch, group.owner.where.properties);
  detail::check_local_memory(work->launch, group.owner.where.properties);

  void *const storage = work->body.get();
  group.set_work(std::move(work));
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
