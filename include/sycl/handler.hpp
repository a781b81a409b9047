// A handler collects one command group. Its templates only erase types; the library does the rest.
#pragma once

#include <sycl/detail/image_commands.hpp>
#include <sycl/detail/kernel_bodies.hpp>
#include <sycl/device.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/event.hpp>
#include <sycl/ext/oneapi/device_global/device_global.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/kernel_bundle_enums.hpp>
#include <sycl/nd_range.hpp>

#include <new>

#define SYCL_EXT_ONEAPI_ENQUEUE_NATIVE_COMMAND 2

struct _cl_mem;
struct _cl_sampler;

namespace sycl {

template <class DataT, int Dimensions> class local_accessor;

namespace ext::oneapi::experimental {
class raw_kernel_arg;
template <class DataT, class Properties> class work_group_memory;
} // namespace ext::oneapi::experimental

namespace detail {

struct handler_access;
struct handler_impl;

using ext::oneapi::experimental::device_global;

// Defined in sycl/reduction.hpp. The arguments are the reductions, then the kernel.
template <class Name, int Dimensions, class... Arguments>
void launch_reduction(handler &group, range<Dimensions> extent, Arguments &&...arguments);
template <class Name, int Dimensions, class... Arguments>
void launch_reduction(handler &group, nd_range<Dimensions> extent, Arguments &&...arguments);

/// OpenCL's handles are pointers too, but no addresses on a device.
template <class T>
inline constexpr bool is_passed_as_pointer =
    std::is_null_pointer_v<T> ||
    (std::is_pointer_v<T> && !std::is_same_v<T, _cl_mem *> && !std::is_same_v<T, _cl_sampler *>);

using closure_destructor = void (*)(void *closure) noexcept;

template <class Closure> constexpr closure_destructor destructor_of() noexcept {
  if constexpr (std::is_trivially_destructible_v<Closure>)
    return nullptr;
  else
    return [](void *closure) noexcept { static_cast<Closure *>(closure)->~Closure(); };
}

template <int Dimensions>
sheaf::abi::launch_geometry geometry_of(range<Dimensions> global, range<Dimensions> local,
                                        id<Dimensions> offset) noexcept {
  sheaf::abi::launch_geometry result{{1, 1, 1}, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
  for (int axis = 0; axis < Dimensions; ++axis) {
    result.global_size[axis] = global[Dimensions - 1 - axis];
    result.global_offset[axis] = offset[Dimensions - 1 - axis];
    result.local_size[axis] = local[Dimensions - 1 - axis];
  }
  return result;
}

/// Throws if the product overflows.
SHEAF_EXPORT std::size_t bytes_of(std::size_t count, std::size_t element_bytes);

/// A pitch matters only if the box has several rows, or slices.
struct pitched_pointer {
  const void *first;
  std::size_t row_pitch_bytes;
  std::size_t slice_pitch_bytes;
};

struct byte_box {
  std::size_t row_bytes;
  std::size_t rows;
  std::size_t slices;
};

} // namespace detail

class SHEAF_EXPORT handler : public detail::image_commands<handler, void, detail::no_dependencies> {
public:
  handler(const handler &) = delete;
  handler &operator=(const handler &) = delete;

  template <class T, int Dimensions, access_mode Mode, target Target,
            access::placeholder IsPlaceholder>
  void require(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &placeholder) {
    detail::require_access(*this, region_of(placeholder).access);
  }

  template <class T> void require(const ext::oneapi::experimental::dynamic_parameter<T> &accessor) {
    accessor.require_in(*this);
  }

  void depends_on(const event &dependency);
  void depends_on(const std::vector<event> &dependencies) {
    for (const event &dependency : dependencies) depends_on(dependency);
  }

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable> &bundle);
  template <auto &Name> void set_specialization_constant(detail::constant_type<Name> value) {
    set_constant(detail::specialization<Name>::identity(), std::addressof(value), sizeof value);
  }
  template <auto &Name> detail::constant_type<Name> get_specialization_constant() {
    return detail::specialization<Name>::on_host(
        [this](auto... request) { return read_constant(request...); });
  }

  // For a `sycl::kernel` that a back end's own API made, and for a `dynamic_parameter`.
  template <class T> void set_arg(int index, T &&argument) { pass(index, argument); }
  template <class... Ts> void set_args(Ts &&...arguments) {
    [[maybe_unused]] int index = 0;
    (pass(index++, arguments), ...);
  }

  template <class Name = detail::unnamed_kernel, class Kernel>
  void single_task(const Kernel &kernel) {
    launch<Name, detail::kernel_kind::single_task, 1, detail::single_task_body<Kernel>>(
        detail::geometry_of<1>(1, 1, 0), 0, kernel);
  }
  template <class Name = detail::unnamed_kernel, class... Values, class Kernel>
  void single_task(const detail::property_set<Values...> &given, const Kernel &kernel) {
    single_task<Name>(detail::with_properties(given, kernel));
  }

  // One overload for each number of dimensions, so that a number or a braced list will do.
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<1> extent, Rest &&...rest) {
    over_range<Name>(extent, std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<2> extent, Rest &&...rest) {
    over_range<Name>(extent, std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<3> extent, Rest &&...rest) {
    over_range<Name>(extent, std::forward<Rest>(rest)...);
  }

  template <class Name = detail::unnamed_kernel, int Dimensions, class... Values, class... Rest>
  void parallel_for(nd_range<Dimensions> extent, detail::property_set<Values...> given,
                    Rest &&...rest) {
    detail::attach_properties([&](auto &&...all) { parallel_for<Name>(extent, all...); }, given,
                              rest...);
  }
  template <class Name = detail::unnamed_kernel, int Dimensions, class... Rest>
  void parallel_for(nd_range<Dimensions> extent, Rest &&...rest) {
    detail::prepare_kernel(*this, extent, rest...);
    if constexpr (sizeof...(Rest) == 1)
      launch<Name, detail::kernel_kind::nd_range, Dimensions,
             detail::nd_range_body<Dimensions, std::decay_t<Rest>...>>(geometry_of(extent), 0,
                                                                       rest...);
    else
      detail::launch_reduction<detail::kernel_name_t<Name, Rest...>>(*this, extent,
                                                                     std::forward<Rest>(rest)...);
  }

  // Defined with the rest of hierarchical parallelism.
  template <class Name = detail::unnamed_kernel, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, const Kernel &kernel);
  template <class Name = detail::unnamed_kernel, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> group_size,
                               const Kernel &kernel);

  template <class Task> void host_task(Task &&task) {
    call_on_host<std::is_invocable_v<std::decay_t<Task> &>>(std::forward<Task>(task));
  }
  /// `enqueue` puts work on the native queue, behind the command's dependencies. It may be called
  /// before those are complete, and must submit nothing to this queue.
  template <class Callable> void ext_codeplay_enqueue_native_command(Callable &&enqueue) {
    call_on_host<false>(std::forward<Callable>(enqueue));
    make_task_native();
  }

  void memcpy(void *destination, const void *source, std::size_t bytes);
  template <class T> void copy(const T *source, T *destination, std::size_t count) {
    memcpy(destination, source, detail::bytes_of(count, sizeof(T)));
  }
  void memset(void *first, int value, std::size_t bytes);
  template <class T> void fill(void *first, const T &pattern, std::size_t count) {
    fill_memory(first, std::addressof(pattern), sizeof(T), count);
  }
  void prefetch(const void *first, std::size_t bytes);
  void mem_advise(const void *first, std::size_t bytes, int advice);

  template <class T, class P>
  void memcpy(detail::device_global<T, P> &destination, const void *source,
              std::size_t bytes = sizeof(T), std::size_t offset = 0) {
    detail::copy_to_global(*this, destination.part_from(offset), source, bytes);
  }
  template <class T, class P>
  void memcpy(void *destination, const detail::device_global<T, P> &source,
              std::size_t bytes = sizeof(T), std::size_t offset = 0) {
    detail::copy_from_global(*this, destination, source.part_from(offset), bytes);
  }
  template <class T, class P>
  void copy(const detail::global_element<T> *source, detail::device_global<T, P> &destination,
            std::size_t count = detail::global_count<T>, std::size_t first = 0) {
    memcpy(destination, source, detail::bytes_of(count, sizeof *source),
           detail::bytes_of(first, sizeof *source));
  }
  template <class T, class P>
  void copy(const detail::device_global<T, P> &source, detail::global_element<T> *destination,
            std::size_t count = detail::global_count<T>, std::size_t first = 0) {
    memcpy(destination, source, detail::bytes_of(count, sizeof *destination),
           detail::bytes_of(first, sizeof *destination));
  }

  void ext_oneapi_memcpy2d(void *destination, std::size_t destination_pitch, const void *source,
                           std::size_t source_pitch, std::size_t width, std::size_t height);
  template <class T>
  void ext_oneapi_copy2d(const T *source, std::size_t source_pitch, T *destination,
                         std::size_t destination_pitch, std::size_t width, std::size_t height) {
    ext_oneapi_memcpy2d(destination, detail::bytes_of(destination_pitch, sizeof(T)), source,
                        detail::bytes_of(source_pitch, sizeof(T)),
                        detail::bytes_of(width, sizeof(T)), height);
  }
  void ext_oneapi_memset2d(void *first, std::size_t pitch, int value, std::size_t width,
                           std::size_t height) {
    ext_oneapi_fill2d(first, pitch, static_cast<unsigned char>(value), width, height);
  }
  template <class T>
  void ext_oneapi_fill2d(void *first, std::size_t pitch, const T &pattern, std::size_t width,
                         std::size_t height) {
    fill_2d(first, pitch, std::addressof(pattern), sizeof(T), width, height);
  }

  void ext_oneapi_graph(const detail::executable_graph &graph);

  /// Later commands of the queue wait for all earlier ones.
  void ext_oneapi_barrier();
  /// Later commands of the queue wait for `events`.
  void ext_oneapi_barrier(const std::vector<event> &events);

  template <class T, int D, access_mode Mode, target Target, access::placeholder P, class U>
  void copy(const accessor<T, D, Mode, Target, P> &source, U *destination) {
    static_assert(!std::is_const_v<U>, "the destination of a copy cannot be const");
    copy_out(readable<Mode>(source), destination, nullptr);
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P, class U>
  void copy(const accessor<T, D, Mode, Target, P> &source, std::shared_ptr<U> destination) {
    copy_out(readable<Mode>(source), destination.get(), destination);
  }
  template <class U, class T, int D, access_mode Mode, target Target, access::placeholder P>
  void copy(const U *source, const accessor<T, D, Mode, Target, P> &destination) {
    copy_in(source, writable<Mode>(destination), nullptr);
  }
  template <class U, class T, int D, access_mode Mode, target Target, access::placeholder P>
  void copy(std::shared_ptr<U> source, const accessor<T, D, Mode, Target, P> &destination) {
    copy_in(source.get(), writable<Mode>(destination), source);
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P, class ToT,
            int ToD, access_mode ToMode, target ToTarget, access::placeholder ToP>
  void copy(const accessor<T, D, Mode, Target, P> &source,
            const accessor<ToT, ToD, ToMode, ToTarget, ToP> &destination) {
    copy_between(readable<Mode>(source), writable<ToMode>(destination));
  }

  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  void fill(const accessor<T, D, Mode, Target, P> &destination,
            const std::remove_const_t<T> &value) {
    fill_region(writable<Mode>(destination), std::addressof(value));
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  void update_host(const accessor<T, D, Mode, Target, P> &subject) {
    update_host_copy(region_of(subject).access);
  }

private:
  friend class queue;
  friend detail::handler_access;
  friend detail::handler_impl;

  using host_task_invoker = void (*)(void *closure, const interop_handle &handle);

  explicit handler(detail::queue_impl &owner);
  ~handler();
  event submit();

  template <bool Plain, class Task> void call_on_host(Task &&task) {
    using closure = std::decay_t<Task>;
    void *const storage = begin_host_task(sizeof(closure), alignof(closure), !Plain);
    try {
      // Moving a container hands over its accessors without constructing them, hence unbound.
      if constexpr (std::is_copy_constructible_v<closure>)
        ::new (storage) closure(task);
      else
        ::new (storage) closure(std::forward<Task>(task));
    } catch (...) {
      abandon_closure();
      throw;
    }
    end_host_task(detail::destructor_of<closure>(),
                  [](void *stored, [[maybe_unused]] const interop_handle &handle) {
                    if constexpr (Plain)
                      (*static_cast<closure *>(stored))();
                    else
                      (*static_cast<closure *>(stored))(handle);
                  });
  }

  template <class Name, int Dimensions, class Kernel>
  void over_range_from(range<Dimensions> extent, id<Dimensions> offset, const Kernel &kernel) {
    launch<Name, detail::kernel_kind::range, Dimensions, detail::range_body<Dimensions, Kernel>>(
        detail::geometry_of(extent, extent, offset), 0, kernel);
  }

  template <class Name, int Dimensions, class First, class... Rest>
  void over_range(range<Dimensions> extent, First &&first, Rest &&...rest) {
    if constexpr (sizeof...(Rest) == 0)
      over_range_from<Name, Dimensions>(extent, {}, first);
    else if constexpr (detail::is_property_list_v<std::decay_t<First>>)
      detail::attach_properties([&](auto &&...all) { over_range<Name>(extent, all...); }, first,
                                rest...);
    else if constexpr (std::is_convertible_v<First, id<Dimensions>>)
      over_range_from<Name, Dimensions>(extent, first, rest...);
    else
      detail::launch_reduction<detail::kernel_name_t<Name, Rest...>>(
          *this, extent, std::forward<First>(first), std::forward<Rest>(rest)...);
  }

  template <int Dimensions>
  static sheaf::abi::launch_geometry geometry_of(const nd_range<Dimensions> &extent) noexcept {
    return detail::geometry_of(extent.get_global_range(), extent.get_local_range(),
                               extent.get_offset());
  }

  /// `contents` is the body, or the kernel that it wraps.
  template <class Name, detail::kernel_kind Kind, int Dimensions, class Body, class Contents>
  void launch(const sheaf::abi::launch_geometry &geometry, std::size_t scratch_bytes,
              const Contents &contents) {
    if constexpr (std::is_same_v<Contents, kernel>) {
      launch_native(contents, Kind, Dimensions, geometry);
    } else {
      using name = detail::kernel_name_t<Name, Contents>;
      void *const storage = begin_kernel(*detail::describe_kernel<name, Kind, Dimensions, Body>(),
                                         geometry, scratch_bytes);
      try {
        ::new (storage) Body{contents};
      } catch (...) {
        abandon_closure();
        throw;
      }
      end_kernel(detail::destructor_of<Body>());
    }
  }

  template <class T> void pass(int index, const T &value) {
    static_assert(is_device_copyable_v<T>, "a kernel's argument must be device copyable");
    if constexpr (detail::is_passed_as_pointer<T>)
      pass_pointer(index, value);
    else
      pass_value(index, std::addressof(value), sizeof value);
  }
  template <class Block, class T, int D>
  void pass(int index, const detail::dynamic_local_memory<Block, T, D> &memory) {
    memory.pass_to(*this, index);
  }
  template <class T>
  void pass(int index, const ext::oneapi::experimental::dynamic_parameter<T> &parameter) {
    parameter.pass_to(*this, index);
  }
  template <class T, int D> void pass(int index, const local_accessor<T, D> &block) {
    pass_local_memory(index, block.byte_size());
  }
  template <class T, class P>
  void pass(int index, const ext::oneapi::experimental::work_group_memory<T, P> &block) {
    pass_local_memory(index, block.byte_size());
  }
  void pass(int index, const ext::oneapi::experimental::raw_kernel_arg &raw);
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  void pass(int index, const accessor<T, D, Mode, Target, P> &subject) {
    if constexpr (Target == target::local)
      pass_local_memory(index, subject.byte_size());
    else
      pass_pointer(index, detail::require_access(*this, region_of(subject).access));
  }

  template <class Accessor> static detail::buffer_region region_of(const Accessor &subject) {
    return detail::accessor_access::region(subject);
  }
  template <access_mode Mode, class Accessor>
  static detail::buffer_region readable(const Accessor &source) {
    static_assert(Mode == access_mode::read || Mode == access_mode::read_write,
                  "the source of a copy needs an accessor that reads");
    return region_of(source);
  }
  template <access_mode Mode, class Accessor>
  static detail::buffer_region writable(const Accessor &destination) {
    static_assert(Mode != access_mode::read, "a destination needs an accessor that writes");
    return region_of(destination);
  }

  // Between a begin and its end, the closure is constructed at the address that begin returned.
  void *begin_kernel(sheaf::abi::kernel_descriptor &descriptor,
                     const sheaf::abi::launch_geometry &geometry, std::size_t scratch_bytes);
  void end_kernel(detail::closure_destructor destroy);
  void *begin_host_task(std::size_t bytes, std::size_t alignment, bool takes_interop_handle);
  void end_host_task(detail::closure_destructor destroy, host_task_invoker invoke);
  void make_task_native();
  void abandon_closure() noexcept;

  void set_constant(sheaf::abi::identity name, const void *value, std::size_t bytes);
  bool read_constant(sheaf::abi::identity name, void *value, std::size_t bytes);

  void pass_value(int index, const void *value, std::size_t bytes);
  void pass_pointer(int index, const void *address);
  void pass_local_memory(int index, std::size_t bytes);
  void launch_native(const kernel &native, detail::kernel_kind kind, int dimensions,
                     const sheaf::abi::launch_geometry &geometry);

  void fill_memory(void *first, const void *pattern, std::size_t pattern_bytes, std::size_t count);
  void fill_2d(void *first, std::size_t pitch, const void *pattern, std::size_t pattern_bytes,
               std::size_t width, std::size_t height);
  void fill_region(const detail::buffer_region &destination, const void *element);
  void copy_out(const detail::buffer_region &source, void *destination,
                std::shared_ptr<const void> owner);
  void copy_in(const void *source, const detail::buffer_region &destination,
               std::shared_ptr<const void> owner);
  void copy_between(const detail::buffer_region &source, const detail::buffer_region &destination);
  void update_host_copy(const detail::buffer_access &access);

  /// Holds a `handler_impl`, which spares each submission an allocation.
  // Not as `max_align_t`, which a flag such as -mlong-double-64 would change for the caller alone.
  alignas(16) unsigned char m_storage[256];
};

namespace detail {

/// What the library's own kernels, such as reductions, need of a handler.
struct SHEAF_EXPORT handler_access {
  /// Runs `body()` once for each work-item, with that much `__sheaf_launch_scratch()`. `Name` is a
  /// `kernel_name_t`.
  template <class Name, int Dimensions, class Body>
  static void launch(handler &group, const nd_range<Dimensions> &extent, const Body &body,
                     std::size_t scratch_bytes) {
    group.launch<Name, kernel_kind::nd_range, Dimensions, Body>(handler::geometry_of(extent),
                                                                scratch_bytes, body);
  }

  /// One strided command each, between any kinds of memory.
  static void copy_3d(handler &group, pitched_pointer to, pitched_pointer from, byte_box size);
  static void fill_3d(handler &group, pitched_pointer to, byte_box size, const void *pattern,
                      std::size_t pattern_bytes);

  static device get_device(handler &group);
  /// On the CPU, the lanes of the image that will run.
  static std::size_t preferred_group_multiple(handler &group,
                                              sheaf::abi::kernel_descriptor *kernel);
  /// May be below the device's limit, for a kernel that needs many registers.
  static std::size_t max_group_size(handler &group, sheaf::abi::kernel_descriptor *kernel);
  /// On a GPU, the work-items that one compute unit holds at once.
  static std::size_t resident_items(handler &group, sheaf::abi::kernel_descriptor *kernel);
  /// Local memory that the group's local accessors have taken so far.
  static std::size_t local_bytes(handler &group);
};

} // namespace detail
} // namespace sycl
