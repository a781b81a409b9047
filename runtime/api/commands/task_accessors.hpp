// The memory behind a host task's accessors.
#pragma once

#include "runtime/api/interop/interop.hpp"

namespace sycl::detail {

struct accessor_memory {
  accessor_identity identity;
  void *first;
  std::size_t bytes;
  /// Set once the task has asked for the back end's own handle to this memory.
  sheaf::backend::native_hold shown{};
};
using accessor_addresses = std::vector<accessor_memory>;

/// Shows a running task's accessors to `find_in_host_task`, on whatever thread the task uses them.
class published_accessors {
public:
  explicit published_accessors(const accessor_addresses &addresses);
  published_accessors(const published_accessors &) = delete;
  published_accessors &operator=(const published_accessors &) = delete;
  ~published_accessors();

  /// Null if the task has no such accessor.
  void *find(accessor_identity identity) const;

private:
  const accessor_addresses &m_addresses;
  const published_accessors *const m_outer;
};

} // namespace sycl::detail
