// get_native and the make_ functions, for platforms, devices and queues.
#include "runtime/api/interop/interop.hpp"

#include "runtime/api/devices/device_filter.hpp"
#include "support/process_wide.hpp"

#include <sycl/detail/opencl_traits.hpp>

#include <algorithm>
#include <set>

namespace sycl {
namespace detail {
namespace {

/// The sub-devices whose handles the program has been given. No list of devices holds them.
struct shown_parts : sheaf::process_wide<shown_parts> {
  std::mutex mutex;
  std::set<device_impl *> all;
};

[[noreturn]] void fail_to_find(backend owner, const char *what) {
  fail(errc::invalid,
       "no visible " + (short_name(owner) + (" " + std::string(what))) + " has this handle");
}

} // namespace

void require_backend(backend expected, backend actual) {
  if (expected != actual)
    fail(errc::backend_mismatch, std::string("the object belongs to the ") + short_name(actual) +
                                     " back end, not to " + short_name(expected));
}

sheaf::backend::interop &natives_on(device_impl &where) {
  sheaf::backend::interop *const natives = where.driver.natives();
  if (!natives)
    fail(errc::feature_not_supported, std::string("the ") + short_name(where.owner.id) +
                                          " back end has no native handle for this object");
  return *natives;
}

device_impl &first_worker(backend expected, const context &within) {
  require_backend(expected, within.get_backend());
  const context_impl &impl = *impl_access::get(within);
  return impl.worker_for(impl.devices[0]);
}

native_handle hand_out(device_impl &where, native_type type, native_handle handle) {
  if (sheaf::backend::interop *const natives = where.driver.natives())
    translating([&] { natives->retain(type, handle); });
  return handle;
}

native_hold take_in(device_impl &where, native_type type, native_input native) {
  sheaf::backend::interop *const natives = where.driver.natives();
  return natives ? natives->hold(type, native.handle, native.takes_over) : nullptr;
}

native_handle native_of(backend expected, const platform &subject) {
  require_backend(expected, subject.get_backend());
  return natives_on(impl_of(subject.get_devices()[0])).platform();
}

native_handle native_of(backend expected, const device &subject) {
  require_backend(expected, subject.get_backend());
  device_impl &impl = impl_of(subject);
  if (impl.parent) {
    const std::lock_guard lock(shown_parts::get().mutex);
    shown_parts::get().all.insert(&impl);
  }
  return hand_out(impl, native_type::device, impl.driver.native());
}

native_handle native_of(backend expected, const queue &subject) {
  require_backend(expected, subject.get_backend());
  const queue_impl &impl = *impl_access::get(subject);
  const std::optional<native_handle> in_use = stream_of_native_command(*impl.work);
  return hand_out(impl.where, native_type::queue,
                  in_use ? *in_use : translating([&] { return impl.work->expose_stream(); }));
}

platform adopt_platform(backend owner, native_handle native) {
  for (const platform &candidate : platform::get_platforms())
    if (candidate.get_backend() == owner && native_of(owner, candidate) == native) return candidate;
  fail_to_find(owner, "platform");
}

device adopt_device(backend owner, native_handle native) {
  std::vector<device> candidates = device::get_devices();
  {
    const std::lock_guard lock(shown_parts::get().mutex);
    for (device_impl *const part : shown_parts::get().all) candidates.push_back(handle_of(*part));
  }
  for (const device &candidate : candidates)
    if (candidate.get_backend() == owner && impl_of(candidate).driver.native() == native)
      return candidate;
  fail_to_find(owner, "device");
}

queue adopt_queue(backend owner, native_input native, const context &within, const device *where,
                  const property_list &properties, const async_handler &on_error) {
  require_backend(owner, within.get_backend());
  const context_impl &outer = *impl_access::get(within);
  return adopting("make_queue", [&] {
    if (!where) {
      const auto found = std::ranges::find_if(outer.devices, [&](const device &candidate) {
        return outer.worker_for(candidate).driver.can_adopt_stream(native.handle);
      });
      if (found == outer.devices.end())
        fail(errc::invalid, "make_queue: the native queue belongs to another context, or to a "
                            "device that is not in the context");
      where = &*found;
    }
    outer.require_member("make_queue", *where);
    device_impl &worker = outer.worker_for(*where);
    using property::queue::enable_profiling;
    using property::queue::in_order;
    return impl_access::make<queue>(std::make_shared<queue_impl>(
        within, *where, on_error,
        properties.has_property<enable_profiling>() ? property_list{in_order(), enable_profiling()}
                                                    : property_list{in_order()},
        &worker.adopt_timeline(native.handle), take_in(worker, native_type::queue, native)));
  });
}

} // namespace detail

bool opencl::has_extension(const platform &subject, const std::string &extension) {
  detail::require_backend(backend::opencl, subject.get_backend());
  return std::ranges::count(detail::impl_access::get(subject)->facts.extensions, extension) != 0;
}

bool opencl::has_extension(const device &subject, const std::string &extension) {
  detail::require_backend(backend::opencl, subject.get_backend());
  return std::ranges::count(detail::impl_of(subject).properties.extensions, extension) != 0;
}

// OpenCL's errors are negative, and no other driver's errors are.
std::int32_t opencl::get_error_code(const exception &error) noexcept {
  return std::min(detail::driver_code_of(error), 0);
}

} // namespace sycl
