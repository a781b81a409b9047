// The short names of scalars, vecs and marrays.
#pragma once

#include <sycl/detail/elementwise.hpp>

#include <cstdint>

namespace sycl {

// Each name, and the element that it stands for.
#define SHEAF_ELEMENT_NAMES(X)                                                                     \
  X(char, std::int8_t)                                                                             \
  X(uchar, std::uint8_t)                                                                           \
  X(short, std::int16_t)                                                                           \
  X(ushort, std::uint16_t)                                                                         \
  X(int, std::int32_t)                                                                             \
  X(uint, std::uint32_t)                                                                           \
  X(long, std::int64_t)                                                                            \
  X(ulong, std::uint64_t)                                                                          \
  X(half, half)                                                                                    \
  X(float, float)                                                                                  \
  X(double, double)

#define SHEAF_SIZED_ALIASES(vector, name, T)                                                       \
  using name##2 = vector<T, 2>;                                                                    \
  using name##3 = vector<T, 3>;                                                                    \
  using name##4 = vector<T, 4>;                                                                    \
  using name##8 = vector<T, 8>;                                                                    \
  using name##16 = vector<T, 16>;
#define SHEAF_VECTOR_ALIASES(name, T)                                                              \
  SHEAF_SIZED_ALIASES(vec, name, T)                                                                \
  SHEAF_SIZED_ALIASES(marray, m##name, T)
SHEAF_ELEMENT_NAMES(SHEAF_VECTOR_ALIASES)
SHEAF_SIZED_ALIASES(marray, mbool, bool)

namespace opencl {
#define SHEAF_OPENCL_ALIAS(name, T) using cl_##name = T;
SHEAF_ELEMENT_NAMES(SHEAF_OPENCL_ALIAS)
using cl_bool = bool;
} // namespace opencl

// SYCL 1.2.1's names.
using byte = std::uint8_t;
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;
SHEAF_SIZED_ALIASES(vec, schar, std::int8_t)
SHEAF_SIZED_ALIASES(vec, longlong, std::int64_t)
SHEAF_SIZED_ALIASES(vec, ulonglong, std::uint64_t)

#define SHEAF_OLD_OPENCL_ALIASES(name, T)                                                          \
  SHEAF_OPENCL_ALIAS(name, T)                                                                      \
  SHEAF_SIZED_ALIASES(vec, cl_##name, T)
SHEAF_ELEMENT_NAMES(SHEAF_OLD_OPENCL_ALIASES)
using cl_bool = bool;

#undef SHEAF_OLD_OPENCL_ALIASES
#undef SHEAF_OPENCL_ALIAS
#undef SHEAF_VECTOR_ALIASES
#undef SHEAF_SIZED_ALIASES
#undef SHEAF_ELEMENT_NAMES

} // namespace sycl

// DPC++ includes CL/cl.h, which is slow to parse. These are its scalars, so it may still follow.
using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_half = std::uint16_t;
using cl_float = float;
using cl_double = double;
using cl_bool = std::uint32_t;
