// The members of kernel_bundle and device_image.
#include "runtime/api/kernels/bundles.hpp"

#include "runtime/api/devices/discovery.hpp"
#include "runtime/api/kernels/launch.hpp"

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

template <bundle_state State>
void list_images(const bundle_impl &bundle, std::vector<device_image<State>> &images) {
  const auto add = [&](const void *contents) {
    images.push_back(impl_access::make<device_image<State>>(contents));
  };
  for (const bundle_member &each : bundle.members) add(each.id);
  for (const auto &each : bundle.native_programs) add(each.get());
}

bool have_same_constants(const bundle_member &a, const bundle_member &b) {
  return a.constants && b.constants ? *a.constants == *b.constants : a.constants == b.constants;
}

template <class Test> bool any_form(const bundle_impl &bundle, Test test) {
  return std::ranges::any_of(bundle.members, [&](const bundle_member &member) {
    return std::ranges::any_of(member.id->forms(), test);
  });
}

} // namespace

bundle_impl::bundle_impl(bundle_state state, bundle_contents contents)
    : within(std::move(contents.within)), devices(std::move(contents.devices)),
      members(std::move(contents.members)), native_programs(std::move(contents.native_programs)),
      m_constants(std::move(contents.constants)) {
  for (const bundle_member &each : members)
    m_members_by_name.emplace(each.id->identity.name, &each);
  switch (state) {
  case bundle_state::input: list_images(*this, std::get<0>(m_images)); break;
  case bundle_state::object: list_images(*this, std::get<1>(m_images)); break;
  case bundle_state::executable: list_images(*this, std::get<2>(m_images)); break;
  }
}

const bundle_member *bundle_impl::find(sheaf::abi::identity kernel) const {
  for (auto [each, end] = m_members_by_name.equal_range(kernel.name); each != end; ++each)
    if (each->second->id->identity == kernel) return each->second;
  return nullptr;
}

bool bundle_impl::is_for(const device_impl &where) const {
  const auto is_it = [&](const device &each) { return &impl_of(each) == &where; };
  return std::ranges::any_of(devices, is_it) || (where.parent && is_for(*where.parent));
}

std::vector<const sheaf::backend::kernel *> bundle_impl::load_kernels() const {
  std::vector<const sheaf::backend::kernel *> loaded;
  const std::vector<device> used = devices_in_use(devices);
  for (const bundle_member &member : members)
    for (const device &where : used)
      for (const kernel_form &form : member.id->forms_for(where))
        loaded.push_back(&load_kernel(*form.descriptor, impl_of(where)));
  return loaded;
}

constant_values bundle_impl::constants() const {
  const std::lock_guard lock(m_mutex);
  return m_constants;
}

void bundle_impl::set_constant(sheaf::abi::identity name, const void *value, std::size_t bytes) {
  const std::lock_guard lock(m_mutex);
  m_constants.set(name, value, bytes);
}

std::shared_ptr<kernel_impl> bundle_impl::kernel_of(const std::shared_ptr<bundle_impl> &self,
                                                    const kernel_id_impl &id) {
  const std::lock_guard lock(self->m_mutex);
  std::weak_ptr<kernel_impl> &known = self->m_kernels[&id];
  std::shared_ptr<kernel_impl> result = known.lock();
  if (!result) known = result = std::make_shared<kernel_impl>(kernel_impl{self, &id});
  return result;
}

} // namespace detail

using detail::bundle_member;
using detail::impl_access;
using detail::impl_of;
using detail::kernel_form;

template <bundle_state State>
bool device_image<State>::has_kernel(const kernel_id &id) const noexcept {
  return m_impl == &impl_of(id);
}

template <bundle_state State>
bool device_image<State>::has_kernel(const kernel_id &id, const device &where) const noexcept {
  return has_kernel(id) && impl_of(id).runs_on(where);
}

template <bundle_state State> bool kernel_bundle<State>::empty() const noexcept {
  return begin() == end();
}

template <bundle_state State> backend kernel_bundle<State>::get_backend() const noexcept {
  return m_impl->within.get_backend();
}

template <bundle_state State> context kernel_bundle<State>::get_context() const noexcept {
  return m_impl->within;
}

template <bundle_state State>
std::vector<device> kernel_bundle<State>::get_devices() const noexcept {
  return m_impl->devices;
}

template <bundle_state State>
bool kernel_bundle<State>::has_kernel(const kernel_id &id) const noexcept {
  return has_named_kernel(impl_of(id).identity, nullptr);
}

template <bundle_state State>
bool kernel_bundle<State>::has_kernel(const kernel_id &id, const device &where) const noexcept {
  return has_named_kernel(impl_of(id).identity, &where);
}

template <bundle_state State>
bool kernel_bundle<State>::has_named_kernel(sheaf::abi::identity name,
                                            const device *where) const noexcept {
  const bundle_member *const member = m_impl->find(name);
  return member && (!where || member->id->runs_on(*where));
}

template <bundle_state State> std::vector<kernel_id> kernel_bundle<State>::get_kernel_ids() const {
  std::vector<kernel_id> ids;
  ids.reserve(m_impl->members.size());
  for (const bundle_member &each : m_impl->members)
    ids.push_back(impl_access::make<kernel_id>(each.id));
  return ids;
}

template <bundle_state State> kernel kernel_bundle<State>::find_kernel(const kernel_id &id) const {
  if (!has_kernel(id))
    detail::fail(errc::invalid,
                 "get_kernel: the bundle does not hold kernel '" + impl_of(id).name + "'");
  return impl_access::make<kernel>(detail::bundle_impl::kernel_of(m_impl, impl_of(id)));
}

template <bundle_state State>
bool kernel_bundle<State>::contains_specialization_constants() const noexcept {
  return detail::any_form(*m_impl, [](const kernel_form &each) { return !each.constants.empty(); });
}

template <bundle_state State>
bool kernel_bundle<State>::uses_constant(sheaf::abi::identity name) const noexcept {
  return detail::any_form(*m_impl, [&](const kernel_form &each) {
    return std::ranges::count(each.constants, name) != 0;
  });
}

template <bundle_state State>
void kernel_bundle<State>::set_constant(sheaf::abi::identity name, const void *value,
                                        std::size_t bytes) {
  m_impl->set_constant(name, value, bytes);
}

template <bundle_state State>
bool kernel_bundle<State>::read_constant(sheaf::abi::identity name, void *value,
                                         std::size_t bytes) const {
  return m_impl->constants().read(name, value, bytes);
}

template <bundle_state State> const device_image<State> *kernel_bundle<State>::begin() const {
  return m_impl->images<State>().data();
}

template <bundle_state State> const device_image<State> *kernel_bundle<State>::end() const {
  return begin() + m_impl->images<State>().size();
}

template <bundle_state State> bool kernel_bundle<State>::equals(const kernel_bundle &other) const {
  if (m_impl == other.m_impl) return true;
  const detail::bundle_impl &a = *m_impl, &b = *other.m_impl;
  const auto is_in_both = [&](const bundle_member &member) {
    const bundle_member *const twin = b.find(member.id->identity);
    return twin && detail::have_same_constants(member, *twin);
  };
  return a.within == b.within && std::ranges::is_permutation(a.devices, b.devices) &&
         a.members.size() == b.members.size() && std::ranges::all_of(a.members, is_in_both) &&
         std::ranges::is_permutation(a.native_programs, b.native_programs);
}

template <bundle_state State> std::size_t kernel_bundle<State>::hash() const noexcept {
  std::size_t sum = std::hash<context>()(m_impl->within);
  for (const device_image<State> &image : *this) sum += std::hash<device_image<State>>()(image);
  return sum;
}

#define SHEAF_INSTANTIATE(State)                                                                   \
  template class device_image<State>;                                                              \
  template class kernel_bundle<State>;
SHEAF_FOR_EACH_STATE(SHEAF_INSTANTIATE)

} // namespace sycl
