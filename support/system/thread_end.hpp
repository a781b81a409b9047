#pragma once

namespace sheaf {

/// Calls a function at the end of each thread that asks for it. Never destroy one.
///
/// A `thread_local` destructor would run before the destructors of static objects that still submit
/// work, and registering it takes the dynamic loader's lock.
class thread_end_hook {
public:
  explicit thread_end_hook(void (*function)(void *)) noexcept;

  /// The calling thread's end will pass `argument`, which is not null. False if the system refuses.
  bool arm(void *argument) const noexcept;

private:
  unsigned m_key = 0;
  bool m_has_key;
};

} // namespace sheaf
