#include "runtime/core/queue.hpp"

#include "runtime/core/hooks.hpp"
#include "runtime/core/outstanding.hpp"
#include "runtime/core/reclaimer.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shutdown.hpp"

#include <algorithm>

namespace sheaf::core {
namespace {

constexpr std::uint64_t after_all = ~std::uint64_t{0};

std::atomic<std::uint64_t> queues_made;

void enqueue_labelled(const command &subject, operation &work, backend::stream &stream) {
  if (!hooks::any()) return work.enqueue(stream);
  work.enqueue_labelled(stream, hooks::label_of(subject));
}

bool is_pending_on_timeline(const command &subject) {
  return subject.has(command::issued) && !subject.end.is_known_reached();
}

std::uint32_t first_state_for(const operation &work) {
  return work.has_user_objects ? command::has_user_objects : 0U;
}

command_ref failed_command(fault cause) {
  command_ref result = command::make(nullptr, nullptr);
  result->own_failure = std::move(cause);
  result->start_as(command::done);
  return result;
}

} // namespace

queue::queue(device &where, options chosen)
    : where(where), errors(std::move(chosen.errors)), number(++queues_made),
      m_in_order(chosen.in_order), m_profiling(chosen.profiling),
      m_is_adopted(chosen.adopted != nullptr), m_priority(chosen.priority),
      m_native(std::move(chosen.native)), m_is_exposed(m_is_adopted) {
  if (chosen.adopted) add_timeline(*chosen.adopted);
}

queue::~queue() {
  thread_sanitizer::take_over();
  for (timeline *const own : timelines()) {
    if (!m_is_adopted) {
      where.return_timeline(*own, m_priority);
      continue;
    }
    // The stream may be destroyed next, and events must outlive it.
    if (const auto end = own->tail(); end && m_native) end->watch([end, held = m_native] {});
  }
}

timeline &queue::add_timeline(timeline &borrowed) {
  borrowed.report_to(errors);
  const unsigned count = m_timeline_count.load();
  SHEAF_ASSERT(count < most_timelines && (count == 0 || !m_in_order));
  m_timelines[count] = &borrowed;
  m_timeline_count.store(count + 1);
  return borrowed;
}

timeline &queue::choose_timeline(const dependency_list &dependencies) {
  const std::span own = timelines();
  if (own.empty()) return add_timeline(where.borrow_timeline(m_priority));
  if (m_in_order) return *own[0];

  // Right behind a dependency a command needs no marker, and waits for nothing else.
  for (const auto &[earlier, needs] : dependencies)
    if (is_pending_on_timeline(*earlier) && earlier->end.is_last() &&
        std::ranges::find(own, earlier->end.on()) != own.end())
      return *earlier->end.on();
  if (const auto idle = std::ranges::find_if(own, &timeline::is_known_idle); idle != own.end())
    return **idle;
  if (own.size() < std::min(where.properties.concurrent_streams, most_timelines))
    return add_timeline(where.borrow_timeline(m_priority));
  return *own[m_next_timeline++ % own.size()];
}

command_ref queue::end_of(timeline &busy) {
  command_ref result = command::make(&where, nullptr);
  busy.enqueue(result->end, [](backend::stream &) {});
  result->start_as(command::issued);
  return result;
}

dependency_list queue::implied_dependencies(bool is_on_stream, barrier kind) {
  dependency_list implied;
  if (m_gate) {
    const bool is_over = m_gate->is_known_complete() || (m_in_order && !m_gate->is_held());
    // After a failure the queue refuses work only until the user has been told.
    if (is_over && !(m_gate->failure() && undelivered_fault()))
      m_gate = {};
    else
      implied.push_back({m_gate});
  }

  if (m_external) implied.push_back({m_external});

  const bool follows_all = kind == barrier::after_everything && !m_in_order;
  if (follows_all) {
    const std::lock_guard lock(m_tracked_mutex);
    for (auto next = m_tracked.lower_bound(m_barrier_serial); next != m_tracked.end(); ++next)
      implied.push_back({next->second});
  }
  if (follows_all || (m_in_order && !is_on_stream))
    for (timeline *const own : timelines())
      if (!own->is_known_idle() || m_is_exposed.load()) implied.push_back({end_of(*own)});

  // A command that has failed already is on no list. It reports its fault before it leaves the
  // lists, so the mailbox is checked last.
  if (follows_all || m_in_order)
    if (fault cause = undelivered_fault()) implied.push_back({failed_command(std::move(cause))});
  return implied;
}

bool queue::can_issue_after(const dependency_list &dependencies) const {
  return std::ranges::all_of(dependencies, [&](const dependency &earlier) {
    const bool is_ordered = earlier.on->has(command::issued) && earlier.on->where == &where;
    return (is_ordered || earlier.on->poll()) &&
           (earlier.needs == need::order || !earlier.on->failure());
  });
}

void queue::issue(command &subject, operation &work, const dependency_list &dependencies) {
  timeline &chosen = choose_timeline(dependencies);
  // Making a marker locks its timeline, so markers are made before `chosen` is locked.
  std::vector<milestone *> awaited;
  for (const auto &[earlier, needs] : dependencies) {
    // No stream ever waits for the host, or for another device.
    SHEAF_ASSERT(earlier->is_known_complete() || (!earlier->is_held() && earlier->where == &where));
    if (is_pending_on_timeline(*earlier) && earlier->end.on() != &chosen) {
      earlier->end.marker();
      awaited.push_back(&earlier->end);
    }
  }

  chosen.enqueue(subject.end, [&](backend::stream &stream) {
    chosen.name_last_command(work.name);
    for (milestone *const done : awaited) chosen.follow(*done);
    if (!subject.times) return enqueue_labelled(subject, work, stream);
    subject.times->start = stream.mark(backend::timing::timed);
    enqueue_labelled(subject, work, stream);
    try {
      subject.times->end = stream.mark(backend::timing::timed);
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): asking for the time throws
    }
  });
}

void queue::issue_held(command &subject) {
  const observed_span traced("issue", subject.stamp.name);
  const std::lock_guard lock(m_mutex);
  issue(subject, *subject.pending->work, subject.pending->dependencies);
  hooks::tell<&hook::issued>(subject);
}

command_ref queue::make_command(const operation &work, const dependency_list &dependencies) {
  command_ref fresh = command::make(&where, errors);
  hooks::stamp(*fresh, work.name);
  if (m_profiling || work.is_timed) {
    fresh->times = std::make_unique<command_times>();
    fresh->times->submit_ns = where.driver.now_ns();
  }
  for (const dependency &earlier : dependencies) share_errors_of(*earlier.on);
  return fresh;
}

/// Returns null unless the command has user objects to destroy.
std::unique_ptr<backlog> queue::issue_at_once(command &fresh, operation &work,
                                              const dependency_list &dependencies) {
  // Allocated first, since nothing may throw once the work is on its timeline.
  auto pending = work.has_user_objects ? std::make_unique<backlog>() : nullptr;
  try {
    issue(fresh, work, dependencies);
  } catch (const backend::error &problem) {
    throw problem.after(work.describe() + " failed: ");
  }
  fresh.start_as(command::issued | first_state_for(work));
  return pending;
}

std::unique_ptr<backlog> queue::hold(const command_ref &fresh, const operation &work,
                                     const dependency_list &dependencies) {
  auto pending = std::make_unique<backlog>();
  pending->dependencies = dependencies;
  // If the command fails it never gets on the timeline, and must still not end before the work
  // there.
  if (m_in_order && work.runs_on == operation::place::stream && !m_gate)
    for (timeline *const own : timelines())
      if (!own->is_known_idle()) pending->dependencies.push_back({end_of(*own), need::order});
  fresh->is_up_to_user = work.is_up_to_user;
  for (const auto &[earlier, needs] : dependencies) {
    if (!earlier->is_held()) continue;
    fresh->is_up_to_user = fresh->is_up_to_user || earlier->is_up_to_user;
    if (earlier->behind_accessor) fresh->behind_accessor = earlier->behind_accessor;
  }
  fresh->start_as(first_state_for(work));
  pending->noted = note_held(fresh);
  return pending;
}

void queue::record_order(const command_ref &admitted, bool is_issued, barrier kind) {
  if (m_external) drop_external();
  if (m_in_order ? !is_issued : kind != barrier::none) m_gate = admitted;
  if (kind == barrier::after_everything) m_barrier_serial = m_next_serial;
}

// Otherwise a thread would wait for the dependencies, and only then ask the device for the part.
command_ref queue::issue_stream_part(operation &work, const dependency_list &dependencies) {
  if (work.runs_on != operation::place::any_thread || m_profiling || hooks::any()) return {};
  dependency_list all = implied_dependencies(true, barrier::none);
  all.insert(all.end(), dependencies.begin(), dependencies.end());
  if (!can_issue_after(all)) return {};
  const auto is_running = [](const dependency &earlier) {
    return !earlier.on->is_known_complete();
  };
  if (m_in_order ? std::ranges::all_of(timelines(), &timeline::is_known_idle)
                 : std::ranges::none_of(all, is_running))
    return {};
  const std::unique_ptr<operation> part = work.take_stream_part(where);
  if (!part) return {};
  command_ref issued = command::make(&where, errors);
  issue_at_once(*issued, *part, all);
  return issued;
}

command_ref queue::admit(std::unique_ptr<operation> &work, const dependency_list &dependencies,
                         barrier kind) {
  const observed_span traced("submit", work->name);
  command_ref result = make_command(*work, dependencies);
  const bool is_on_stream = work->runs_on == operation::place::stream;

  const std::lock_guard lock(m_mutex);
  const command_ref first_part = issue_stream_part(*work, dependencies);
  dependency_list joined = implied_dependencies(is_on_stream || first_part, kind);
  if (first_part) joined.insert(joined.begin(), {first_part});
  if (!joined.empty()) joined.insert(joined.end(), dependencies.begin(), dependencies.end());
  const dependency_list &all = joined.empty() ? dependencies : joined;

  const bool is_issued = is_on_stream && !hooks::hold_commands() && can_issue_after(all);
  std::unique_ptr<backlog> pending =
      is_issued ? issue_at_once(*result, *work, all) : hold(result, *work, all);
  hooks::tell<&hook::admitted>(*result, this, work->bytes, all);

  if (pending) {
    pending->work = std::move(work);
    track(result, std::move(pending));
  }
  record_order(result, is_issued, kind);
  return result;
}

void queue::start(const command_ref &admitted) {
  note_submission();
  if (!hooks::hold_commands()) {
    if (!admitted->is_held()) {
      if (admitted->has(command::has_user_objects)) clean_up_when_complete(admitted);
      return;
    }
    if (where.properties.waits_by_spinning) linger_for_dependencies(*admitted);
    advance(admitted);
  }
  // The user's next native call must come after the command, which the stream alone cannot ensure.
  if (m_in_order && m_is_exposed.load() && !admitted->is_up_to_user) admitted->wait_while_held();
}

command_ref queue::submit(std::unique_ptr<operation> work, const dependency_list &dependencies) {
  command_ref result = admit(work, dependencies);
  start(result);
  return result;
}

[[gnu::flatten]] command_ref queue::issue_if_ready(operation &work) {
  SHEAF_ASSERT(work.runs_on == operation::place::stream && !work.has_user_objects);
  command_ref result = make_command(work, {});
  {
    const std::lock_guard lock(m_mutex);
    const dependency_list implied = implied_dependencies(true, barrier::none);
    if (!can_issue_after(implied)) return {};
    issue_at_once(*result, work, implied);
    record_order(result, true, barrier::none);
  }
  note_submission();
  return result;
}

void queue::track(const command_ref &subject, std::unique_ptr<backlog> pending) {
  pending->owner = shared_from_this();
  const std::lock_guard lock(m_tracked_mutex);
  pending->serial = m_next_serial++;
  m_tracked.emplace_hint(m_tracked.end(), pending->serial, subject);
  subject->pending = std::move(pending);
  m_tracks_any.store(true);
  // Under the lock, so that a thread that finds the command tracked also finds it held back.
  hooks::tell<&hook::hold_back>(subject);
}

void queue::forget(std::uint64_t serial) {
  const std::lock_guard lock(m_tracked_mutex);
  m_tracked.erase(serial);
  m_tracks_any.store(!m_tracked.empty());
}

command_ref queue::newest_tracked_before(std::uint64_t &serial) {
  if (thread_sanitizer::take_over_if(!m_tracks_any.load())) return {};
  const std::lock_guard lock(m_tracked_mutex);
  auto found = m_tracked.lower_bound(serial);
  if (found == m_tracked.begin()) return {};
  serial = (--found)->first;
  return found->second;
}

// A command stops being tracked only after it is on its timeline. So `wait` and `is_empty` look at
// the tracked commands first, or they could miss a command that moves.

void queue::wait() {
  const observed_wait traced("queue::wait");
  if (m_has_external.load()) {
    // `m_external` stays set meanwhile, for other threads that wait or submit.
    std::unique_lock lock(m_mutex);
    const command_ref external = m_external;
    lock.unlock();
    if (external) wait_for(*external);
    lock.lock();
    if (m_external == external) drop_external();
  }
  for (std::uint64_t serial = after_all; const command_ref next = newest_tracked_before(serial);)
    wait_for(*next);
  for (timeline *const own : timelines())
    if (!own->is_known_idle() || m_is_exposed.load()) own->drain();
  reclaim_unused();
}

bool queue::is_empty() {
  for (std::uint64_t serial = after_all; const command_ref next = newest_tracked_before(serial);)
    if (next->is_held() && !next->answer_query()) return false;
  return std::ranges::all_of(timelines(), [&](timeline *own) {
    if ((own->is_known_idle() && !m_is_exposed.load()) || own->poll()) return true;
    own->drain_if_unattended();
    return false;
  });
}

void queue::follow_next(command_ref external) {
  share_errors_of(*external);
  const std::lock_guard lock(m_mutex);
  m_external = std::move(external);
  m_has_external.store(true);
}

command_ref queue::external() {
  const std::lock_guard lock(m_mutex);
  return m_external;
}

void queue::drop_external() {
  m_has_external.store(false);
  m_external = {};
}

command_ref queue::last() {
  {
    const std::lock_guard lock(m_mutex);
    if (m_external) return m_external;
    if (timelines().empty() && m_next_serial == 0) return {};
  }
  // Remembering the last command instead would cost every command a marker.
  return submit(std::make_unique<no_operation>(), {});
}

timeline &queue::timeline_for_host_task() {
  const std::lock_guard lock(m_mutex);
  return choose_timeline({});
}

backend::native_handle queue::expose_stream() {
  command_ref gate;
  backend::native_handle handle = 0;
  {
    const std::lock_guard lock(m_mutex);
    handle = (timelines().empty() ? choose_timeline({}) : *timelines()[0]).native();
    m_is_exposed.store(true);
    if (m_in_order) gate = m_gate;
  }
  if (gate && !gate->is_up_to_user) gate->wait_while_held();
  return handle;
}

} // namespace sheaf::core
