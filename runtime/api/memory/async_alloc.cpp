// `memory_pool`, and the commands that allocate and free.
#include "runtime/api/commands/handler.hpp"
#include "runtime/api/memory/usm_pool.hpp"
#include "support/text.hpp"

#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>

namespace sycl {
namespace detail {
namespace {

usm_source source_for_pool(const context &within, const device *where, usm::alloc kind) {
  if (kind == usm::alloc::unknown)
    fail(errc::invalid, "a memory pool cannot be of the kind usm::alloc::unknown");
  if ((kind == usm::alloc::host) == (where != nullptr))
    fail(errc::invalid, where ? "a pool of host memory belongs to a context, and takes no device"
                              : "a pool of device or shared memory needs a device");
  return source_of(where ? usm_place(*where, within) : usm_place(within), kind);
}

std::shared_ptr<usm_pool> default_pool(const context &within, const device *where,
                                       usm::alloc kind) {
  const usm_source source = source_for_pool(within, where, kind);
  context_impl &owner = *impl_access::get(within);
  const std::lock_guard lock(owner.pools_mutex);
  for (const std::shared_ptr<usm_pool> &each : owner.default_pools)
    if (each->source.kind == source.kind && (!where || &each->source.where == &source.where))
      return each;
  return owner.default_pools.emplace_back(std::make_shared<usm_pool>(source, pool_options()));
}

/// The command only takes a place in its queue: memory changes hands at submission.
class memory_step final : public core::operation {
public:
  memory_step(const char *what, std::shared_ptr<void> held) : m_held(std::move(held)) {
    name = what;
  }
  std::string describe() const override { return name; }
  bool list_work(std::vector<sheaf::backend::graph_work> &) const override { return true; }

private:
  std::shared_ptr<void> m_held;
};

/// Frees the memory unless the command is admitted to a queue, which then sees to that. So a graph
/// keeps the memory for as long as it has the command.
struct unadmitted_free {
  unadmitted_free() = default;
  unadmitted_free(const unadmitted_free &) = delete;
  unadmitted_free &operator=(const unadmitted_free &) = delete;
  ~unadmitted_free() {
    if (first) core::free_usm(first);
  }

  void *first = nullptr;
};

void *allocate_in(handler &commands, std::size_t bytes, usm_pool &pool) {
  handler_impl &group = handler_impl::of(commands);
  if (pool.source.context != impl_access::get(group.owner.within)->number)
    fail(errc::invalid, "async_malloc_from_pool: the pool and the queue have different contexts");
  group.set_work(std::make_unique<memory_step>("async_malloc", nullptr), node_type::async_malloc);
  if (bytes == 0) return nullptr;

  const bool is_for_graph = group.for_graph.state || group.owner.is_recording.load();
  void *const first = pool.allocate(bytes, is_for_graph ? nullptr : &group.owner);
  if (pool.zeroes) {
    group.work.reset();
    commands.memset(first, 0, bytes);
    group.kind = node_type::async_malloc;
  }
  group.work->allocated_bytes = bytes;
  return first;
}

} // namespace
} // namespace detail

namespace ext::oneapi::experimental {

using sycl::detail::handler_impl;

memory_pool::memory_pool(const context &within, const device *where, usm::alloc kind,
                         const sycl::detail::pool_options &options)
    : memory_pool(within, std::make_shared<sycl::detail::usm_pool>(
                              sycl::detail::source_for_pool(within, where, kind), options)) {}

device memory_pool::get_device() const {
  return get_alloc_kind() == usm::alloc::host ? m_context.get_devices().front()
                                              : sycl::detail::handle_of(m_impl->source.where);
}

usm::alloc memory_pool::get_alloc_kind() const {
  using sheaf::backend::memory_kind;
  return m_impl->source.kind == memory_kind::host     ? usm::alloc::host
         : m_impl->source.kind == memory_kind::shared ? usm::alloc::shared
                                                      : usm::alloc::device;
}

std::size_t memory_pool::get_threshold() const { return m_impl->threshold_bytes(); }
void memory_pool::increase_threshold_to(std::size_t bytes) { m_impl->raise_threshold(bytes); }
std::size_t memory_pool::get_reserved_size_current() const { return m_impl->reserved_bytes(); }
std::size_t memory_pool::get_used_size_current() const { return m_impl->used_bytes(); }

void *async_malloc(handler &group, usm::alloc kind, std::size_t bytes) {
  sycl::detail::queue_impl &owner = handler_impl::of(group).owner;
  const device where = sycl::detail::handle_of(owner.where);
  return sycl::detail::allocate_in(
      group, bytes,
      *sycl::detail::default_pool(owner.within, kind == usm::alloc::host ? nullptr : &where, kind));
}

void *async_malloc_from_pool(handler &group, std::size_t bytes, const memory_pool &pool) {
  return sycl::detail::allocate_in(group, bytes, *sycl::detail::impl_access::get(pool));
}

void async_free(handler &commands, void *allocation) {
  if (const auto found = sheaf::core::find_usm(allocation);
      allocation && (!found || found->first != allocation))
    sycl::detail::fail(errc::invalid,
                       "async_free: " + sheaf::hex_text(std::uintptr_t(allocation)) +
                           " is not the start of a USM allocation, or was freed already");
  handler_impl &group = handler_impl::of(commands);
  const auto pending = std::make_shared<sycl::detail::unadmitted_free>();
  group.set_work(std::make_unique<sycl::detail::memory_step>("async_free", pending),
                 node_type::async_free);
  if (!allocation) return;
  pending->first = allocation;
  group.after_admission = [pending, &owner = group.owner] {
    sycl::detail::usm_pool::free(std::exchange(pending->first, nullptr), owner);
  };
}

void *async_malloc(const queue &target, usm::alloc kind, std::size_t bytes) {
  void *first = nullptr;
  queue(target).submit([&](handler &group) { first = async_malloc(group, kind, bytes); });
  return first;
}

void *async_malloc_from_pool(const queue &target, std::size_t bytes, const memory_pool &pool) {
  void *first = nullptr;
  queue(target).submit([&](handler &group) { first = async_malloc_from_pool(group, bytes, pool); });
  return first;
}

void async_free(const queue &target, void *allocation) {
  queue(target).submit([&](handler &group) { async_free(group, allocation); });
}

} // namespace ext::oneapi::experimental

using ext::oneapi::experimental::memory_pool;

memory_pool context::ext_oneapi_get_default_memory_pool(usm::alloc kind) const {
  return {*this, detail::default_pool(*this, nullptr, kind)};
}

memory_pool context::ext_oneapi_get_default_memory_pool(const device &where,
                                                        usm::alloc kind) const {
  return {*this, detail::default_pool(*this, &where, kind)};
}

} // namespace sycl
