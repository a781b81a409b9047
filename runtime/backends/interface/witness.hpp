// How a back end that runs work on threads of this process tells a trace when the work ran.
#pragma once

#include <cstdint>

namespace sheaf::backend {

class witness;

/// Names the command that some work belongs to.
struct work_label {
  /// Null unless the work is being traced.
  witness *seen_by = nullptr;
  std::uint64_t command = 0;
  /// Never destroyed.
  const char *name = nullptr;
};

class witness {
public:
  /// Called round each attempt to run the work.
  virtual void began(const work_label &) noexcept = 0;
  virtual void ended() noexcept = 0;
  /// Called on the thread that ran the work. Times are from `ticks_now`.
  virtual void ran(const work_label &, std::uint64_t start, std::uint64_t end) noexcept = 0;

protected:
  ~witness() = default;
};

} // namespace sheaf::backend
