// The queues that were made for one device, so that "wait for the device" can find them all.
#pragma once

#include <sycl/queue.hpp>

#include <list>
#include <mutex>

namespace syclcompat::detail {

/// Thread-safe. The set never waits, polls or drops a queue under its lock: all three can run the
/// user's code, which may call back.
class queue_set {
public:
  struct flags {
    bool prints_errors;
    bool in_order;
  };

  queue_set(const sycl::device &where, flags for_default)
      : m_device(where), m_default_flags(for_default) {}

  // A queue whose address has been handed out is pinned: it stays until `unpin` or `reset`. Other
  // queues stay for as long as they have work or another handle.
  sycl::queue add(flags chosen);
  sycl::queue *add_pinned(flags chosen);
  void unpin(sycl::queue *pinned);

  sycl::queue default_handle();
  sycl::queue *default_address();
  void set_default(const sycl::queue &replacement);
  sycl::queue *saved();
  void save(sycl::queue *chosen);

  /// Waits for every queue before any error is reported.
  void wait_and_throw();
  void wait();
  void reset(flags for_default);

private:
  struct entry {
    sycl::queue queue;
    bool is_pinned;
  };

  sycl::queue make(flags chosen) const;
  sycl::queue &default_while_locked();
  std::vector<sycl::queue> wait_for_all();
  void drop_unused();

  const sycl::device m_device;

  std::mutex m_mutex;
  std::list<entry> m_entries;
  std::size_t m_next_cleaning = 0;
  flags m_default_flags;
  /// Null until it is first needed.
  sycl::queue *m_default = nullptr;
  /// Null stands for the default queue.
  sycl::queue *m_saved = nullptr;
};

/// Waits for the queues of every device, listed or not, and reports their errors.
void wait_for_all_devices();

} // namespace syclcompat::detail
