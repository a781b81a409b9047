// Vector math's modes, statuses and error handlers.
#pragma once

#include <oneapi/mkl/detail/operand.hpp>
#include <oneapi/mkl/exceptions.hpp>

#include <mutex>
#include <unordered_map>

namespace oneapi::mkl::vm {

enum class mode : std::uint32_t {
  not_defined = 0,
  ha = 0x4,
  la = 0xC,
  ep = 0xF,
  global_status_report = 0x100,
  global_status_quiet = 0x200,
  slice_normal = 0x1000,
  slice_minimum = 0x2000,
  slice_cyclic = 0x4000,
  badarg_exception = 0x10000,
  badarg_quiet = 0x20000,
};

enum class status : std::uint32_t {
  not_defined = 0,
  success = 0,
  errdom = 0x1,
  sing = 0x2,
  overflow = 0x4,
  underflow = 0x8,
  accuracy_warning = 0x80,
  fix_all = 0xFF,
};

#define SHEAF_VM_OPERATOR(Flags, op)                                                               \
  constexpr Flags operator op(Flags a, Flags b) {                                                  \
    return Flags(std::uint32_t(a) op std::uint32_t(b));                                            \
  }                                                                                                \
  constexpr Flags &operator op## = (Flags & a, Flags b) { return a = a op b; }
#define SHEAF_VM_FLAGS(Flags)                                                                      \
  SHEAF_VM_OPERATOR(Flags, |)                                                                      \
  SHEAF_VM_OPERATOR(Flags, &)                                                                      \
  SHEAF_VM_OPERATOR(Flags, ^)                                                                      \
  constexpr bool operator!(Flags value) { return value == Flags::not_defined; }                    \
  constexpr bool has_none(Flags value, Flags mask) { return !(value & mask); }                     \
  constexpr bool has_any(Flags value, Flags mask) { return !has_none(value, mask); }               \
  constexpr bool has_all(Flags value, Flags mask) { return (value & mask) == mask; }               \
  constexpr bool has_only(Flags value, Flags mask) { return value == mask; }
SHEAF_VM_FLAGS(mode)
SHEAF_VM_FLAGS(status)
#undef SHEAF_VM_FLAGS
#undef SHEAF_VM_OPERATOR

/// With a `length` of 1, the statuses of all elements are or-ed into one. A result whose status is
/// among `to_fix` is replaced by `fixup`.
template <class T> struct error_handler {
  error_handler() = default;
  error_handler(status to_fix, T fixup, bool copies_sign = false)
      : to_fix(to_fix), fixup(fixup), copies_sign(copies_sign) {}
  error_handler(status *array, std::int64_t length = 1, status to_fix = {}, T fixup = {},
                bool copies_sign = false)
      : statuses(array), length(array ? length : 0), to_fix(to_fix), fixup(fixup),
        copies_sign(copies_sign) {}
  error_handler(sycl::buffer<status> &array, std::int64_t length = 1, status to_fix = {},
                T fixup = {}, bool copies_sign = false)
      : statuses(array), length(length), to_fix(to_fix), fixup(fixup), copies_sign(copies_sign) {}

  sheaf::math::operand statuses;
  std::int64_t length = 0;
  status to_fix = status::not_defined;
  T fixup{};
  bool copies_sign = false;
};

template <class T, class Array>
error_handler<T> create_error_handler(Array &&statuses, std::int64_t length = 1, status to_fix = {},
                                      T fixup = {}, bool copies_sign = false) {
  return {statuses, length, to_fix, fixup, copies_sign};
}

template <class T> error_handler<T> create_error_handler() { return {}; }

namespace detail {

/// `wanted`, with `fallback`'s choice in each group of flags where it makes none.
constexpr mode completed(mode wanted, mode fallback) {
  for (const mode group : {mode::ep, mode::global_status_report | mode::global_status_quiet,
                           mode::slice_normal | mode::slice_minimum | mode::slice_cyclic,
                           mode::badarg_exception | mode::badarg_quiet})
    if (has_none(wanted, group)) wanted |= fallback & group;
  return wanted;
}

struct queue_settings {
  mode current = mode::ha;
  /// Made when first needed.
  std::optional<sycl::buffer<status>> reported;
};

/// Holds only the queues that have been given a mode or a status. Never destroyed, since a static
/// object's destructor may use it.
class registry {
public:
  [[gnu::visibility("default")]] static registry &get() {
    static auto *const instance = new registry;
    return *instance;
  }

  mode mode_of(const sycl::queue &queue) {
    const std::lock_guard lock(m_mutex);
    const auto found = m_queues.find(queue);
    return found == m_queues.end() ? mode::ha : found->second.current;
  }

  mode change_mode(const sycl::queue &queue, mode wanted) {
    const std::lock_guard lock(m_mutex);
    mode &current = m_queues[queue].current;
    return std::exchange(current, completed(wanted, current));
  }

  sycl::buffer<status> status_of(const sycl::queue &queue) {
    const std::lock_guard lock(m_mutex);
    auto &kept = m_queues[queue].reported;
    const status initial = status::success;
    return kept ? *kept : kept.emplace(&initial, &initial + 1);
  }

private:
  std::mutex m_mutex;
  std::unordered_map<sycl::queue, queue_settings> m_queues;
};

} // namespace detail

inline mode get_mode(sycl::queue &queue) { return detail::registry::get().mode_of(queue); }

inline mode set_mode(sycl::queue &queue, mode wanted) {
  return detail::registry::get().change_mode(queue, wanted);
}

// These wait for the functions that report to the queue's status.
inline status get_status(sycl::queue &queue) {
  return detail::registry::get().status_of(queue).get_host_access(sycl::read_only)[0];
}

inline status set_status(sycl::queue &queue, status wanted) {
  return std::exchange(detail::registry::get().status_of(queue).get_host_access()[0], wanted);
}

inline status clear_status(sycl::queue &queue) { return set_status(queue, status::success); }

} // namespace oneapi::mkl::vm
