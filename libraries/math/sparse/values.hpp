// The four types of value, and arithmetic that is the same in kernels and on the host.
#pragma once

#include <oneapi/mkl/spblas/library.hpp>

namespace sheaf::math::sparse {

template <class T> inline constexpr bool is_complex = !std::is_floating_point_v<T>;

/// Calls `visit` with a value of the type.
template <class Visit> decltype(auto) with_type(value_type type, const Visit &visit) {
  switch (type) {
  case value_type::real32: return visit(float{});
  case value_type::real64: return visit(double{});
  case value_type::complex32: return visit(std::complex<float>{});
  case value_type::complex64: break;
  }
  return visit(std::complex<double>{});
}

inline std::size_t bytes_of(value_type type) {
  return with_type(type, [](auto value) { return sizeof value; });
}

inline std::size_t index_bytes(const shape &size) { return size.has_wide_indices ? 8 : 4; }

inline bool conjugates(transpose op, value_type type) {
  return op == transpose::conjtrans && type >= value_type::complex32;
}

template <class T> T narrowed(std::complex<double> value) {
  if constexpr (is_complex<T>)
    return T(value);
  else
    return T(value.real());
}

template <class T> T conjugate_if(bool wanted, T value) {
  if constexpr (is_complex<T>)
    return {value.real(), wanted ? -value.imag() : value.imag()};
  else
    return value;
}

/// Without the library call by which std::complex recovers infinities.
template <class T> T times(T a, T b) {
  if constexpr (is_complex<T>)
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  else
    return a * b;
}

inline std::int64_t index_at(const void *indices, bool is_wide, std::int64_t place) {
  return is_wide ? static_cast<const std::int64_t *>(indices)[place]
                 : static_cast<const std::int32_t *>(indices)[place];
}

} // namespace sheaf::math::sparse
