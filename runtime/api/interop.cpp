// get_native and the make_ functions.
#include "runtime/api/interop.hpp"

#include "runtime/api/device_filter.hpp"

#include <sycl/backend.hpp>

#include <algorithm>

namespace sycl::detail {
namespace {

template <class Matches>
device find_device(backend owner, const char *what, const Matches &matches) {
  for (const device &candidate : device::get_devices())
    if (candidate.get_backend() == owner &&
        translating([&] { return matches(impl_of(candidate).driver); }))
      return candidate;
  fail(errc::invalid,
       "no visible " + (short_name(owner) + (" device has this " + std::string(what))));
}

class native_wait final : public core::operation {
public:
  explicit native_wait(std::unique_ptr<sheaf::backend::marker> awaited)
      : m_awaited(std::move(awaited)) {}

  std::string describe() const override { return "a wait for a native event"; }
  void enqueue(sheaf::backend::stream &stream) override { stream.wait_for(*m_awaited); }

private:
  std::unique_ptr<sheaf::backend::marker> m_awaited;
};

} // namespace

void require_backend(backend expected, backend actual) {
  if (expected != actual)
    fail(errc::backend_mismatch, std::string("the object belongs to the ") + short_name(actual) +
                                     " back end, not to " + short_name(expected));
}

native_handle native_of(backend expected, const device &subject) {
  require_backend(expected, subject.get_backend());
  return impl_of(subject).driver.native();
}

native_handle native_of(backend expected, const context &subject) {
  require_backend(expected, subject.get_backend());
  return translating([&] { return impl_of(subject.get_devices()[0]).driver.native_context(); });
}

native_handle native_of(backend expected, const queue &subject) {
  require_backend(expected, subject.get_backend());
  return translating([&] { return impl_access::get(subject)->work->expose_stream(); });
}

native_handle native_of(backend expected, const event &subject) {
  require_backend(expected, subject.get_backend());
  const core::command_ref command = event_access::command_of(subject);
  if (!command) fail(errc::invalid, "get_native: the event has been moved from");
  command->wait_while_held();
  return translating([&] {
    if (command->has(core::command::done)) {
      // It ran on the host, so it needs a place on some stream. An idle one is reached at once.
      static std::mutex mutex;
      const std::lock_guard lock(mutex);
      if (!command->end.on()) {
        core::queue idle(command->where ? *command->where : impl_of(device()), {});
        idle.lane_for_host_task().enqueue(command->end, [](sheaf::backend::stream &) {});
      }
    }
    return command->end.marker().native();
  });
}

device adopt_device(backend owner, native_handle native) {
  return find_device(owner, "handle", [&](auto &driver) { return driver.native() == native; });
}

context adopt_context(backend owner, native_handle native, const async_handler &on_error) {
  return context(find_device(owner, "context as its primary one",
                             [&](auto &driver) { return driver.native_context() == native; }),
                 on_error);
}

queue adopt_queue(backend owner, native_handle native, const context &within,
                  const async_handler &on_error) {
  require_backend(owner, within.get_backend());
  const std::vector<device> candidates = within.get_devices();
  const auto found = std::ranges::find_if(candidates, [&](const device &candidate) {
    return translating([&] { return impl_of(candidate).driver.can_adopt_stream(native); });
  });
  if (found == candidates.end())
    fail(errc::invalid, "make_queue: the stream belongs to a device that is not in the context");
  const device &where = *found;
  core::lane &adopted =
      translating([&]() -> core::lane & { return impl_of(where).adopt_lane(native); });
  return impl_access::make<queue>(
      std::make_shared<queue_impl>(within, where, on_error, property::queue::in_order(), &adopted));
}

event adopt_event(backend owner, native_handle native, const context &within) {
  require_backend(owner, within.get_backend());
  const queue_impl own(within, within.get_devices()[0], {}, {});
  return event_access::make(translating([&] {
    return own.work->submit(std::make_unique<native_wait>(own.where.driver.adopt_marker(native)),
                            {});
  }));
}

} // namespace sycl::detail
