// The types that only the BLAS of the oneMKL interface uses.
#pragma once

#include <oneapi/mkl/types.hpp>

namespace oneapi::mkl {

/// A factor, which an earlier command may still have to compute if it is in USM.
template <class T> class value_or_pointer {
public:
  template <class Value, std::enable_if_t<std::is_convertible_v<Value, T>, int> = 0>
  value_or_pointer(Value value) : m_value(value) {}
  value_or_pointer(const T *pointer) : m_pointer(pointer) {}

  bool fixed() const { return !m_pointer; }
  T get_fixed_value() const { return m_value; }
  const T *get_pointer() const { return m_pointer; }
  T get() const { return fixed() ? m_value : *m_pointer; }

private:
  T m_value{};
  const T *m_pointer = nullptr;
};

namespace blas {

/// The less exact arithmetic that a routine of level 3 is allowed to use.
enum class compute_mode : std::uint64_t {
  unset = 0,
  float_to_bf16 = 0x1,
  float_to_bf16x2 = 0x2,
  float_to_bf16x3 = 0x4,
  float_to_tf32 = 0x10,
  complex_3m = 0x10000,
  any = 0x1fffffff,
  standard = 0x20000000,
  prefer_alternate = 0x40000000,
  force_alternate = 0x80000000
};

constexpr compute_mode operator|(compute_mode left, compute_mode right) {
  return compute_mode{static_cast<std::uint64_t>(left) | static_cast<std::uint64_t>(right)};
}
constexpr compute_mode operator&(compute_mode left, compute_mode right) {
  return compute_mode{static_cast<std::uint64_t>(left) & static_cast<std::uint64_t>(right)};
}
constexpr compute_mode &operator|=(compute_mode &left, compute_mode right) {
  return left = left | right;
}

} // namespace blas
} // namespace oneapi::mkl
