// Numbers whose type is known only at run time.
#pragma once

#include <oneapi/mkl/blas/detail/library.hpp>

namespace sheaf::math::blas {

/// Holds any floating-point element exactly.
using number = std::complex<double>;

constexpr bool is_complex(element type) { return type == element::c32 || type == element::c64; }
/// Whether the classic BLAS has it.
constexpr bool is_standard(element type) { return type <= element::c64; }
constexpr element real_type(element type) {
  return type == element::c32 ? element::f32 : type == element::c64 ? element::f64 : type;
}
constexpr index bytes_of(element type) {
  constexpr std::array<index, 10> sizes{4, 8, 8, 16, 2, 2, 1, 1, 4, 8};
  return sizes[static_cast<std::size_t>(type)];
}

inline void *advance(element type, void *first, index elements) {
  return static_cast<std::byte *>(first) + elements * bytes_of(type);
}

/// Calls `action` with a zero of a standard type.
template <class Action> void with_standard_type(element type, const Action &action) {
  switch (type) {
  case element::f32: return action(0.0F);
  case element::f64: return action(0.0);
  case element::c32: return action(std::complex<float>());
  default: return action(std::complex<double>());
  }
}

/// The standard's complex product calls a function that looks for infinities.
template <class T> T times(T left, T right) {
  if constexpr (std::is_class_v<T>)
    return {left.real() * right.real() - left.imag() * right.imag(),
            left.real() * right.imag() + left.imag() * right.real()};
  else
    return left * right;
}

number load(element type, const void *from);
/// An integer is rounded to the nearest, and stops at its type's limits.
void store(element type, void *to, number value);

/// From any real type to f32 or f64. `step` is the source's.
void widen(element from_type, const void *from, index step, element to_type, void *to, index count);
/// The other way. `step` is the destination's.
void narrow(element from_type, const void *from, element to_type, void *to, index step,
            index count);

} // namespace sheaf::math::blas
