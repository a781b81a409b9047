#include "runtime/api/commands/closure.hpp"
#include "runtime/api/commands/handler.hpp"
#include "runtime/api/interop/interop.hpp"
#include "support/process_wide.hpp"

#include <cfenv>
#include <shared_mutex>

namespace sycl {
namespace detail {

struct accessor_memory {
  accessor_identity identity;
  void *first;
  std::size_t bytes;
  /// Set once the task has asked for the back end's own handle to this memory.
  sheaf::backend::native_hold shown{};
};
using accessor_addresses = std::vector<accessor_memory>;

struct interop_state {
  device_impl &where(backend expected) const {
    auto &result = static_cast<device_impl &>(owner.where);
    require_backend(expected, result.owner.id);
    return result;
  }

  core::queue &owner;
  accessor_addresses &addresses;
  /// Set once the task has asked for its native queue.
  core::timeline *native_timeline = nullptr;
};

namespace {

/// Shows a running task's accessors to `find_in_host_task`, on whatever thread the task uses them.
class published_accessors {
public:
  explicit published_accessors(const accessor_addresses &addresses)
      : m_addresses(addresses), m_outer(std::exchange(t_own, this)) {
    if (addresses.empty()) return;
    const std::lock_guard lock(registry::get().mutex);
    registry::get().running.insert(this);
  }
  published_accessors(const published_accessors &) = delete;
  published_accessors &operator=(const published_accessors &) = delete;
  ~published_accessors() {
    t_own = m_outer;
    if (m_addresses.empty()) return;
    const std::lock_guard lock(registry::get().mutex);
    registry::get().running.erase(this);
  }

  static void *find(accessor_identity identity) {
    if (void *const first = t_own ? t_own->find_here(identity) : nullptr) return first;
    const std::shared_lock lock(registry::get().mutex);
    for (const published_accessors *const task : registry::get().running)
      if (void *const first = task->find_here(identity)) return first;
    return nullptr;
  }

private:
  struct registry : sheaf::process_wide<registry> {
    std::shared_mutex mutex;
    std::set<const published_accessors *> running;
  };

  void *find_here(accessor_identity identity) const {
    const auto found = std::ranges::find(m_addresses, identity, &accessor_memory::identity);
    return found == m_addresses.end() ? nullptr : found->first;
  }

  static inline thread_local const published_accessors *t_own = nullptr;
  const accessor_addresses &m_addresses;
  const published_accessors *const m_outer;
};

class host_task_operation final : public core::operation {
public:
  host_task_operation(std::size_t bytes, std::size_t alignment) : body(bytes, alignment) {
    name = "host task";
    runs_on = place::host_thread;
    is_up_to_user = true;
    fegetmode(&m_float_modes);
  }

  std::string describe() const override { return "a host task"; }

  void run(core::queue &owner) override {
    if (takes_interop_handle) owner.where.driver.prepare_thread_for_interop();
    interop_state state{owner, addresses};
    femode_t threads_modes;
    fegetmode(&threads_modes);
    fesetmode(&m_float_modes);
    try {
      const published_accessors visible(addresses);
      invoke(body.get(), impl_access::make<interop_handle>(&state));
    } catch (...) {
      owner.errors->report(std::current_exception());
    }
    fesetmode(&threads_modes);
    if (state.native_timeline) state.native_timeline->drain();
    addresses.clear();
  }

  closure body;
  void (*invoke)(void *closure, const interop_handle &handle) = nullptr;
  bool takes_interop_handle = false;
  accessor_addresses addresses;

private:
  /// The submitter's rounding and flushing, so that it never matters which thread runs the task.
  femode_t m_float_modes{};
};

/// Without an interop_handle, the only way to use a device accessor in a task is on the host.
void move_accessors_to_host(handler_impl &group) {
  std::ranges::for_each(group.requirements, handler_impl::move_to_host);
}

void finish_host_task(handler_impl &group) {
  auto &task = static_cast<host_task_operation &>(*group.work);
  if (!task.takes_interop_handle) move_accessors_to_host(group);
  task.addresses.reserve(group.requirements.size());
  for (const handler_impl::requirement &each : group.requirements)
    task.addresses.push_back({each.identity, each.memory.first, each.buffer->bytes});
}

} // namespace

void *find_in_host_task(accessor_identity identity) noexcept {
  return published_accessors::find(identity);
}

} // namespace detail

void *handler::begin_host_task(std::size_t bytes, std::size_t alignment,
                               bool takes_interop_handle) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  auto work = std::make_unique<detail::host_task_operation>(bytes, alignment);
  work->takes_interop_handle = takes_interop_handle;
  if (!takes_interop_handle) detail::move_accessors_to_host(group);
  void *const storage = work->body.get();
  group.set_work(std::move(work));
  group.finish_work = detail::finish_host_task;
  group.begin_closure();
  return storage;
}

void handler::end_host_task(detail::closure_destructor destroy, host_task_invoker invoke) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  auto &work = static_cast<detail::host_task_operation &>(*group.work);
  work.body.destroy = destroy;
  work.has_user_objects = destroy != nullptr;
  work.invoke = invoke;
  group.end_closure(false);
}

backend interop_handle::get_backend() const noexcept {
  return detail::handle_of(m_impl->owner.where).get_backend();
}

detail::native_handle interop_handle::native_memory(backend expected,
                                                    detail::accessor_identity identity) const {
  sheaf::backend::interop *const natives = m_impl->where(expected).driver.natives();
  for (auto &[required, first, bytes, shown] : m_impl->addresses) {
    if (required != identity) continue;
    if (!natives || bytes == 0) return detail::to_native_handle(first);
    if (!shown) shown = detail::translating([&] { return natives->show_memory(first, bytes); });
    return detail::to_native_handle(shown.get());
  }
  detail::fail(errc::invalid, "get_native_mem: the command group does not require this accessor");
}

detail::native_handle interop_handle::native_queue(backend expected) const {
  m_impl->where(expected);
  if (!m_impl->native_timeline)
    m_impl->native_timeline =
        detail::translating([&] { return &m_impl->owner.timeline_for_host_task(); });
  return m_impl->native_timeline->native();
}

detail::native_handle interop_handle::native_device(backend expected) const {
  return m_impl->where(expected).driver.native();
}

detail::native_handle interop_handle::native_context(backend expected) const {
  return detail::translating([&] { return m_impl->where(expected).driver.native_context(); });
}

} // namespace sycl
