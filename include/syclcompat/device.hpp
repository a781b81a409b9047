// Numbered devices, each thread's current device, and each device's queues.
//
// Every function here is thread-safe. The state lives in libsheaf, so all libraries of a process
// share it, and it is never destroyed, so static objects may use it in any order.
#pragma once

#include <sycl/queue.hpp>
#include <syclcompat/detail/device_info.hpp>

#include <stdexcept>

namespace syclcompat {

using event_ptr = sycl::event *;
using queue_ptr = sycl::queue *;
using device_ptr = char *;

inline void destroy_event(event_ptr event) { delete event; }

SHEAF_EXPORT int get_major_version(const sycl::device &dev);
SHEAF_EXPORT int get_minor_version(const sycl::device &dev);
SHEAF_EXPORT void has_capability_or_fail(const sycl::device &dev,
                                         const std::initializer_list<sycl::aspect> &wanted);

namespace detail {
class queue_set;
} // namespace detail

SHEAF_EXPORT sycl::queue get_default_queue();
SHEAF_EXPORT sycl::queue create_queue(bool print_on_async_exceptions = false, bool in_order = true);

/// A device with the queues that were made for it. All use the platform's default context.
class SHEAF_EXPORT device_ext : public sycl::device {
public:
  device_ext() : device_ext(sycl::device()) {}
  /// The flags describe the default queue, which is made on first use.
  device_ext(const sycl::device &base, bool print_on_async_exceptions = false,
             bool in_order = true);
  /// Waits for the queues.
  ~device_ext();

  device_info get_device_info() const;
  void get_device_info(device_info &out) const { out = get_device_info(); }
  void get_memory_info(std::size_t &free_memory, std::size_t &total_memory) const;

  bool is_native_host_atomic_supported() const {
    return has(sycl::aspect::usm_atomic_host_allocations);
  }
  int get_major_version() const { return syclcompat::get_major_version(*this); }
  int get_minor_version() const { return syclcompat::get_minor_version(*this); }
  int get_max_compute_units() const { return get_device_info().get_max_compute_units(); }
  int get_max_clock_frequency() const { return get_device_info().get_max_clock_frequency(); }
  int get_integrated() const { return get_device_info().get_integrated(); }
  int get_max_sub_group_size() const { return get_device_info().get_max_sub_group_size(); }
  int get_max_work_group_size() const { return get_device_info().get_max_work_group_size(); }
  int get_max_register_size_per_work_group() const {
    return get_device_info().get_max_register_size_per_work_group();
  }
  int get_mem_base_addr_align() const {
    return static_cast<int>(get_info<sycl::info::device::mem_base_addr_align>());
  }
  std::size_t get_global_mem_size() const { return get_device_info().get_global_mem_size(); }
  std::size_t get_local_mem_size() const { return get_device_info().get_local_mem_size(); }
  void has_capability_or_fail(const std::initializer_list<sycl::aspect> &wanted) const {
    syclcompat::has_capability_or_fail(*this, wanted);
  }

  sycl::context get_context() const { return get_platform().khr_get_default_context(); }

  // A `queue_ptr` is valid until it is destroyed or the device is reset.
  queue_ptr default_queue();
  /// Waits for the old default queue.
  void set_default_queue(const sycl::queue &q);
  queue_ptr create_queue(bool print_on_async_exceptions = false, bool in_order = true);
  /// Does not wait: the queue's work goes on. Sets `queue` to null.
  void destroy_queue(queue_ptr &queue);
  void set_saved_queue(queue_ptr q);
  queue_ptr get_saved_queue() const;

  /// Waits for every queue made here, including those that have been destroyed or dropped.
  void queues_wait_and_throw();
  /// Waits for the queues and forgets them. Memory stays allocated.
  void reset(bool print_on_async_exceptions = false, bool in_order = true);

private:
  friend sycl::queue syclcompat::get_default_queue();
  friend sycl::queue syclcompat::create_queue(bool, bool);

  std::unique_ptr<detail::queue_set> m_queues;
};

// Device 0 is the default selector's. A `device_ext &` is valid for ever. An id or a device that is
// not listed throws `std::runtime_error`.
SHEAF_EXPORT unsigned int device_count();
SHEAF_EXPORT device_ext &get_device(unsigned int id);
SHEAF_EXPORT unsigned int get_device_id(const sycl::device &dev);
SHEAF_EXPORT device_ext &cpu_device();
SHEAF_EXPORT void list_devices();
/// Keeps the devices whose name contains one of `name_parts`, and numbers them anew.
SHEAF_EXPORT void filter_device(const std::vector<std::string> &name_parts);

/// The calling thread's: device 0 until it selects another.
SHEAF_EXPORT device_ext &get_current_device();
inline unsigned int get_current_device_id() { return get_device_id(get_current_device()); }
SHEAF_EXPORT unsigned int select_device(unsigned int id);
template <class Selector = decltype(sycl::gpu_selector_v),
          sycl::detail::if_device_selector<Selector> = 0>
void select_device(const Selector &selector = sycl::gpu_selector_v) {
  select_device(get_device_id(sycl::device(selector)));
}

inline void set_default_queue(const sycl::queue &q) { get_current_device().set_default_queue(q); }
inline sycl::context get_default_context() { return get_default_queue().get_context(); }
inline void wait(sycl::queue q = get_default_queue()) { q.wait(); }
inline void wait_and_throw(sycl::queue q = get_default_queue()) { q.wait_and_throw(); }

namespace detail {

// Each holds for the whole process from the call on, and returns true.
SHEAF_EXPORT bool profile_new_queues() noexcept;
SHEAF_EXPORT bool print_device_lists() noexcept;

#ifdef SYCLCOMPAT_PROFILING_ENABLED
inline const bool profiles_new_queues = profile_new_queues();
#endif
#ifdef SYCLCOMPAT_VERBOSE
inline const bool prints_device_lists = print_device_lists();
#endif

} // namespace detail
} // namespace syclcompat
