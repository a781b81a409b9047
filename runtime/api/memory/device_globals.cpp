#include "runtime/api/memory/device_globals.hpp"

#include "runtime/api/commands/handler.hpp"
#include "runtime/api/memory/pointers.hpp"
#include "runtime/core/memory_operations.hpp"
#include "runtime/core/usm.hpp"

#include <sycl/usm.hpp>

#include <atomic>

namespace sycl::detail {
namespace {

std::uint64_t number_of(sheaf::abi::global_header &variable) {
  static std::atomic<std::uint64_t> count;
  const std::atomic_ref number(variable.number);
  std::uint64_t known = number.load();
  if (known == 0) number.compare_exchange_strong(known, ++count);
  return number.load();
}

/// Where the `bytes` of a copy start on the group's device.
std::byte *require_part(handler &group, const global_part &part, std::size_t bytes) {
  if (part.offset > part.value_bytes || bytes > part.value_bytes - part.offset)
    fail(errc::invalid, "a copy of " + std::to_string(bytes) + " bytes at offset " +
                            std::to_string(part.offset) + " leaves its device_global, which has " +
                            std::to_string(part.value_bytes));
  device_globals &globals = *impl_access::get(handler_impl::of(group).owner.within)->globals;
  return globals.require(group, part.whole) + part.value_offset + part.offset;
}

void set_copy(handler &group, void *to, const void *from, std::size_t bytes) {
  handler_impl &own = handler_impl::of(group);
  core::device &where = own.owner.where;
  const sheaf::backend::extent size{bytes};
  own.set_work(core::make_copy(where,
                               {locate_dense("the destination of a copy", where, to, size),
                                locate_dense("the source of a copy", where, from, size), size},
                               impl_access::get(own.owner.within)->globals),
               node_type::memcpy);
}

} // namespace

device_globals::~device_globals() {
  for (const auto &[key, each] : m_instances) core::free_usm(each.first);
}

std::byte *device_globals::require(handler &group, const sheaf::abi::global_slot &slot) {
  const queue_impl &owner = handler_impl::of(group).owner;
  const std::pair key(number_of(*slot.variable), &owner.where);
  const std::lock_guard lock(m_mutex);
  auto found = m_instances.find(key);
  if (found == m_instances.end()) {
    // The initial copy has a queue of its own, so that its users wait for no unrelated work.
    queue loader(owner.within, handle_of(owner.where));
    std::unique_ptr<std::byte, bool (*)(void *)> memory(
        aligned_alloc_device<std::byte>(slot.alignment, slot.size, loader), &core::free_usm);
    if (!memory)
      fail(errc::memory_allocation, owner.where.properties.name + " has no room for a " +
                                        "device_global of " + std::to_string(slot.size) + " bytes");
    const instance made{memory.get(), loader.memcpy(memory.get(), slot.variable, slot.size)};
    found = m_instances.emplace(key, made).first;
    std::ignore = memory.release();
  }
  // This is no event of the program's, so it does not keep the command out of a graph.
  const bool follows_event = handler_impl::of(group).follows_event;
  group.depends_on(found->second.initialised);
  handler_impl::of(group).follows_event = follows_event;
  return found->second.first;
}

void copy_to_global(handler &group, const global_part &to, const void *from, std::size_t bytes) {
  set_copy(group, require_part(group, to, bytes), from, bytes);
}

void copy_from_global(handler &group, void *to, const global_part &from, std::size_t bytes) {
  set_copy(group, to, require_part(group, from, bytes), bytes);
}

} // namespace sycl::detail
