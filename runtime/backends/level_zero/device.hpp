// One Level Zero device, in one context. describe.cpp finds its facts, and its
// `backend::interop` is in interop.cpp.
#pragma once

#include "runtime/backends/level_zero/context.hpp"
#include "runtime/backends/spirv_common/device.hpp"

namespace sheaf::level_zero {

using list_ref = std::shared_ptr<std::remove_pointer_t<ze_command_list_handle_t>>;

struct timer_facts {
  double ns_per_tick = 1;
  /// The bits of a timestamp that count.
  std::uint64_t mask = ~std::uint64_t{0};
};

struct description : spirv_common::description {
  /// The group of engines that run kernels. They also copy.
  std::uint32_t queue_group = 0;
  /// The engines that copy between the host's memory and the device's, beside those.
  std::optional<std::uint32_t> copy_group;
  bool is_integrated = false;
  timer_facts timer;
};

/// Only for a device that `tells_free_memory`.
std::uint64_t free_memory_of(ze_device_handle_t device);

/// "1.4"
std::string api_version_of(ze_driver_handle_t driver);

/// Throws a backend::error that says why, if Sheaf cannot use the device.
description describe(ze_driver_handle_t driver, ze_device_handle_t device);

/// One moment on the host's clock and on the device's.
struct epoch {
  std::uint64_t host_ns = 0;
  std::uint64_t ticks = 0;
};

class device final : public spirv_common::device {
public:
  /// `whole` is the device that a sub-device is a part of.
  device(std::shared_ptr<context> within, ze_device_handle_t handle, const description &described,
         const device *whole = nullptr);

  std::unique_ptr<backend::stream> make_stream() override;
  std::unique_ptr<backend::stream> make_stream_of(backend::priority rank) override;
  std::uint64_t free_memory_bytes() override;
  bool is_native_memory(const void *address) const override;
  backend::partition_options ways_to_partition() override;
  std::vector<std::unique_ptr<backend::device>>
  partition(const backend::partition_request &request) override;

  backend::native_handle native() override { return to_native(handle); }
  backend::native_handle native_context() override { return to_native(within().handle()); }
  std::unique_ptr<backend::stream> adopt_stream(backend::native_handle queue) override;
  std::unique_ptr<backend::marker> adopt_marker(backend::native_handle event) override;

  /// Returns the call's result, but throws if the device is lost.
  template <class Signature, class... Arguments>
  ze_result_t attempt(const backend::entry_point<Signature> &entry, Arguments... arguments) {
    require_usable();
    const ze_result_t result = entry(arguments...);
    if (result == ZE_RESULT_ERROR_DEVICE_LOST || result == ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET)
      lose(describe(result, entry.symbol), result);
    return result;
  }
  template <class Signature, class... Arguments>
  void call(const backend::entry_point<Signature> &entry, Arguments... arguments) {
    if (const ze_result_t result = attempt(entry, arguments...)) fail(result, entry.symbol);
  }

  /// An immediate command list.
  list_ref make_list(std::uint32_t group, ze_command_queue_priority_t priority);
  /// A list on the engines that run kernels. It is reset, and kept for the next caller, when the
  /// last copy goes.
  list_ref borrow_list();

  bool is_signalled(ze_event_handle_t event);
  void wait_for(ze_event_handle_t event);

  /// `end` is signalled by a kernel that prints.
  void expect_text(event_ref end);
  /// Has the driver print the text of the kernels that have finished.
  void collect_text();

  /// For a timestamp that is about to be written.
  epoch current_epoch();
  std::uint64_t host_time_of(std::uint64_t ticks, const epoch &since) const;

  context &within() const { return *m_context; }

  const ze_device_handle_t handle;
  const std::uint32_t queue_group;
  const std::optional<std::uint32_t> copy_group;

private:
  void *ask_driver(backend::memory_kind kind, std::size_t bytes) override;
  void free_block(void *first) noexcept override;
  function_ptr compile(std::string_view module, const std::string &options) override;
  function_ptr restore(std::string_view binary, const char *entry) override;

  backend::native_handle platform() override { return to_native(within().driver); }
  backend::native_hold hold(backend::native_type type, backend::native_handle native,
                            bool takes_over) override;
  bool is_in_context(backend::native_handle) override { return true; }
  std::unique_ptr<backend::device> twin_in(backend::native_handle context,
                                           backend::device *sibling) override;
  backend::native_hold show_memory(void *first, std::size_t bytes) override;
  std::unique_ptr<backend::native_memory> adopt_memory(backend::native_handle memory,
                                                       bool takes_over) override;
  std::shared_ptr<backend::native_program> adopt_program(backend::native_handle module,
                                                         bool takes_over) override;
  std::shared_ptr<backend::native_kernel>
  adopt_kernel(backend::native_handle kernel, bool takes_over,
               std::shared_ptr<backend::native_program> module) override;

  bool is_done(ze_result_t result, const char *symbol);

  const std::shared_ptr<context> m_context;
  const timer_facts m_timer;
  std::mutex m_lists_mutex;
  std::deque<list_ref> m_spare_lists;
  std::mutex m_printing_mutex;
  std::vector<event_ref> m_printing;
  std::atomic<bool> m_may_have_text = false;
  std::mutex m_epoch_mutex;
  epoch m_epoch;
  std::uint64_t m_epoch_taken_ns = 0;
};

} // namespace sheaf::level_zero
