// The members of sycl::kernel.
#include "runtime/api/kernels/bundles.hpp"
#include "runtime/api/kernels/launch.hpp"
#include "runtime/backends/interface/occupancy.hpp"
#include "support/rounding.hpp"

#include <sycl/ext/oneapi/experimental/launch_queries.hpp>

#include <algorithm>
#include <bit>

namespace sycl {
namespace detail {
namespace {

namespace abi = sheaf::abi;

/// What the device-specific queries answer from.
struct kernel_facts : sheaf::backend::native_kernel_limits {
  unsigned dimensions = 3;
  std::uint32_t required_sub_group_size = 0;
  std::uint32_t sub_group_size = 1;
  std::size_t resident_items = SIZE_MAX;
  std::size_t group_memory_bytes = 0;
};

kernel_facts facts_of(const kernel_impl &subject, const device &where) {
  impl_access::get(subject.bundle->within)->require_member("kernel::get_info", where);
  device_impl &target = impl_of(where);
  kernel_facts facts;
  if (subject.native) {
    facts = {translating([&] { return subject.native->limits_on(target.driver); })};
  } else {
    const std::vector<kernel_form> forms = subject.id->forms_for(where);
    if (forms.empty()) fail(errc::invalid, "kernel::get_info: " + subject.id->obstacle_on(where));
    const abi::kernel_descriptor &first = forms.front().facts;
    facts.dimensions = first.dimensions;
    facts.private_bytes = first.private_bytes;
    facts.group_memory_bytes = first.group_memory_bytes;
    facts.required_sub_group_size = first.required_sub_group_size;
    std::ranges::copy(first.required_group_size, facts.required_group_size.begin());
    facts.max_group_size = target.properties.max_group_size;
    for (const kernel_form &each : forms) {
      const sheaf::backend::kernel &code = load_kernel(*each.descriptor, target);
      facts.max_group_size = std::min(facts.max_group_size, code.max_group_size);
      facts.resident_items = std::min(facts.resident_items, code.resident_items);
      facts.preferred_group_multiple = code.preferred_group_multiple;
    }
  }

  if (const auto [x, y, z] = facts.required_group_size; x != 0)
    facts.max_group_size = std::min(facts.max_group_size, x * y * z);
  facts.preferred_group_multiple = std::min(facts.preferred_group_multiple, facts.max_group_size);
  if (facts.required_sub_group_size != 0)
    facts.sub_group_size = facts.required_sub_group_size;
  else if (!target.properties.sub_group_sizes.empty())
    facts.sub_group_size = target.properties.sub_group_sizes.back();
  return facts;
}

/// The kernel's attributes as they would be written, with spaces between them.
std::string attributes_of(const abi::kernel_descriptor &kernel) {
  std::string text;
  const auto add = [&](const char *name, const std::string &arguments) {
    if (!arguments.empty()) text += (text.empty() ? "" : " ") + (name + ("(" + arguments + ")"));
  };
  const auto sizes = [&](const std::uint32_t (&by_axis)[3]) {
    // A kernel may give more sizes than it has dimensions.
    const unsigned given = by_axis[2] > 1 ? 3 : by_axis[1] > 1 ? 2 : 1;
    std::string list;
    for (unsigned axis = std::max(given, kernel.dimensions); by_axis[0] != 0 && axis-- != 0;)
      list += std::to_string(by_axis[axis]) + (axis != 0 ? "," : "");
    return list;
  };
  add("reqd_work_group_size", sizes(kernel.required_group_size));
  add("work_group_size_hint", sizes(kernel.group_size_hint));
  if (kernel.required_sub_group_size != 0)
    add("reqd_sub_group_size", std::to_string(kernel.required_sub_group_size));

  std::string aspects;
  for (std::uint64_t rest = kernel.declared_aspects; rest != 0; rest &= rest - 1)
    if (const char *const name = name_of(static_cast<aspect>(std::countr_zero(rest))))
      aspects += (aspects.empty() ? "" : ",") + std::string(name);
  add("device_has", aspects);
  return text;
}

void require_items(std::size_t group_size) {
  if (group_size == 0) fail(errc::invalid, "kernel::ext_oneapi_get_info: the work-group is empty");
}

} // namespace

std::size_t resident_groups(const kernel &subject, const queue &target, std::size_t group_size,
                            std::size_t local_bytes) {
  require_items(group_size);
  const kernel_facts facts = facts_of(*impl_access::get(subject), target.get_device());
  const sheaf::backend::device_properties &is = impl_of(target.get_device()).properties;
  if (group_size > facts.max_group_size || local_bytes > is.local_memory_bytes) return 0;
  const std::size_t items = std::clamp(facts.resident_items, group_size, items_per_unit(is));
  return is.compute_units *
         groups_per_unit(is, items, group_size, local_bytes + facts.group_memory_bytes);
}

std::size_t concurrent_groups(const kernel &subject, const queue &target, std::size_t group_size,
                              std::size_t local_bytes) {
  if (resident_groups(subject, target, group_size, local_bytes) == 0) return 0;
  const kernel_impl &impl = *impl_access::get(subject);
  if (impl.native) return 1;
  device_impl &where = impl_access::get(target)->where;
  std::size_t groups = SIZE_MAX;
  for (const kernel_form &each : impl.id->forms_for(target.get_device())) {
    const sheaf::backend::kernel &code = load_kernel(*each.descriptor, where);
    groups = std::min(groups, translating([&] {
                        return where.driver.concurrent_groups(code, group_size, local_bytes);
                      }));
  }
  return groups;
}

std::uint32_t sub_groups_of(const kernel &subject, const queue &target, std::size_t group_size) {
  require_items(group_size);
  return sheaf::divide_rounding_up(
      group_size, facts_of(*impl_access::get(subject), target.get_device()).sub_group_size);
}

} // namespace detail

backend kernel::get_backend() const noexcept { return m_impl->bundle->within.get_backend(); }

context kernel::get_context() const { return m_impl->bundle->within; }

kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return detail::impl_access::make<kernel_bundle<bundle_state::executable>>(m_impl->bundle);
}

SHEAF_GET_INFO(kernel, kernel::num_args) {
  if (!m_impl->native)
    detail::fail(errc::invalid,
                 "info::kernel::num_args is only for kernels that a back end's own API made");
  return detail::translating([&] { return m_impl->native->argument_count(); });
}

SHEAF_GET_INFO(kernel, kernel::attributes) {
  if (m_impl->native) return detail::translating([&] { return m_impl->native->attributes(); });
  const std::vector<detail::kernel_form> forms = m_impl->id->forms();
  return forms.empty() ? "" : detail::attributes_of(forms.front().facts);
}

// No back end offers built-in kernels.
SHEAF_GET_INFO(device, device::built_in_kernel_ids) { return {}; }

#define SHEAF_GET_INFO_ON(descriptor)                                                              \
  template <>                                                                                      \
  SHEAF_EXPORT info::kernel_device_specific::descriptor::return_type                               \
  kernel::get_info<info::kernel_device_specific::descriptor>(const device &where) const

SHEAF_GET_INFO_ON(global_work_size) {
  detail::fail(errc::invalid, "info::kernel_device_specific::global_work_size is only for custom "
                              "devices and built-in kernels, and " +
                                  detail::impl_of(where).properties.name + " offers neither");
}

SHEAF_GET_INFO_ON(work_group_size) { return detail::facts_of(*m_impl, where).max_group_size; }

// The attribute's arguments in their order, padded with 1s.
SHEAF_GET_INFO_ON(compile_work_group_size) {
  const detail::kernel_facts facts = detail::facts_of(*m_impl, where);
  auto sizes = facts.required_group_size;
  const unsigned given = sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1;
  std::reverse(sizes.begin(), sizes.begin() + std::max(given, facts.dimensions));
  return {sizes[0], sizes[1], sizes[2]};
}

SHEAF_GET_INFO_ON(preferred_work_group_size_multiple) {
  return detail::facts_of(*m_impl, where).preferred_group_multiple;
}

SHEAF_GET_INFO_ON(private_mem_size) { return detail::facts_of(*m_impl, where).private_bytes; }

SHEAF_GET_INFO_ON(max_num_sub_groups) {
  const detail::kernel_facts facts = detail::facts_of(*m_impl, where);
  return sheaf::divide_rounding_up(facts.max_group_size, facts.sub_group_size);
}

// No attribute sets this value.
SHEAF_GET_INFO_ON(compile_num_sub_groups) {
  detail::facts_of(*m_impl, where);
  return 0;
}

SHEAF_GET_INFO_ON(max_sub_group_size) { return detail::facts_of(*m_impl, where).sub_group_size; }

SHEAF_GET_INFO_ON(compile_sub_group_size) {
  return detail::facts_of(*m_impl, where).required_sub_group_size;
}

} // namespace sycl
