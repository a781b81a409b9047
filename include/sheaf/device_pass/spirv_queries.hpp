// SPIR-V's built-in variables. DPC++'s releases have offered each as a function for each axis, as a
// vector, and as a function of the axis.
#pragma once

#include <sycl/sub_group.hpp>

namespace sycl::detail {

template <std::uint64_t (*Query)(std::uint32_t) noexcept> struct spirv_vector {
  template <std::uint32_t Axis> struct component {
    operator std::size_t() const { return Query(Axis); }
  };
  std::size_t operator()(int axis) const { return Query(axis); }
  std::size_t operator[](int axis) const { return Query(axis); }

  component<0> x;
  component<1> y;
  component<2> z;
};

template <std::uint32_t (sub_group::*Query)() const noexcept> struct spirv_scalar {
  std::uint32_t operator()() const { return (sub_group(private_tag()).*Query)(); }
  operator std::uint32_t() const { return (*this)(); }
};

} // namespace sycl::detail

#define SHEAF_SPIRV_VECTOR(Name, query)                                                            \
  inline constexpr sycl::detail::spirv_vector<query> __spirv_BuiltIn##Name{};                      \
  inline std::size_t __spirv_##Name##_x() { return query(0); }                                     \
  inline std::size_t __spirv_##Name##_y() { return query(1); }                                     \
  inline std::size_t __spirv_##Name##_z() { return query(2); }
SHEAF_SPIRV_VECTOR(GlobalInvocationId, __sheaf_global_id)
SHEAF_SPIRV_VECTOR(GlobalSize, __sheaf_global_size)
SHEAF_SPIRV_VECTOR(GlobalOffset, __sheaf_global_offset)
SHEAF_SPIRV_VECTOR(LocalInvocationId, __sheaf_local_id)
SHEAF_SPIRV_VECTOR(WorkgroupSize, __sheaf_local_size)
SHEAF_SPIRV_VECTOR(WorkgroupId, __sheaf_group_id)
SHEAF_SPIRV_VECTOR(NumWorkgroups, __sheaf_group_count)
#undef SHEAF_SPIRV_VECTOR

#define SHEAF_SPIRV_SCALAR(Name, query)                                                            \
  inline constexpr sycl::detail::spirv_scalar<&sycl::sub_group::query> __spirv_BuiltIn##Name{};    \
  inline std::uint32_t __spirv_##Name() { return __spirv_BuiltIn##Name(); }
SHEAF_SPIRV_SCALAR(SubgroupSize, get_local_linear_range)
SHEAF_SPIRV_SCALAR(NumSubgroups, get_group_linear_range)
SHEAF_SPIRV_SCALAR(SubgroupId, get_group_linear_id)
SHEAF_SPIRV_SCALAR(SubgroupLocalInvocationId, get_local_linear_id)
#undef SHEAF_SPIRV_SCALAR

inline constexpr struct {
  std::uint32_t operator()() const { return __sheaf_sub_group_max_size(); }
  operator std::uint32_t() const { return __sheaf_sub_group_max_size(); }
} __spirv_BuiltInSubgroupMaxSize{};
inline std::uint32_t __spirv_SubgroupMaxSize() { return __sheaf_sub_group_max_size(); }
