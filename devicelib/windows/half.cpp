// Clang calls these where there is no F16C. Those of libgcc pass a half in another register.
#include "devicelib/math/rounding.hpp"

using namespace sheaf::math;

extern "C" {
float __extendhfsf2(_Float16 x) { return from_half_bits(std::bit_cast<std::uint16_t>(x)); }
double __extendhfdf2(_Float16 x) { return __extendhfsf2(x); }
_Float16 __truncdfhf2(double x) { return std::bit_cast<_Float16>(to_half_bits(x)); }
_Float16 __truncsfhf2(float x) { return __truncdfhf2(x); }
}
