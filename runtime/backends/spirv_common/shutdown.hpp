// A driver's static objects are destroyed at exit before the program's older static objects. These
// drivers do not notice, and crash when the program's destructors call them.
#pragma once

#include "support/system/process.hpp"

#include <atomic>

namespace sheaf::spirv_common {

class shutdown_watch {
public:
  /// Call whenever the driver may have made static objects. This object is never destroyed.
  void start() {
    at_exit([](int, void *self) { static_cast<shutdown_watch *>(self)->m_is_over.store(true); },
            this);
  }
  /// Once this is true, nothing runs, and nothing is given back to the driver.
  bool is_over() const noexcept { return m_is_over.load(std::memory_order_relaxed); }

private:
  std::atomic<bool> m_is_over = false;
};

} // namespace sheaf::spirv_common
