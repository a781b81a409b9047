// Native events.
#include "runtime/api/graphs/submission.hpp"
#include "runtime/api/interop/interop.hpp"
#include "runtime/core/host_threads.hpp"
#include "runtime/core/scheduler.hpp"

#include <algorithm>

namespace sycl::detail {
namespace {

using marker_ptr = std::unique_ptr<sheaf::backend::marker>;

/// For a back end whose events never wait for the host.
class native_wait final : public core::operation {
public:
  explicit native_wait(marker_ptr awaited) : m_awaited(std::move(awaited)) {}

  std::string describe() const override { return "a wait for a native event"; }
  void enqueue(sheaf::backend::stream &stream) override { stream.wait_for(*m_awaited); }

private:
  marker_ptr m_awaited;
};

/// A command's `native`. The program may signal these events itself, or never. No stream may wait
/// for that, so the command is held like a host accessor's command.
struct adopted_events {
  std::vector<native_hold> holds;
  std::vector<marker_ptr> markers;
  std::atomic<std::size_t> unreported = 0;
};

adopted_events &events_of(const core::command &subject) {
  return *static_cast<adopted_events *>(subject.native.get());
}

void wait_and_complete(const core::command_ref &subject) noexcept {
  for (const marker_ptr &each : events_of(*subject).markers) try {
      each->wait();
    } catch (const std::exception &) {
      subject->own_failure = core::current_fault("a native event failed: ");
    }
  core::advance(subject);
}

bool is_over(const marker_ptr &subject) {
  try {
    return subject->reached();
  } catch (const sheaf::backend::error &) {
    return true; // The wait that follows reports the error.
  }
}

void complete_after_events(const core::command_ref &subject, sheaf::backend::interop &natives) {
  adopted_events &events = events_of(*subject);
  if (std::ranges::all_of(events.markers, is_over)) return wait_and_complete(subject);

  // On a thread of ours, because a driver's callback may not block, and later commands may.
  const std::function<void()> count_one = [subject] {
    if (--events_of(*subject).unreported == 0)
      core::run_on_host_thread([subject] { wait_and_complete(subject); }, core::urgency::at_once);
  };
  events.unreported = events.markers.size();
  for (const marker_ptr &each : events.markers)
    if (!natives.notify(*each, count_one)) count_one();
}

native_handle marker_of(core::command &subject, device_impl &where) {
  subject.wait_while_held();
  if (subject.has(core::command::done)) {
    // The command ran on the host, so it needs a place on some stream. A place on an idle stream is
    // reached at once.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    if (!subject.end.on()) {
      core::queue idle(where, {});
      idle.timeline_for_host_task().enqueue(subject.end, [](sheaf::backend::stream &) {});
    }
  }
  return subject.end.marker().native();
}

} // namespace

std::vector<native_handle> natives_of(backend expected, const event &subject) {
  require_backend(expected, subject.get_backend());
  const core::command_ref command = event_access::command_of(subject);
  if (!command) fail(errc::invalid, "get_native: the event has been moved from");
  refuse_recorded("get_native", command.get());
  auto &where = command->where ? static_cast<device_impl &>(*command->where) : impl_of(device());

  std::vector<native_handle> handles;
  if (command->native)
    for (const marker_ptr &each : events_of(*command).markers) handles.push_back(each->native());
  else
    handles.push_back(translating([&] { return marker_of(*command, where); }));
  for (const native_handle each : handles) hand_out(where, native_type::event, each);
  return handles;
}

native_handle native_of(backend expected, const event &subject) {
  return natives_of(expected, subject).at(0);
}

event adopt_events(backend owner, const std::vector<native_input> &natives, const context &within) {
  device_impl &where = first_worker(owner, within);
  return event_access::make(adopting("make_event", [&] {
    if (!where.driver.natives()) {
      const queue_impl own(within, handle_of(where), {}, {});
      return own.work->submit(
          std::make_unique<native_wait>(where.driver.adopt_marker(natives.at(0).handle)), {});
    }
    auto events = std::make_shared<adopted_events>();
    for (const native_input &each : natives) {
      events->markers.push_back(where.driver.adopt_marker(each.handle));
      events->holds.push_back(take_in(where, native_type::event, each));
    }
    core::command_ref made = core::command::make(&where, nullptr);
    made->stamp.name = "native event";
    made->native = std::move(events);
    made->is_up_to_user = true;
    made->pending = std::make_unique<core::backlog>();
    complete_after_events(made, natives_on(where));
    return made;
  }));
}

} // namespace sycl::detail
