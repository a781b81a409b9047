// Native programs and kernels.
#include "runtime/api/interop/interop.hpp"
#include "runtime/api/kernels/bundles.hpp"
#include "runtime/api/kernels/launch.hpp"

#include <sycl/detail/opencl_traits.hpp>

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

using sheaf::backend::program_state;
using program_list = std::vector<std::shared_ptr<sheaf::backend::native_program>>;

program_state state_of(bundle_state state) {
  return state == bundle_state::input    ? program_state::input
         : state == bundle_state::object ? program_state::object
                                         : program_state::executable;
}

/// When executables are wanted, the programs that are not executable yet are linked into one.
void bring_to(program_state wanted, program_list &programs) {
  for (const auto &each : programs)
    if (each->state() > wanted)
      fail(errc::invalid,
           "the native program has been compiled or linked beyond the bundle's state");

  program_list done, objects;
  for (const auto &each : programs)
    if (wanted == program_state::executable && programs.size() > 1 && each->state() != wanted)
      objects.push_back(each->advance_to(program_state::object));
    else
      done.push_back(each->advance_to(wanted));
  if (!objects.empty()) done.push_back(objects[0]->link_with(std::span(objects).subspan(1)));
  programs = std::move(done);
}

std::shared_ptr<bundle_impl> bundle_from(bundle_state state, const context &within,
                                         const std::vector<device> &devices,
                                         program_list programs) {
  for (const device &each : devices) impl_access::get(within)->require_member("a bundle", each);
  return std::make_shared<bundle_impl>(
      state,
      bundle_contents{within, distinct_devices("a bundle", devices), {}, std::move(programs)});
}

/// Calls `action` for each descriptor of the kernel, on each bundle device that can run it.
template <class Action>
void for_each_loaded(const bundle_impl &bundle, const kernel_id_impl &id, const Action &action) {
  for (const device &each : bundle.devices) {
    device_impl &worker = impl_access::get(bundle.within)->worker_for(each);
    for (const kernel_form &form : id.forms_for(each))
      action(natives_on(worker), load_kernel(*form.descriptor, worker));
  }
}

} // namespace

native_handle native_of(backend expected, const kernel &subject) {
  const kernel_impl &impl = impl_of(subject);
  device_impl &where = first_worker(expected, impl.bundle->within);
  native_handle handle = impl.native ? impl.native->handle() : 0;
  if (!impl.native)
    for_each_loaded(*impl.bundle, *impl.id, [&](auto &natives, const auto &loaded) {
      if (handle == 0) handle = natives.kernel_of(loaded);
    });
  if (handle == 0) fail(errc::invalid, "get_native: the kernel's library has been unloaded");
  return hand_out(where, native_type::kernel, handle);
}

std::vector<native_handle> natives_of(backend expected, const bundle_impl &subject) {
  device_impl &where = first_worker(expected, subject.within);
  std::vector<native_handle> handles;
  handles.reserve(subject.native_programs.size());
  for (const auto &program : subject.native_programs) handles.push_back(program->handle());
  for (const bundle_member &member : subject.members)
    for_each_loaded(subject, *member.id, [&](auto &natives, const auto &loaded) {
      const native_handle program = natives.program_of(loaded);
      if (std::ranges::count(handles, program) == 0) handles.push_back(program);
    });
  for (const native_handle each : handles) hand_out(where, native_type::program, each);
  return handles;
}

std::shared_ptr<bundle_impl> adopt_bundle(backend owner, native_input native, const context &within,
                                          bundle_state state) {
  sheaf::backend::interop &natives = natives_on(first_worker(owner, within));
  program_list programs;
  try {
    programs.push_back(natives.adopt_program(native.handle, native.takes_over));
    bring_to(state_of(state), programs);
  } catch (const sheaf::backend::error &problem) {
    // The specification asks for this code even if a build fails.
    throw translate_as(errc::invalid, "make_kernel_bundle", problem);
  }
  return bundle_from(state, within, within.get_devices(), std::move(programs));
}

kernel adopt_kernel(backend owner, native_input native, const context &within,
                    const kernel_bundle<bundle_state::executable> *source) {
  sheaf::backend::interop &natives = natives_on(first_worker(owner, within));
  return adopting("make_kernel", [&] {
    kernel_impl made;
    if (source) {
      made.bundle = impl_access::get(*source);
      if (made.bundle->within != within)
        fail(errc::invalid, "make_kernel: KernelBundle belongs to another context");
      const program_list &programs = made.bundle->native_programs;
      made.native = natives.adopt_kernel(native.handle, native.takes_over,
                                         programs.empty() ? nullptr : programs[0]);
    } else {
      made.native = natives.adopt_kernel(native.handle, native.takes_over, nullptr);
      made.bundle = bundle_from(bundle_state::executable, within, within.get_devices(),
                                {natives.adopt_program(made.native->program(), false)});
    }
    return impl_access::make<kernel>(std::make_shared<kernel_impl>(std::move(made)));
  });
}

std::shared_ptr<bundle_impl> bundle_of_programs(const context &within,
                                                const std::vector<device> &devices,
                                                const std::vector<cl_program> &given,
                                                bundle_state state) {
  sheaf::backend::interop &natives = natives_on(first_worker(backend::opencl, within));
  program_list programs;
  try {
    for (const cl_program each : given)
      programs.push_back(natives.adopt_program(to_native_handle(each), false));
    bring_to(state_of(state), programs);
  } catch (const sheaf::backend::error &problem) {
    throw translate_as(errc::build, "create_bundle", problem);
  }
  return bundle_from(state, within, devices, std::move(programs));
}

} // namespace detail

kernel_bundle<bundle_state::executable>
opencl::create_bundle(const context &within, const std::vector<device> &devices,
                      const std::vector<cl_kernel> &kernels) {
  std::vector<cl_program> programs;
  for (const cl_kernel each : kernels) {
    const kernel adopted = make_kernel<backend::opencl>(each, within);
    const auto program = detail::native_result<cl_program>::from(
        detail::impl_of(adopted).bundle->native_programs[0]->handle());
    if (std::ranges::count(programs, program) == 0) programs.push_back(program);
  }
  return create_bundle<bundle_state::executable>(within, devices, programs);
}

} // namespace sycl
