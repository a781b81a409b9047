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
  void enqueued() { m_enqueued.fetch_add(1, std::memory_order_release); }
  std::uint64_t position() const { return m_enqueued.load(std::memory_order_acquire); }
  void finished_up_to(std::uint64_t position);
  void append_names(std::vector<std::string> &names);

private:
  struct entry {
    const std::string *name;
    std::uint64_t last_launch;
  };

  std::mutex m_mutex;
  std::vector<entry> m_entries;
  std::atomic<std::uint64_t> m_enqueued = 0;
};

/// Thread-safe. The driver's context is created by the first call that needs it, and kept.
class context {
public:
  context(const driver &api, int device, std::string device_name)
      : api(api), device(device), m_device_name(std::move(device_name)) {}

  /// Makes the context current. If the thread had another, that one comes back at the end.
  class scope {
  public:
    explicit scope(context &owner);
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;
    ~scope();

  private:
    const driver &m_api;
    context_handle m_previous = nullptr;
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
  bool is_lost() const { return m_lost.load(std::memory_order_acquire); }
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

  const std::string m_device_name;
  std::atomic<context_handle> m_handle = nullptr;
  std::atomic<bool> m_lost = false;

  std::mutex m_mutex;
  std::string m_why_lost;
  std::vector<event_handle> m_spare_events[2];
  std::list<kernels_in_flight> m_streams;
};

class pooled_event {
public:
  pooled_event(context &gpu, backend::timing kind)
      : handle(gpu.take_event(kind)), m_gpu(gpu), m_kind(kind) {}
  pooled_event(const pooled_event &) = delete;
  pooled_event &operator=(const pooled_event &) = delete;
  ~pooled_event() { m_gpu.recycle_event(handle, m_kind); }

  const event_handle handle;

private:
  context &m_gpu;
  backend::timing m_kind;
};

} // namespace sheaf::cuda
