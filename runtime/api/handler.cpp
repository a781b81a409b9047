#include "runtime/api/handler.hpp"

#include "runtime/api/checking.hpp"
#include "runtime/core/schedule.hpp"

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

/// The group whose closure this thread is copying.
thread_local handler_impl *t_copying = nullptr;

} // namespace

handler_impl::requirement &handler_impl::require(const buffer_access &access) {
  const auto found = std::ranges::find(requirements, access.identity, &requirement::identity);
  if (found != requirements.end()) return *found;

  access.buffer->check_user(owner, access.flags);

  core::device *const space =
      (access.flags & access_from_host) != 0 ? nullptr : core::space_of(owner.where);
  constexpr std::size_t usual_accessors = 4;
  if (requirements.empty()) requirements.reserve(usual_accessors);
  requirements.push_back({access.buffer->shared_from_this(), access.identity, access.flags, space,
                          translating([&] { return access.buffer->memory_in(space); })});
  return requirements.back();
}

void handler_impl::move_to_host(requirement &subject) {
  if (!subject.space) return;
  subject.memory = translating([&] { return subject.buffer->memory_in(nullptr); });
  subject.space = nullptr;
}

void handler_impl::set_work(std::unique_ptr<core::operation> command) {
  if (work)
    fail(errc::runtime, "a command group can hold only one command, and this one has " +
                            work->describe() + " already");
  work = std::move(command);
  if (core::checker::current) core::checker::current->note_command(checked_part_of(*this));
}

core::command_ref handler_impl::admit() {
  if (wrap_work) wrap_work(work);
  if (requirements.empty()) return owner.work->admit(work, dependencies, barrier);
  std::vector<core::buffer_use> uses;
  uses.reserve(requirements.size());
  for (const requirement &each : requirements)
    uses.push_back(each.buffer->use(each.space, each.flags));
  return core::buffer_storage::admit(*owner.work, work, uses, dependencies, barrier);
}

void handler_impl::begin_closure() noexcept {
  holds_unbound_accessor = holds_local_accessor = false;
  t_copying = this;
}

void handler_impl::end_closure(bool may_use_local_memory) {
  t_copying = nullptr;
  const char *const problem =
      holds_unbound_accessor
          ? " holds an accessor that its command group does not require. Pass a placeholder to "
            "handler::require, and make any other accessor with this group's handler"
      : holds_local_accessor && !may_use_local_memory
          ? " holds a local accessor, which only a kernel over an nd_range can use"
          : nullptr;
  if (problem) fail(errc::kernel_argument, std::exchange(work, nullptr)->describe() + problem);
}

void *require_access(handler &group, const buffer_access &access) {
  return access.buffer ? handler_impl::of(group).require(access).memory.first : nullptr;
}

void *bind_copied_accessor(accessor_identity identity) noexcept {
  handler_impl *const group = t_copying;
  if (!group || identity == 0) return nullptr;
  for (const handler_impl::requirement &each : group->requirements)
    if (each.identity == identity) return each.memory.first;
  group->holds_unbound_accessor = true;
  return nullptr;
}

void note_copied_local_accessor() noexcept {
  if (t_copying) t_copying->holds_local_accessor = true;
}

device handler_access::get_device(handler &group) {
  return handle_of(handler_impl::of(group).owner.where);
}

} // namespace detail

using detail::handler_impl;
namespace core = sheaf::core;

handler::handler(detail::queue_impl &owner) {
  static_assert(sizeof(handler_impl) <= sizeof m_storage);
  detail::refuse_after_fork();
  new (m_storage) handler_impl(owner);
}

handler::~handler() { handler_impl::of(*this).~handler_impl(); }

void handler::abandon_closure() noexcept {
  detail::t_copying = nullptr;
  handler_impl::of(*this).work.reset();
}

void handler::depends_on(const event &dependency) {
  core::command_ref earlier = detail::event_access::command_of(dependency);
  if (!earlier) return;
  handler_impl &group = handler_impl::of(*this);
  if (earlier->is_known_complete() && !earlier->failure() && !core::checker::current)
    group.owner.work->share_errors_of(*earlier);
  else
    group.dependencies.push_back({std::move(earlier)});
}

void handler::ext_oneapi_barrier() {
  ext_oneapi_barrier({});
  handler_impl::of(*this).barrier = core::barrier::after_everything;
}

void handler::ext_oneapi_barrier(const std::vector<event> &events) {
  handler_impl &group = handler_impl::of(*this);
  group.set_work(std::make_unique<core::no_operation>());
  group.work->name = "barrier";
  group.barrier = core::barrier::after_dependencies;
  depends_on(events);
}

event handler::submit() {
  handler_impl &group = handler_impl::of(*this);
  core::queue &target = *group.owner.work;
  if (!group.work) group.work = std::make_unique<core::no_operation>();
  core::command_ref admitted = detail::translating(
      [&] { return core::checker::current ? detail::admit_checked(group) : group.admit(); });
  target.start(admitted);
  if (core::schedule::current) core::schedule::current->after_submission();
  return detail::event_access::make(std::move(admitted), std::move(group.dependencies));
}

} // namespace sycl
