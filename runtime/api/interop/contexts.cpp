// Native contexts.
//
// All the SYCL contexts of a platform share one native context. Memory, queues and kernels belong
// to a native context, so in a context of the user's the work is done by twins: hidden devices of
// their own.
#include "runtime/api/devices/device_filter.hpp"
#include "runtime/api/devices/discovery.hpp"
#include "runtime/api/interop/interop.hpp"

#include <algorithm>
#include <list>

namespace sycl::detail {
namespace {

/// The twins in one native context. Like all devices, they are never destroyed.
struct twin_family {
  native_handle context;
  platform_impl *owner;
  sheaf::backend::platform drivers{};
  std::list<device_impl> members{};
  /// The latest SYCL context on these twins.
  std::weak_ptr<context_impl> user{};

  device_impl &twin_of(device_impl &original) {
    const auto found = std::ranges::find(members, &original, &device_impl::shown_as);
    if (found != members.end()) return *found;
    drivers.devices.push_back(
        natives_on(original).twin_in(context, members.empty() ? nullptr : &members.front().driver));
    device_impl &twin =
        members.emplace_back(*drivers.devices.back(), original.owner, original.index, &drivers);
    twin.shown_as = &original;
    return twin;
  }
};

void add_twins(const std::shared_ptr<context_impl> &made, native_input native) {
  static std::mutex mutex;
  static auto *const families = new std::list<twin_family>;
  const std::lock_guard lock(mutex);

  device_impl &first = impl_of(made->devices[0]);
  made->native = take_in(first, native_type::context, native);
  // A twin holds a reference to its context from its first use. Where there are no references, the
  // handle may name another context once the program has finished with it.
  auto family = std::ranges::find_if(*families, [&](const twin_family &each) {
    return each.context == native.handle && each.owner == &first.owner &&
           (made->native || !each.user.expired());
  });
  if (family == families->end())
    family = families->insert(families->end(), twin_family{native.handle, &first.owner});
  family->user = made;
  for (const device &each : made->devices) made->twins.push_back(&family->twin_of(impl_of(each)));
}

std::vector<device> devices_in(backend owner, native_handle native) {
  std::vector<device> found;
  for (const device &candidate : device::get_devices()) {
    if (candidate.get_backend() != owner) continue;
    sheaf::backend::device &driver = impl_of(candidate).driver;
    if (driver.natives()) {
      if (driver.natives()->is_in_context(native)) found.push_back(candidate);
    } else if (driver.has_native_context(native)) {
      return {candidate};
    }
  }
  if (found.empty())
    fail(errc::invalid,
         std::string("make_context: no visible ") + short_name(owner) +
             (owner == backend::ext_oneapi_cuda ? " device has this context as its primary one"
                                                : " device is in this context"));
  return found;
}

} // namespace

native_handle native_of(backend expected, const context &subject) {
  device_impl &worker = first_worker(expected, subject);
  // Does not ask the twin, which would then keep the context for ever.
  if (const native_hold &adopted = impl_access::get(subject)->native)
    return hand_out(worker, native_type::context, to_native_handle(adopted.get()));
  // On CUDA each GPU has a native context of its own.
  device_impl &used =
      impl_access::get(subject)->worker_for(devices_in_use(subject.get_devices())[0]);
  return hand_out(used, native_type::context,
                  translating([&] { return used.driver.native_context(); }));
}

context adopt_context(backend owner, native_input native, const std::vector<device> &members,
                      const async_handler &on_error) {
  if (owner == backend::ext_oneapi_level_zero && members.empty())
    fail(errc::invalid, "make_context: DeviceList is empty");
  return adopting("make_context", [&] {
    context made(members.empty() ? devices_in(owner, native.handle) : members, on_error);
    if (first_worker(owner, made).driver.native_context() != native.handle)
      add_twins(impl_access::get(made), native);
    return made;
  });
}

} // namespace sycl::detail
