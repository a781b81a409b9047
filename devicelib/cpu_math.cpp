// Math for CPU kernels, where the system's library has no vector functions or is too inexact.
#define SHEAF_NAME(function) sheaf_math_##function
#include "devicelib/math/c_functions.hpp"

/// Vector code inlines these. It reduces a huge angle for one lane at a time, by the usual call.
#define SHEAF_NEAR(name, real, suffix)                                                             \
  extern "C" real sheaf_math_near_##name##suffix(real x) {                                         \
    if (sheaf::math::abs(x) > sheaf::math::largest_near_angle<real>) [[unlikely]]                  \
      return __builtin_##name##suffix(x);                                                          \
    return sheaf::math::name(x);                                                                   \
  }

// clang-format off
SHEAF_NEAR(sin, float, f) SHEAF_NEAR(cos, float, f) SHEAF_NEAR(tan, float, f)
SHEAF_NEAR(sin, double, ) SHEAF_NEAR(cos, double, ) SHEAF_NEAR(tan, double, )
    // clang-format on
