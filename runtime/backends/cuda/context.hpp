// One GPU's primary context, which Sheaf shares with the CUDA runtime and NVIDIA's libraries.
// Every driver call for that GPU goes through here, so this is also where a fault is noticed.
#pragma once

#include "runtime/backend/stream.hpp"
#include "runtime/backends/cuda/driver.hpp"

#include <atomic>
#include <list>
#include <mutex>
#include <vector>

namespace sheaf::cuda {

/// The kernels of one stream that are not known to have finished. The driver does not say which
/// kernel faulted, so the message names these.
class kernels_in_flight {
public:
  /// Before the launch. `name` is never destroyed.
  void add(const std::string &name);
  /// After it. A wait that starts later covers the launch.
  void enqueued() { enqueued_.fetch_add(1, std::memory_order_release); }
  std::uint64_t position() const { return enqueued_.load(std::memory_order_acquire); }
  void finished_up_to(std::uint64_t position);
  void append_names(std::vector<std::string> &names);

private:
  struct entry {
    const std::string *name;
    std::uint64_t last_launch;
  };

  std::mutex mutex_;
  std::vector<entry> entries_;
  std::atomic<std::uint64_t> enqueued_ = 0;
};

/// Thread-safe. The driver's context is created by the first call that needs it, and kept.
class context {
public:
  context(const driver &api, int device, std::string device_name)
      : api(api), device(device), device_name_(std::move(device_name)) {}

  /// Makes the context current. If the thread had another, that one comes back at the end.
  class scope {
  public:
    explicit scope(context &owner);
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;
    ~scope();

  private:
    const driver &api_;
    context_handle previous_ = nullptr;
  };

  /// Returns a failure, unless it means that the device is lost.
  template <class Signature, class... Arguments>
  status attempt(const entry_point<Signature> &entry, Arguments... arguments) {
    throw_if_lost();
    const scope current(*this);
    const status result = entry(arguments...);
    if (result != status::success) notice_fault(result, entry.symbol);
    return result;
  }

  template <class Signature, class... Arguments>
  void call(const entry_point<Signature> &entry, Arguments... arguments) {
    if (const status result = attempt(entry, arguments...); result != status::success)
      api.fail(result, entry.symbol);
  }

  /// For a query or a wait. Nothing is running once the driver has shut down, at exit.
  template <class Handle> bool is_done(const entry_point<status(Handle)> &entry, Handle handle) {
    const status result = attempt(entry, handle);
    if (result == status::not_ready) return false;
    if (result != status::success && result != status::deinitialized)
      api.fail(result, entry.symbol);
    return true;
  }

  /// Frees or destroys something, where a failure can no longer matter.
  template <class Handle>
  void release(const entry_point<status(Handle)> &entry, Handle handle) noexcept {
    try {
      const scope current(*this);
      entry(handle);
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the driver is gone
    }
  }

  context_handle handle();
  bool is_lost() const { return lost_.load(std::memory_order_acquire); }
  void throw_if_lost() const {
    if (is_lost()) report_lost();
  }

  event_handle take_event(backend::timing kind);
  /// It may still be pending: a stream that waits for it is not affected by its next use.
  void recycle_event(event_handle event, backend::timing kind);

  kernels_in_flight &watch_stream();
  void forget_stream(const kernels_in_flight &watched);

  const driver api;
  const int device;

private:
  [[noreturn]] void report_lost() const;
  void notice_fault(status result, const char *symbol);

  const std::string device_name_;
  std::atomic<context_handle> handle_ = nullptr;
  std::atomic<bool> lost_ = false;

  std::mutex mutex_;
  std::string why_lost_;
  std::vector<event_handle> spare_events_[2];
  std::list<kernels_in_flight> streams_;
};

class pooled_event {
public:
  pooled_event(context &gpu, backend::timing kind)
      : handle(gpu.take_event(kind)), gpu_(gpu), kind_(kind) {}
  pooled_event(const pooled_event &) = delete;
  pooled_event &operator=(const pooled_event &) = delete;
  ~pooled_event() { gpu_.recycle_event(handle, kind_); }

  const event_handle handle;

private:
  context &gpu_;
  backend::timing kind_;
};

} // namespace sheaf::cuda
