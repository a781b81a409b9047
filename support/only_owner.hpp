#pragma once

#include <atomic>
#include <memory>

namespace sheaf {

/// If true, all that the earlier owners did is visible. `use_count` alone is a relaxed load.
template <class T> bool is_only_owner(const std::shared_ptr<T> &owner) noexcept {
  const bool is_only = owner.use_count() == 1;
  std::atomic_thread_fence(std::memory_order_acquire);
  return is_only;
}

} // namespace sheaf
