#pragma once

namespace sheaf {

/// A base of `Object`, which has one instance. That instance is made on first use and never
/// destroyed, because other threads and static objects' destructors use it until the very end.
template <class Object> struct process_wide {
  static Object &get() {
    static auto *const instance = new Object;
    return *instance;
  }
};

} // namespace sheaf
