// The products that each vendor's hardware offers, for the queries. Sheaf itself takes any shape.
#pragma once

#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/matrix/query-types.hpp>

namespace sycl::detail::matrix {

using ext::oneapi::experimental::architecture;
using ext::oneapi::experimental::matrix::matrix_type;

enum class hardware { none, amx, xmx_8, xmx_16, volta, xavier, ampere, cdna };

constexpr hardware hardware_of(architecture model) {
  using is = architecture;
  const auto is_within = [model](is first, is last) { return first <= model && model <= last; };
  if (is_within(is::intel_cpu_spr, is::intel_cpu_dmr)) return hardware::amx;
  if (is_within(is::intel_gpu_acm_g10, is::intel_gpu_acm_g12) || model == is::intel_gpu_arl_h)
    return hardware::xmx_8;
  if (model == is::intel_gpu_pvc || is_within(is::intel_gpu_bmg_g21, is::intel_gpu_wcl))
    return hardware::xmx_16;
  if (model == is::nvidia_gpu_sm_70) return hardware::volta;
  if (is_within(is::nvidia_gpu_sm_72, is::nvidia_gpu_sm_75)) return hardware::xavier;
  if (is_within(is::nvidia_gpu_sm_80, is::nvidia_gpu_sm_90a)) return hardware::ampere;
  return model == is::amd_gpu_gfx90a ? hardware::cdna : hardware::none;
}

/// One shape. `sint8` stands for bytes of either sign.
struct offer {
  hardware unit;
  matrix_type input;
  std::size_t m, n, k;
  /// How many of m, n and k, in that order, are only limits.
  int limits = 0;

  constexpr bool is_nvidia() const { return unit >= hardware::volta && unit <= hardware::ampere; }
  constexpr bool is_made_by(hardware asked) const {
    return asked == unit || (is_nvidia() && asked > unit && asked <= hardware::ampere);
  }
  constexpr bool takes(std::size_t rows, std::size_t columns, std::size_t depth) const {
    return rows * columns * depth != 0 && (limits > 0 ? rows <= m : rows == m) &&
           (limits > 1 ? columns <= n : columns == n) && (limits > 2 ? depth <= k : depth == k);
  }
  constexpr bool takes(matrix_type a, matrix_type b) const {
    const auto is_byte = [](matrix_type type) {
      return type == matrix_type::sint8 || type == matrix_type::uint8;
    };
    if (input != matrix_type::sint8) return a == input && b == input;
    return is_byte(a) && is_byte(b) && (a == b || unit <= hardware::xmx_16);
  }
  constexpr bool sums_in(matrix_type sum) const {
    if (input == matrix_type::sint8) return sum == matrix_type::sint32;
    if (input == matrix_type::fp64) return sum == input;
    return sum == matrix_type::fp32 ||
           (sum == input && input != matrix_type::tf32 &&
            (unit == hardware::xmx_16 || (is_nvidia() && input == matrix_type::fp16)));
  }
};

#define SHEAF_16_BITS(unit, ...)                                                                   \
  {hardware::unit, matrix_type::fp16, __VA_ARGS__}, {                                              \
    hardware::unit, matrix_type::bf16, __VA_ARGS__                                                 \
  }
#define SHEAF_WARP_SHAPES(unit, type)                                                              \
  {hardware::unit, matrix_type::type, 16, 16, 16}, {hardware::unit, matrix_type::type, 8, 32, 16}, \
      {hardware::unit, matrix_type::type, 32, 8, 16}
#define SHEAF_WAVE_SHAPES(type)                                                                    \
  {hardware::cdna, matrix_type::type, 16, 16, 16}, {hardware::cdna, matrix_type::type, 32, 32, 8}

/// The first for a unit and a type is its default.
inline constexpr offer offers[] = {{hardware::amx, matrix_type::sint8, 16, 16, 64, 3},
                                   SHEAF_16_BITS(amx, 16, 16, 32, 3),
                                   {hardware::xmx_8, matrix_type::sint8, 8, 8, 32, 1},
                                   SHEAF_16_BITS(xmx_8, 8, 8, 16, 1),
                                   SHEAF_16_BITS(xmx_8, 32, 32, 16),
                                   {hardware::xmx_16, matrix_type::sint8, 8, 16, 32, 1},
                                   SHEAF_16_BITS(xmx_16, 8, 16, 16, 1),
                                   SHEAF_16_BITS(xmx_16, 16, 16, 16),
                                   SHEAF_16_BITS(xmx_16, 1, 64, 16),
                                   SHEAF_16_BITS(xmx_16, 32, 64, 16),
                                   SHEAF_16_BITS(xmx_16, 1, 64, 32),
                                   SHEAF_16_BITS(xmx_16, 32, 64, 32),
                                   {hardware::xmx_16, matrix_type::tf32, 8, 16, 8, 1},
                                   SHEAF_WARP_SHAPES(volta, fp16),
                                   SHEAF_WARP_SHAPES(xavier, sint8),
                                   SHEAF_WARP_SHAPES(ampere, bf16),
                                   {hardware::ampere, matrix_type::tf32, 16, 16, 8},
                                   {hardware::ampere, matrix_type::fp64, 8, 8, 4},
                                   SHEAF_WAVE_SHAPES(fp16),
                                   SHEAF_WAVE_SHAPES(bf16),
                                   SHEAF_WAVE_SHAPES(sint8),
                                   {hardware::cdna, matrix_type::fp64, 16, 16, 4}};
#undef SHEAF_WAVE_SHAPES
#undef SHEAF_WARP_SHAPES
#undef SHEAF_16_BITS

} // namespace sycl::detail::matrix
