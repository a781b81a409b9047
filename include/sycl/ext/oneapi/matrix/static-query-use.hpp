// matrix_params: what an architecture's hardware says of joint matrices, at compile time.
#pragma once

#include <sycl/detail/matrix/hardware.hpp>
#include <sycl/ext/oneapi/matrix/matrix-unified.hpp>

namespace sycl::detail::matrix {

/// A type that no hardware takes is `uint64`.
template <class T>
inline constexpr matrix_type type_name_v =
    std::is_same_v<T, ext::oneapi::bfloat16> || std::is_same_v<T, std::uint16_t> ? matrix_type::bf16
    : std::is_same_v<T, half>                                                    ? matrix_type::fp16
    : std::is_same_v<T, tf32>                                                    ? matrix_type::tf32
    : std::is_same_v<T, float>                                                   ? matrix_type::fp32
    : std::is_same_v<T, double>                                                  ? matrix_type::fp64
    : std::is_same_v<T, std::int8_t>  ? matrix_type::sint8
    : std::is_same_v<T, std::uint8_t> ? matrix_type::uint8
    : std::is_same_v<T, std::int32_t> ? matrix_type::sint32
                                      : matrix_type::uint64;

/// With sizes of zero, the default. Its unit is `none` if there is no such product.
template <class Ta, class Tb, class Tc, class Td>
constexpr offer find_offer(architecture model, std::size_t m, std::size_t n, std::size_t k) {
  for (const offer &each : offers)
    if (each.is_made_by(hardware_of(model)) && each.takes(type_name_v<Ta>, type_name_v<Tb>) &&
        each.sums_in(type_name_v<Tc>) && each.sums_in(type_name_v<Td>) &&
        (m + n + k == 0 || each.takes(m, n, k)))
      return each;
  return {};
}

} // namespace sycl::detail::matrix

namespace sycl::ext::oneapi::experimental::matrix {

/// Checks the sizes, or without them gives the architecture's default.
template <architecture Arch, class Ta, class Tb, class Tc, class Td = Tc, std::size_t sM = 0,
          std::size_t sN = 0, std::size_t sK = 0>
struct matrix_params {
private:
  static constexpr auto found = sycl::detail::matrix::find_offer<Ta, Tb, Tc, Td>(Arch, sM, sN, sK);
  static_assert(found.unit != sycl::detail::matrix::hardware::none,
                "this architecture has no matrix product of these types and sizes");

public:
  static constexpr std::size_t M = sM ? sM : found.m, N = sN ? sN : found.n, K = sK ? sK : found.k;

  template <class Group, layout Layout>
  using joint_matrix_a = joint_matrix<Group, Ta, use::a, M, K, Layout>;
  template <class Group, layout Layout>
  using joint_matrix_b = joint_matrix<Group, Tb, use::b, K, N, Layout>;
  template <class Group> using joint_matrix_c = joint_matrix<Group, Tc, use::accumulator, M, N>;
  template <class Group> using joint_matrix_d = joint_matrix<Group, Td, use::accumulator, M, N>;
};

} // namespace sycl::ext::oneapi::experimental::matrix
