// Memory orders and scopes, and the fence that takes them.
#pragma once

#include <sheaf/abi/builtins.hpp>

#include <cstdint>

namespace sycl {

enum class memory_order : std::uint32_t { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope : std::uint32_t { work_item, sub_group, work_group, device, system };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

namespace detail {

// The ABI lists its enumerators in the same order.
constexpr sheaf::abi::memory_order to_abi(memory_order order) {
  return static_cast<sheaf::abi::memory_order>(order);
}
constexpr sheaf::abi::memory_scope to_abi(memory_scope scope) {
  return static_cast<sheaf::abi::memory_scope>(scope);
}

} // namespace detail

inline void atomic_fence(memory_order order, memory_scope scope) noexcept {
  if (sheaf::on_device())
    __sheaf_fence(detail::to_abi(order), detail::to_abi(scope));
  else if (order != memory_order::relaxed)
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

} // namespace sycl
