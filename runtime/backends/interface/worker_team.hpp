#pragma once

#include <cstddef>
#include <functional>

namespace sheaf::backend {

/// The threads that run the CPU's kernels. The CPU has no native queue, so its stream gives native
/// work the address of one of these as the handle.
class worker_team {
public:
  using loop_body = std::function<void(std::size_t first, std::size_t end)>;

  /// Calls `body`, which must not throw, for ranges that cover `count`, and waits for them.
  virtual void share(std::size_t count, const loop_body &body) noexcept = 0;

protected:
  ~worker_team() = default;
};

} // namespace sheaf::backend
