// sycl_ext_oneapi_dot_accumulate: the dot product of two vectors of four bytes, plus a number.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/vec.hpp>

#include <cstdint>

#define SYCL_EXT_ONEAPI_DOT_ACCUMULATE 1

namespace sycl::detail {

template <class A, class B>
std::int32_t dot_accumulate(vec<A, 4> a, vec<B, 4> b, std::int32_t addend) {
  // Unsigned, so that the sum wraps as the GPUs' instructions do.
  auto sum = static_cast<std::uint32_t>(addend);
  for_each_index<4>([&](int i) { sum += static_cast<std::uint32_t>(a[i] * b[i]); });
  return static_cast<std::int32_t>(sum);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi {

// A word holds four bytes of its own signedness.
#define SHEAF_DOT_ACC(A, B)                                                                        \
  inline std::int32_t dot_acc(vec<std::A##8_t, 4> a, vec<std::B##8_t, 4> b, std::int32_t addend) { \
    return sycl::detail::dot_accumulate(a, b, addend);                                             \
  }                                                                                                \
  inline std::int32_t dot_acc(std::A##32_t a, std::B##32_t b, std::int32_t addend) {               \
    return dot_acc(sycl::bit_cast<vec<std::A##8_t, 4>>(a), sycl::bit_cast<vec<std::B##8_t, 4>>(b), \
                   addend);                                                                        \
  }
SHEAF_DOT_ACC(int, int)
SHEAF_DOT_ACC(int, uint)
SHEAF_DOT_ACC(uint, int)
SHEAF_DOT_ACC(uint, uint)
#undef SHEAF_DOT_ACC

} // namespace sycl::ext::oneapi
