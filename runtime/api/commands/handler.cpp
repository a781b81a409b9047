#include "runtime/api/commands/handler.hpp"

#include "runtime/core/hooks.hpp"

#include <sycl/ext/oneapi/experimental/profiling_tag.hpp>

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

/// The group whose closure this thread is copying.
thread_local handler_impl *t_copying = nullptr;

constexpr const char *not_required =
    " holds an accessor that its command group does not require. Pass a placeholder to "
    "handler::require, and make any other accessor with this group's handler";

/// As `group.admit()`, while the checker watches.
core::command_ref admit_checked(handler_impl &group) {
  core::checked_submission submission{
      .where = group.owner.where.driver,
      .queue = group.owner.checked,
      .is_in_order = group.owner.properties.has_property<property::queue::in_order>(),
      .holds_back_later_commands = group.barrier != core::barrier::none,
      .waits_for_earlier_commands = group.barrier == core::barrier::after_everything,
      .group = group.make_checked(),
      .events = {},
      .buffers = {},
      .mutexes = {}};
  for (const handler_impl::requirement &each : group.requirements)
    if (each.buffer->users_mutex)
      submission.mutexes.push_back(each.buffer->users_mutex->native_handle());
  for (const core::dependency &each : group.dependencies)
    submission.events.push_back(each.on->checked);
  if (const core::command_ref external = group.owner.work->external())
    submission.events.push_back(external->checked);
  for (const handler_impl::requirement &each : group.requirements)
    submission.buffers.push_back(
        core::as_checked(each.buffer->use(each.space, each.flags), each.memory.first));

  core::command_ref admitted;
  core::hooks::checker()->submit(submission, group.work, [&](core::checker_note note) {
    admitted = group.admit();
    admitted->checked = std::move(note);
  });
  return admitted;
}

// These are out of line so that a usual submission does not pay for their stack frames.

[[noreturn, gnu::noinline]] void refuse_second_command(const core::operation &first) {
  fail(errc::runtime, "a command group can hold only one command, and this one has " +
                          first.describe() + " already");
}

[[noreturn, gnu::noinline]] void refuse_closure(handler_impl &group, const char *problem) {
  fail(errc::kernel_argument, std::exchange(group.work, nullptr)->describe() + problem);
}

[[gnu::noinline]] void index_requirements(handler_impl &group) {
  auto &places = group.requirement_places;
  if (!places) places = std::make_unique<std::remove_reference_t<decltype(*places)>>();
  for (auto &next = group.indexed_requirements; next < group.requirements.size(); ++next)
    places->emplace(group.requirements[next].identity, next);
}

[[gnu::noinline]] core::command_ref admit_with_buffers(handler_impl &group) {
  hold_user_mutexes(group);
  sheaf::recycled_vector<core::buffer_use> uses;
  uses.reserve(group.requirements.size());
  for (const handler_impl::requirement &each : group.requirements)
    uses.push_back(each.buffer->use(each.space, each.flags));
  return core::buffer_storage::admit(*group.owner.work, group.work, uses, group.dependencies,
                                     group.barrier);
}

} // namespace

handler_impl::requirement *handler_impl::find(accessor_identity identity) noexcept {
  if (requirement_places)
    if (const auto place = requirement_places->find(identity); place != requirement_places->end())
      return &requirements[place->second];
  const auto found = std::ranges::find(requirements.begin() + indexed_requirements,
                                       requirements.end(), identity, &requirement::identity);
  return found == requirements.end() ? nullptr : &*found;
}

handler_impl::requirement &handler_impl::require(const buffer_access &access) {
  if (requirement *const found = find(access.identity)) return *found;

  access.buffer->check_user(owner, access.flags);

  core::device *const space =
      (access.flags & access_from_host) != 0 ? nullptr : core::space_of(owner.where);
  constexpr std::size_t usual_accessors = 4, longest_search = 32;
  if (requirements.empty()) requirements.reserve(usual_accessors);
  if (requirements.size() - indexed_requirements > longest_search) index_requirements(*this);
  requirements.push_back({access.buffer->shared_from_this(), access.identity, access.flags, space,
                          translating([&] { return access.buffer->memory_in(space); })});
  return requirements.back();
}

void handler_impl::move_to_host(requirement &subject) {
  if (!subject.space) return;
  subject.memory = translating([&] { return subject.buffer->memory_in(nullptr); });
  subject.space = nullptr;
}

void handler_impl::set_work(std::unique_ptr<core::operation> command,
                            std::optional<node_type> type) {
  if (work) refuse_second_command(*work);
  work = std::move(command);
  kind = type;
  finish_work = nullptr;
  unbound.clear();
  if (core::hooks::checker()) core::hooks::checker()->note_command(make_checked());
}

core::checked_group &handler_impl::make_checked() {
  if (!checked) checked = std::make_unique<core::checked_group>();
  return *checked;
}

void handler_impl::finish() {
  if (!work) {
    work = std::make_unique<core::no_operation>();
    kind = node_type::empty;
    return;
  }
  for (const unbound_accessor &each : unbound)
    if (!find(each.identity)) fail(errc::kernel_argument, work->describe() + not_required);
  if (finish_work) finish_work(*this);
}

core::command_ref handler_impl::admit() {
  if (wrap_work) wrap_work(work);
  return requirements.empty() ? owner.work->admit(work, dependencies, barrier)
                              : admit_with_buffers(*this);
}

core::command_ref handler_impl::admit_observed() {
  const auto lock = lock_admission();
  return core::hooks::checker() ? admit_checked(*this) : admit();
}

handler_impl *handler_impl::copying() noexcept { return t_copying; }

void handler_impl::begin_closure() noexcept {
  holds_foreign_accessor = holds_local_accessor = false;
  t_copying = this;
}

void handler_impl::end_closure(bool may_use_local_memory) {
  t_copying = nullptr;
  const char *const problem =
      holds_foreign_accessor ? not_required
      : holds_local_accessor && !may_use_local_memory
          ? " holds a local accessor, which only a kernel over an nd_range can use"
          : nullptr;
  if (problem) refuse_closure(*this, problem);
}

void *require_access(handler &group, const buffer_access &access) {
  return access.buffer ? handler_impl::of(group).require(access).memory.first : nullptr;
}

void *bind_copied_accessor(accessor_identity identity) noexcept {
  handler_impl *const group = t_copying;
  if (!group || identity == 0) return nullptr;
  if (const handler_impl::requirement *const found = group->find(identity))
    return found->memory.first;
  group->holds_foreign_accessor = true;
  return nullptr;
}

void bind_copied_accessor(accessor_identity identity, std::size_t offset_bytes, void *&first,
                          std::uint32_t &flags) noexcept {
  handler_impl *const group = t_copying;
  if (!group || identity == 0) return;
  if (const handler_impl::requirement *const found = group->find(identity)) {
    first = found->memory.first + offset_bytes;
    flags |= access_is_bound;
  } else {
    group->unbound.push_back({identity, offset_bytes, &first});
    flags &= ~access_is_bound;
  }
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
  static_assert(sizeof(handler_impl) <= sizeof m_storage &&
                alignof(handler_impl) <= alignof(handler));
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
  if (earlier->has(core::command::is_recorded)) [[unlikely]]
    return detail::depend_on_recorded(group, std::move(earlier));
  group.follows_event |= earlier->where != nullptr;
  if (earlier->is_known_complete() && !earlier->failure() && !core::hooks::checker())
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
  group.set_work(std::make_unique<core::no_operation>(), detail::node_type::ext_oneapi_barrier);
  group.work->name = "barrier";
  group.barrier = core::barrier::after_dependencies;
  depends_on(events);
}

event handler::submit() {
  handler_impl &group = handler_impl::of(*this);
  core::queue &target = *group.owner.work;
  group.finish();
  if (group.for_graph.state || group.owner.is_recording.load(std::memory_order_relaxed))
      [[unlikely]]
    if (std::optional<event> taken = detail::submit_with_graphs(group)) return std::move(*taken);
  core::command_ref admitted = detail::translating(
      [&] { return core::hooks::any() ? group.admit_observed() : group.admit(); });
  target.start(admitted);
  if (group.disturbs_host && !admitted->is_up_to_user) admitted->wait_while_held();
  if (group.after_admission) group.after_admission();
  core::hooks::tell<&core::hook::after_submission>();
  return detail::event_access::make(std::move(admitted), std::move(group.dependencies));
}

event ext::oneapi::experimental::submit_profiling_tag(const queue &target) {
  return queue(target).submit([](handler &group) {
    group.ext_oneapi_barrier();
    core::operation &tag = *handler_impl::of(group).work;
    tag.name = "profiling tag";
    tag.is_timed = true;
  });
}

} // namespace sycl

void sheaf_attach_checker(sheaf::core::checker *attached) noexcept {
  sheaf::core::hooks::attach(*attached);
  sheaf::host_allocator::replacement = attached;
  sheaf::keeps_spare_blocks = false;
}
