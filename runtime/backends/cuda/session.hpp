// What all the GPUs of this process share: the started driver, and the knowledge of its work.
#pragma once

#include "runtime/backends/cuda/driver.hpp"
#include "runtime/backends/interface/activity.hpp"

#include <array>

namespace sheaf::cuda {

/// Thread-safe.
class session {
public:
  /// Throws a backend::error that says why the driver cannot be used.
  explicit session(const std::string &library);

  /// Call before any call of the driver. Listing devices starts the driver, which then refuses to
  /// work in a forked child. A child starts its own copy of the driver, or else this throws and
  /// says why.
  void claim() {
    if (m_forks.load(std::memory_order_acquire) != forks.load(std::memory_order_relaxed)) restart();
  }
  /// From now on the driver holds things that a child could not take over.
  void note_context() { m_has_contexts.store(true); }

  /// True only the first time. What is prepared for one GPU reaches the others through the caches.
  bool claim_preparation() { return !m_is_prepared.exchange(true); }

  /// Runs at exit, after the runtime's last waits, in the process that has used the driver.
  void before_driver_stops(std::function<void()> action) {
    m_last_actions->push_back(std::move(action));
  }

  const driver &api() const { return m_api; }
  /// Whether the program has the driver or CUDA's runtime, and so may wait for the GPU through
  /// them.
  bool has_other_users() const;

  backend::activity streams;

private:
  using actions = std::vector<std::function<void()>>;

  void restart();
  void watch_exit();

  /// How many forks lie between the first process and this one.
  static inline std::atomic<unsigned> forks = 0;

  /// The program calls the same library, so handles must mean the same to the program and to Sheaf.
  const bool m_is_shared;
  driver m_api;
  std::vector<std::array<unsigned char, 16>> m_cards;
  std::atomic<unsigned> m_forks = forks.load();
  std::atomic<bool> m_has_contexts = false, m_is_prepared = false;
  /// Complete once the devices have been listed.
  const std::shared_ptr<actions> m_last_actions = std::make_shared<actions>();
  std::mutex m_mutex;
  std::string m_why_unusable;
};

} // namespace sheaf::cuda
