// MinGW-w64's own round twice.
#include "devicelib/math/rounding.hpp"

namespace {

template <class T> [[gnu::target("fma")]] T by_instruction(T x, T y, T z) {
  return __builtin_elementwise_fma(x, y, z);
}

template <class T> T fused(T x, T y, T z) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("fma") ? by_instruction(x, y, z)
                                       : sheaf::math::fma_by_integers(x, y, z);
}

} // namespace

extern "C" float fmaf(float x, float y, float z) { return fused(x, y, z); }
extern "C" double fma(double x, double y, double z) { return fused(x, y, z); }
