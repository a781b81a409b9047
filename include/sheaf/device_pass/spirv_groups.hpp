// SPIR-V's barrier and group instructions. Those called "non-uniform" involve only the work-items
// of the sub-group that come to the call together. A scope or an operation must be a constant.
#pragma once

#include <sheaf/device_pass/spirv_operands.hpp>
#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>
#include <sycl/group_algorithms.hpp>

namespace sycl::detail::spirv_operands {

inline auto active_items() { return ext::oneapi::experimental::entangle(sub_group(private_tag())); }

template <class Action> auto with_group(int scope, const Action &action) {
  return scope == __spv::Scope::Subgroup ? action(sub_group(private_tag()))
                                         : action(group<3>(private_tag()));
}

template <class Group, class Operation, class T, class Op>
T fold(Group members, Operation operation, T value, Op op) {
  switch (static_cast<__spv::GroupOperation>(operation)) {
  case __spv::GroupOperation::Reduce: return sycl::reduce_over_group(members, value, op);
  case __spv::GroupOperation::InclusiveScan:
    return sycl::inclusive_scan_over_group(members, value, op);
  case __spv::GroupOperation::ExclusiveScan:
    return sycl::exclusive_scan_over_group(members, value, op);
  }
  __builtin_trap();
}

} // namespace sycl::detail::spirv_operands

inline void __spirv_ControlBarrier(int scope, int fence_scope, int) {
  const auto fence = sycl::detail::to_abi(sycl::detail::spirv_operands::scope_of(fence_scope));
  if (scope == __spv::Scope::Subgroup)
    __sheaf_sub_group_barrier(fence);
  else
    __sheaf_group_barrier(fence);
}

template <class T> T __spirv_GroupBroadcast(int scope, T value, std::uint32_t source) {
  return sycl::detail::spirv_operands::with_group(
      scope, [&](auto members) { return sycl::group_broadcast(members, value, source); });
}

template <class T> T __spirv_GroupNonUniformShuffle(int, T value, std::uint32_t lane) {
  return sycl::detail::shuffle(value, lane, __sheaf_tangle());
}
template <class T> T __spirv_GroupNonUniformBroadcast(int scope, T value, std::uint32_t lane) {
  return __spirv_GroupNonUniformShuffle(scope, value, lane);
}
template <class T> T __spirv_GroupNonUniformShuffleXor(int scope, T value, std::uint32_t mask) {
  return __spirv_GroupNonUniformShuffle(scope, value, __sheaf_sub_group_local_id() ^ mask);
}
template <class T> T __spirv_GroupNonUniformShuffleUp(int scope, T value, std::uint32_t delta) {
  return __spirv_GroupNonUniformShuffle(scope, value, __sheaf_sub_group_local_id() - delta);
}
template <class T> T __spirv_GroupNonUniformShuffleDown(int scope, T value, std::uint32_t delta) {
  return __spirv_GroupNonUniformShuffle(scope, value, __sheaf_sub_group_local_id() + delta);
}

template <class T> T __spirv_SubgroupShuffleINTEL(T value, std::uint32_t lane) {
  return __spirv_GroupNonUniformShuffle(__spv::Scope::Subgroup, value, lane);
}
template <class T> T __spirv_SubgroupShuffleXorINTEL(T value, std::uint32_t mask) {
  return __spirv_GroupNonUniformShuffleXor(__spv::Scope::Subgroup, value, mask);
}
/// These two read a window that runs on into a second value of each work-item.
template <class T> T __spirv_SubgroupShuffleDownINTEL(T current, T next, std::uint32_t delta) {
  const std::uint32_t lane = __sheaf_sub_group_local_id() + delta;
  const T own = __spirv_SubgroupShuffleINTEL(current, lane),
          beyond = __spirv_SubgroupShuffleINTEL(next, lane);
  return lane < __sheaf_sub_group_max_size() ? own : beyond;
}
template <class T> T __spirv_SubgroupShuffleUpINTEL(T previous, T current, std::uint32_t delta) {
  return __spirv_SubgroupShuffleDownINTEL(previous, current, __sheaf_sub_group_max_size() - delta);
}

// `As` is the type in which the instruction computes.
#define SHEAF_SPIRV_FOLD(Name, op, As)                                                             \
  template <class Operation, class T>                                                              \
  T __spirv_Group##Name(int scope, Operation operation, T value) {                                 \
    using namespace sycl::detail::spirv_operands;                                                  \
    return with_group(scope, [&](auto members) {                                                   \
      return fold(members, operation, static_cast<As>(value), sycl::op<As>());                     \
    });                                                                                            \
  }                                                                                                \
  template <class Operation, class T>                                                              \
  T __spirv_GroupNonUniform##Name(int, Operation operation, T value) {                             \
    using namespace sycl::detail::spirv_operands;                                                  \
    return fold(active_items(), operation, static_cast<As>(value), sycl::op<As>());                \
  }
SHEAF_SPIRV_FOLD(IAdd, plus, T)
SHEAF_SPIRV_FOLD(FAdd, plus, T)
SHEAF_SPIRV_FOLD(IMul, multiplies, T)
SHEAF_SPIRV_FOLD(FMul, multiplies, T)
SHEAF_SPIRV_FOLD(SMin, minimum, std::make_signed_t<T>)
SHEAF_SPIRV_FOLD(SMax, maximum, std::make_signed_t<T>)
SHEAF_SPIRV_FOLD(UMin, minimum, std::make_unsigned_t<T>)
SHEAF_SPIRV_FOLD(UMax, maximum, std::make_unsigned_t<T>)
SHEAF_SPIRV_FOLD(FMin, minimum, T)
SHEAF_SPIRV_FOLD(FMax, maximum, T)
SHEAF_SPIRV_FOLD(BitwiseAnd, bit_and, T)
SHEAF_SPIRV_FOLD(BitwiseOr, bit_or, T)
SHEAF_SPIRV_FOLD(BitwiseXor, bit_xor, T)
#undef SHEAF_SPIRV_FOLD

// These are templates so that a file which does not call them instantiates nothing.
template <class Vote> bool __spirv_GroupAny(int scope, Vote vote) {
  return sycl::detail::spirv_operands::with_group(
      scope, [&](auto members) { return sycl::any_of_group(members, vote != 0); });
}
template <class Vote> bool __spirv_GroupAll(int scope, Vote vote) {
  return !__spirv_GroupAny(scope, Vote(!vote));
}

template <class Vote>
__ocl_vec_t<std::uint32_t, 4> __spirv_GroupNonUniformBallot(int scope, Vote vote) {
  const auto own = vote ? 1U << __sheaf_sub_group_local_id() : 0U;
  return {__spirv_GroupNonUniformBitwiseOr(scope, __spv::GroupOperation::Reduce, own), 0, 0, 0};
}
template <class Vote> bool __spirv_GroupNonUniformAny(int scope, Vote vote) {
  return __spirv_GroupNonUniformBallot(scope, vote)[0] != 0;
}
template <class Vote> bool __spirv_GroupNonUniformAll(int scope, Vote vote) {
  return !__spirv_GroupNonUniformAny(scope, Vote(!vote));
}
inline bool __spirv_GroupNonUniformElect(int) {
  return sycl::detail::spirv_operands::active_items().leader();
}
