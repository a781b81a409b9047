#include "runtime/api/memory/usm.hpp"

#include "runtime/api/devices/discovery.hpp"
#include "runtime/core/usm.hpp"
#include "support/text.hpp"

#include <bit>

namespace sycl {
namespace {

using sheaf::backend::memory_kind;

std::optional<sheaf::core::allocation> find_in(const context &within, const void *address) {
  const auto found = sheaf::core::find_usm(address);
  return found && found->context == detail::impl_access::get(within)->number ? found : std::nullopt;
}

/// Host memory belongs to no device, so the loss of one must not keep it from the others.
device host_memory_source(const detail::context_impl &within, const device &named) {
  std::vector<device> able;
  for (const device &each : within.devices)
    if (each.has(aspect::usm_host_allocations) && !within.worker_for(each).driver.is_lost())
      able.insert(each == named ? able.begin() : able.end(), each);
  return able.empty() ? within.devices[0] : detail::devices_in_use(able).front();
}

} // namespace

detail::usm_source detail::source_of(const usm_place &place, usm::alloc kind) {
  const context_impl &within = *impl_access::get(place.within);
  device_impl &where = within.worker_for(
      kind == usm::alloc::host ? host_memory_source(within, place.where) : place.where);
  within.require_member("USM allocation", handle_of(where));

  const auto [needed, memory] =
      kind == usm::alloc::host     ? std::pair(aspect::usm_host_allocations, memory_kind::host)
      : kind == usm::alloc::shared ? std::pair(aspect::usm_shared_allocations, memory_kind::shared)
                                   : std::pair(aspect::usm_device_allocations, memory_kind::device);
  if (!where.has(needed))
    fail(errc::feature_not_supported, where.properties.name + " lacks aspect::" + name_of(needed));
  return {where, memory, within.number};
}

void *detail::usm_allocate(std::size_t count, std::size_t element_bytes, std::size_t alignment,
                           std::size_t element_alignment, const usm_place &place, usm::alloc kind) {
  if (kind == usm::alloc::unknown) return nullptr;
  const auto [where, memory, within] = source_of(place, kind);
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes) || bytes == 0 ||
      (alignment != 0 && !std::has_single_bit(alignment)))
    return nullptr;
  void *const first = translating([&] {
    return core::allocate_usm(where, memory, bytes, std::max(alignment, element_alignment), within);
  });
  if (first) core::hooks::tell<&core::hook::allocated_usm>(first, memory, within);
  return first;
}

void free(void *allocation, const context &within) {
  if (sheaf::core::checker *const checker = sheaf::core::hooks::checker();
      allocation && checker &&
      !checker->free_usm(allocation, detail::impl_access::get(within)->number))
    return;
  if (allocation && !sheaf::core::free_usm(allocation))
    detail::fail(errc::invalid, "sycl::free: " + sheaf::hex_text(std::uintptr_t(allocation)) +
                                    " is not the start of a USM allocation, or was freed already");
}

usm::alloc get_pointer_type(const void *address, const context &within) {
  const auto found = find_in(within, address);
  if (!found) return usm::alloc::unknown;
  return found->kind == memory_kind::host     ? usm::alloc::host
         : found->kind == memory_kind::shared ? usm::alloc::shared
                                              : usm::alloc::device;
}

device get_pointer_device(const void *address, const context &within) {
  const auto found = find_in(within, address);
  if (!found)
    detail::fail(errc::invalid, "get_pointer_device: " + sheaf::hex_text(std::uintptr_t(address)) +
                                    " is not in a USM allocation of this context");
  return found->kind == memory_kind::host ? within.get_devices()[0]
                                          : detail::handle_of(*found->owner);
}

} // namespace sycl
