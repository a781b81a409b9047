// One GPU's primary context, which Sheaf shares with the CUDA runtime and NVIDIA's libraries.
// Every driver call for that GPU goes through here, so this is also where a fault is noticed.
#pragma once

#include "runtime/backends/cuda/session.hpp"
#include "runtime/backends/interface/stream.hpp"
#include "support/early_start.hpp"

#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

namespace sheaf::cuda {

/// The kernels of one stream that are not known to have finished. The driver does not say which
/// kernel faulted, so the message names these kernels.
class kernels_in_flight {
public:
  /// Call before the launch, which will end at `position`. `name` is never destroyed.
  void add(const std::string &name, std::uint64_t position);
  void finished_up_to(std::uint64_t position);
  void append_names(std::vector<std::string> &names);

private:
  struct entry {
    const std::string *name;
    std::uint64_t last_launch;
  };

  std::mutex m_mutex;
  std::vector<entry> m_entries;
};

/// Thread-safe. The driver's context is created by the first call that needs it, and kept.
class context {
public:
  context(std::shared_ptr<session> shared, int device, std::string device_name, unsigned capability)
      : api(shared->api()), device(device),
        has_early_starts(capability >= first_card_with_early_starts && api.launch_with.function &&
                         api.graph_add_edges.function),
        m_session(std::move(shared)), m_device_name(std::move(device_name)) {}

  /// Makes the context current. If the thread had another context, the destructor restores it.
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

  /// Returns the call's status, but throws if the device is lost.
  template <class Signature, class... Arguments>
  status attempt_once(const entry_point<Signature> &entry, Arguments... arguments) {
    throw_if_lost();
    const scope current(*this);
    const status result = entry(arguments...);
    if (result != status::success) notice_fault(result, entry.symbol);
    return result;
  }

  /// As `attempt_once`, but if the driver has no room, frees Sheaf's spare memory and tries again.
  template <class Signature, class... Arguments>
  status attempt(const entry_point<Signature> &entry, Arguments... arguments) {
    const status result = attempt_once(entry, arguments...);
    return result == status::out_of_memory && make_room() ? attempt_once(entry, arguments...)
                                                          : result;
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
      if (const status result = entry(handle); result != status::success)
        notice_fault(result, entry.symbol);
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the next call reports it
    }
  }
  /// For memory, whose release makes the driver wait for all work.
  template <class Handle>
  void release_when_idle(const entry_point<status(Handle)> &entry, Handle handle) noexcept {
    streams().when_idle([this, &entry, handle] { release(entry, handle); });
  }

  /// For the calls that need no context.
  const driver &usable_driver() const {
    m_session->claim();
    return api;
  }
  void before_driver_stops(std::function<void()> action) {
    m_session->before_driver_stops(std::move(action));
  }
  session &process() const { return *m_session; }
  backend::activity &streams() const { return m_session->streams; }

  context_handle handle();
  /// Makes the context current for good.
  void select() { require_success(api.context_select(handle()), api.context_select.symbol); }
  /// Whether Sheaf has the context, or the program has made a context current on this GPU.
  bool is_open() const;
  /// The GPU of any context, or nothing if the driver will not say.
  std::optional<int> device_of(context_handle other) const;
  bool is_lost() const { return m_lost.load(std::memory_order_acquire); }
  /// Makes every later call fail. Only the first cause is kept.
  void lose(const std::string &cause);
  void throw_if_lost() const {
    if (is_lost()) report_lost();
  }

  event_handle take_event(backend::timing kind);
  /// The event may still be pending: its next use does not affect a stream that waits for it.
  void recycle_event(event_handle event, backend::timing kind);

  kernels_in_flight &watch_stream();
  void forget_stream(const kernels_in_flight &watched);

  const driver &api;
  const int device;
  const bool has_early_starts;
  /// Gives spare memory back to the driver. False if there was none.
  std::function<bool()> make_room = [] { return false; };

private:
  [[noreturn]] void report_lost() const;
  /// Throws if the result means that the device is lost.
  void notice_fault(status result, const char *symbol);
  bool is_lasting(status result) const;
  void require_success(status result, const char *symbol);

  const std::shared_ptr<session> m_session;
  const std::string m_device_name;
  std::atomic<context_handle> m_handle = nullptr;
  std::atomic<bool> m_lost = false;

  std::mutex m_opening_mutex;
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
