#include "devicelib/math/powers.hpp"

namespace {

template <class T> T round_to_even(T x) {
  using namespace sheaf::math;
  const T whole = trunc(x), rest = abs(x - whole);
  return rest > T(0.5) || (rest == T(0.5) && is_odd(whole)) ? whole + copysign(T(1), x) : whole;
}

} // namespace

extern "C" {
float exp10f(float x) { return sheaf::math::exp10(x); }
double exp10(double x) { return sheaf::math::exp10(x); }
float roundevenf(float x) { return round_to_even(x); }
double roundeven(double x) { return round_to_even(x); }
}
