// Reserved addresses, and the physical memory that is mapped into them.
//
// A copy may cross from one mapping into the next, so from its first mapping to its last a whole
// reservation counts as one USM allocation. It is no `known_region`: two addresses may show the
// same memory.
#include "runtime/backends/interface/virtual_memory.hpp"

#include "runtime/api/objects.hpp"
#include "runtime/core/outstanding.hpp"
#include "runtime/core/reclaimer.hpp"
#include "runtime/core/usm.hpp"
#include "support/process_wide.hpp"
#include "support/text.hpp"

#include <sycl/ext/oneapi/virtual_mem/virtual_mem.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace sycl::detail {
namespace {

using ext::oneapi::experimental::address_access_mode;
using sheaf::backend::memory_kind;
using sheaf::backend::virtual_memory;

virtual_memory &addresses_of(device_impl &where) {
  if (!where.has(aspect::ext_oneapi_virtual_mem))
    fail(errc::feature_not_supported,
         where.properties.name + " lacks aspect::ext_oneapi_virtual_mem");
  return *where.driver.address_space();
}

device_impl &member_of(const char *what, const context &within, const device &where) {
  impl_access::get(within)->require_member(what, where);
  return impl_access::get(within)->worker_for(where);
}

void require_multiple(const char *what, const char *name, std::size_t value, std::size_t granule) {
  if (value % granule != 0)
    fail(errc::invalid, std::string(what) + ": the " + name + " " + sheaf::hex_text(value) +
                            " is no multiple of the granularity, " + sheaf::hex_text(granule));
}

void require_granules(const char *what, std::uintptr_t first, std::size_t bytes,
                      std::size_t granule) {
  if (bytes == 0) fail(errc::invalid, what + std::string(": the size is zero"));
  require_multiple(what, "address", first, granule);
  require_multiple(what, "size", bytes, granule);
}

std::byte *pointer_to(std::uintptr_t address) { return std::bit_cast<std::byte *>(address); }

} // namespace

class physical_mem_impl {
public:
  physical_mem_impl(device_impl &where, const context &within, std::size_t bytes)
      : where(where), within(within), space(addresses_of(where)), bytes(bytes),
        granule(space.granularity(false)), m_pool(where.pool_for(memory_kind::device)) {
    require_granules("physical_mem", 0, bytes, granule);
    if (!core::allocate_reclaiming(m_pool, bytes, [&] { return try_to_create() ? this : nullptr; }))
      fail(errc::memory_allocation, "physical_mem: " + where.properties.name + " has no room for " +
                                        std::to_string(bytes) + " bytes");
  }
  physical_mem_impl(const physical_mem_impl &) = delete;
  physical_mem_impl &operator=(const physical_mem_impl &) = delete;
  ~physical_mem_impl() {
    space.destroy(block, bytes);
    m_pool.granted -= bytes;
  }

  device_impl &where;
  const context within;
  virtual_memory &space;
  const std::size_t bytes, granule;
  virtual_memory::block block = 0;

private:
  bool try_to_create() {
    if (!m_pool.try_grant(bytes)) return false;
    try {
      block = space.create(bytes);
      return true;
    } catch (const sheaf::backend::error &problem) {
      m_pool.granted -= bytes;
      if (problem.kind() != sheaf::backend::failure::out_of_memory) throw;
      return false;
    }
  }

  core::memory_pool &m_pool;
};

namespace {

struct mapping {
  std::size_t bytes;
  std::shared_ptr<physical_mem_impl> memory;
  core::moment made;
  /// One for each granule.
  std::vector<address_access_mode> modes;
};

struct reservation {
  std::size_t bytes;
  std::uint64_t context;
  virtual_memory *space;
  std::map<std::uintptr_t, mapping> mappings{};
};

struct reservations : sheaf::process_wide<reservations> {
  std::mutex mutex;
  std::map<std::uintptr_t, reservation> by_address;
};

/// The entry whose range holds `address`, or the end.
template <class Ranges> auto holder_of(Ranges &all, std::uintptr_t address) {
  auto found = all.upper_bound(address);
  if (found == all.begin()) return all.end();
  --found;
  return address - found->first < found->second.bytes ? found : all.end();
}

[[noreturn]] void reject(const char *what, std::uintptr_t first, std::size_t bytes,
                         const char *why) {
  fail(errc::invalid, std::string(what) + ": the range of " + std::to_string(bytes) + " bytes at " +
                          sheaf::hex_text(first) + " " + why);
}

/// A range within one reservation. All reservations are locked while it lives.
struct locked_range {
  locked_range(const char *what, std::uintptr_t first, std::size_t bytes, const context &within)
      : what(what), first(first), bytes(bytes), lock(reservations::get().mutex) {
    auto &all = reservations::get().by_address;
    const auto found = holder_of(all, first);
    if (found == all.end() || bytes > found->second.bytes - (first - found->first) ||
        found->second.context != impl_access::get(within)->number)
      refuse("does not lie in a reservation of this context");
    start = found->first;
    whole = &found->second;
  }

  [[noreturn]] void refuse(const char *why) const { reject(what, first, bytes, why); }

  /// Calls `visit(mapping, address, modes)` for the part of each mapping that the range covers.
  template <class Visit> void for_each_part(const Visit &visit) const {
    if (bytes == 0) refuse("is empty");
    for (std::uintptr_t next = first; next != first + bytes;) {
      const auto found = holder_of(whole->mappings, next);
      if (found == whole->mappings.end()) refuse("is not all mapped");
      auto &[address, each] = *found;
      const std::size_t granule = each.memory->granule;
      const std::size_t part = std::min(first + bytes, address + each.bytes) - next;
      require_granules(what, next, part, granule);
      visit(each, next, std::span(each.modes).subspan((next - address) / granule, part / granule));
      next += part;
    }
  }

  const char *what;
  std::uintptr_t first;
  std::size_t bytes;
  std::lock_guard<std::mutex> lock;
  std::uintptr_t start = 0;
  reservation *whole = nullptr;
};

void protect(const mapping &subject, std::uintptr_t first, std::size_t bytes,
             address_access_mode mode) {
  using sheaf::backend::page_access;
  subject.memory->space.protect(pointer_to(first), bytes,
                                mode == address_access_mode::none   ? page_access::none
                                : mode == address_access_mode::read ? page_access::read
                                                                    : page_access::read_write);
}

/// Checks the range, and waits for the commands that may use more of it than `kept` allows.
void wait_for_users(const char *what, std::uintptr_t first, std::size_t bytes,
                    address_access_mode kept, const context &within) {
  std::optional<core::moment> oldest;
  const sheaf::backend::platform *family = nullptr;
  locked_range(what, first, bytes, within)
      .for_each_part([&](const mapping &each, std::uintptr_t, auto modes) {
        if (std::ranges::max(modes) <= kept) return;
        oldest = std::min(oldest.value_or(each.made), each.made);
        if (!each.memory->where.properties.shares_host_memory) family = &each.memory->where.family;
      });
  if (oldest && !core::is_forked_child)
    translating([&] { core::work_in_flight(family, *oldest).wait_unless_up_to_user(); });
}

} // namespace
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

namespace core = sheaf::core;
using sycl::detail::locked_range;
using sycl::detail::pointer_to;
using sycl::detail::translating;

physical_mem::physical_mem(const device &where, const context &within, std::size_t bytes)
    : m_impl(translating([&] {
        return std::make_shared<sycl::detail::physical_mem_impl>(
            sycl::detail::member_of("physical_mem", within, where), within, bytes);
      })) {}

context physical_mem::get_context() const { return m_impl->within; }
device physical_mem::get_device() const { return sycl::detail::handle_of(m_impl->where); }
std::size_t physical_mem::size() const noexcept { return m_impl->bytes; }

void *physical_mem::map(std::uintptr_t first, std::size_t bytes, address_access_mode mode,
                        std::size_t offset) const {
  constexpr const char *what = "physical_mem::map";
  sycl::detail::require_granules(what, first, bytes, m_impl->granule);
  sycl::detail::require_multiple(what, "offset", offset, m_impl->granule);
  const locked_range range(what, first, bytes, m_impl->within);
  if (offset > size() || bytes > size() - offset) range.refuse("goes beyond the physical memory");
  auto &mappings = range.whole->mappings;
  if (sycl::detail::holder_of(mappings, first) != mappings.end() ||
      mappings.lower_bound(first) != mappings.lower_bound(first + bytes))
    range.refuse("is mapped already");

  sycl::detail::mapping fresh{bytes, m_impl, core::new_moment(),
                              std::vector(bytes / m_impl->granule, mode)};
  translating([&] {
    m_impl->space.map(pointer_to(first), bytes, m_impl->block, offset);
    try {
      sycl::detail::protect(fresh, first, bytes, mode);
    } catch (...) {
      m_impl->space.unmap(pointer_to(first), bytes);
      throw;
    }
  });
  if (mappings.empty())
    core::enrol_usm({pointer_to(range.start), range.whole->bytes,
                     sheaf::backend::memory_kind::device, &m_impl->where, range.whole->context},
                    nullptr);
  mappings.emplace(first, std::move(fresh));
  return pointer_to(first);
}

std::size_t get_mem_granularity(const device &where, const context &within, granularity_mode mode) {
  auto &space =
      sycl::detail::addresses_of(sycl::detail::member_of("get_mem_granularity", within, where));
  return translating([&] { return space.granularity(mode == granularity_mode::recommended); });
}

std::size_t get_mem_granularity(const context &within, granularity_mode mode) {
  std::size_t bytes = 1;
  for (const device &each : within.get_devices())
    bytes = std::lcm(bytes, get_mem_granularity(each, within, mode));
  return bytes;
}

std::uintptr_t reserve_virtual_mem(std::uintptr_t start, std::size_t bytes, const context &within) {
  sycl::detail::require_granules("reserve_virtual_mem", start, bytes,
                                 get_mem_granularity(within, granularity_mode::minimum));
  const sycl::detail::context_impl &owner = *sycl::detail::impl_access::get(within);
  auto &space = sycl::detail::addresses_of(owner.worker_for(owner.devices.front()));
  const auto first = std::bit_cast<std::uintptr_t>(
      translating([&] { return space.reserve(pointer_to(start), bytes); }));
  auto &all = sycl::detail::reservations::get();
  const std::lock_guard lock(all.mutex);
  all.by_address.emplace(first, sycl::detail::reservation{bytes, owner.number, &space});
  return first;
}

void free_virtual_mem(std::uintptr_t first, std::size_t bytes, const context &within) {
  const locked_range range("free_virtual_mem", first, bytes, within);
  if (bytes != range.whole->bytes) range.refuse("is only a part of its reservation");
  if (!range.whole->mappings.empty()) range.refuse("still has memory mapped into it");
  translating([&] { range.whole->space->unreserve(pointer_to(first), bytes); });
  sycl::detail::reservations::get().by_address.erase(first);
}

address_access_mode get_access_mode(const void *first, std::size_t bytes, const context &within) {
  const locked_range range("get_access_mode", std::bit_cast<std::uintptr_t>(first), bytes, within);
  std::optional<address_access_mode> found;
  range.for_each_part([&](const auto &, std::uintptr_t, auto modes) {
    for (const address_access_mode each : modes)
      if (std::exchange(found, each).value_or(each) != each) range.refuse("has several modes");
  });
  return found.value_or(address_access_mode::none);
}

void set_access_mode(const void *first, std::size_t bytes, address_access_mode mode,
                     const context &within) {
  constexpr const char *what = "set_access_mode";
  const auto address = std::bit_cast<std::uintptr_t>(first);
  sycl::detail::wait_for_users(what, address, bytes, mode, within);
  locked_range(what, address, bytes, within)
      .for_each_part([&](const sycl::detail::mapping &each, std::uintptr_t part, auto modes) {
        translating(
            [&] { sycl::detail::protect(each, part, modes.size() * each.memory->granule, mode); });
        std::ranges::fill(modes, mode);
      });
}

void unmap(const void *first, std::size_t bytes, const context &within) {
  const auto address = std::bit_cast<std::uintptr_t>(first);
  sycl::detail::wait_for_users("unmap", address, bytes, address_access_mode::none, within);
  const locked_range range("unmap", address, bytes, within);
  auto &mappings = range.whole->mappings;
  const auto found = mappings.find(address);
  if (found == mappings.end() || found->second.bytes != bytes)
    range.refuse("is not what one call of physical_mem::map has mapped");
  translating([&] { found->second.memory->space.unmap(pointer_to(address), bytes); });
  mappings.erase(found);
  if (mappings.empty()) core::withdraw_usm(pointer_to(range.start));
}

} // namespace sycl::ext::oneapi::experimental
