// Intel's counterparts of CUDA's intrinsics, at the values where their definitions matter.
#include "expect.hpp"

#include <sycl/ext/intel/math.hpp>

namespace {

namespace math = sycl::ext::intel::math;

void converts(int &failed_line, int one) {
  const float unit = one;
  EXPECT(math::float2int_rn(2.5F * unit) == 2 && math::float2int_ru(2.1F * unit) == 3);
  EXPECT(math::float2int_rd(-2.1F * unit) == -3 && math::float2int_rz(-2.9F * unit) == -2);
  EXPECT(math::float2int_rn(3e9F * unit) == INT_MAX && math::float2uint_rz(-7.0F * unit) == 0);
  EXPECT(math::float2ull_rn(1e30F * unit) == ULLONG_MAX && math::float2int_rn(NAN * unit) == 0);
  EXPECT(math::int2float_rd(16777217 * one) == 16777216.0F);
  EXPECT(math::int2float_ru(16777217 * one) == 16777218.0F);
  EXPECT(math::half2short_rn(math::int2half_rz(70000 * one)) == SHRT_MAX);
  EXPECT(math::float_as_uint(unit) == 0x3f800000 && math::int_as_float(0x40000000 * one) == 2);
}

void counts_and_permutes(int &failed_line, int one) {
  const unsigned u = one;
  EXPECT(math::brev(6 * u) == 0x60000000 && math::brevll(1ULL * u) == 1ULL << 63);
  EXPECT(math::clz(one - 1) == 32 && math::ffs(one - 1) == 0 &&
         math::ffsll(1LL << (39 + one)) == 41);
  EXPECT(math::byte_perm(0x33221100 * u, 0x77665544U, 0x0572U) == 0x00557722);
  EXPECT(math::mul24(0x7fffffff * one, 5) == -5 && math::umul24(0xff000003 * u, 5U) == 15);
  EXPECT(math::mulhi(INT_MIN * one, 4) == -2 && math::hadd(-3 * one, 0) == -2);
  EXPECT(math::sad(INT_MIN * one, INT_MAX, 2U) == 1 && math::usad(3 * u, 10U, 1U) == 8);
}

void works_on_parts(int &failed_line, int one) {
  const unsigned a = 0x807f01ffU * one, b = 0x0101ff02;
  EXPECT(math::vadd4(a, b) == 0x81800001 && math::vaddss4(a, b) == 0x817f0001);
  EXPECT(math::vaddus4(a, b) == 0x8180ffff && math::vsubss4(a, b) == 0x807e02fd);
  EXPECT(math::vabs4(a) == 0x807f0101 && math::vabsss4(a) == 0x7f7f0101);
  EXPECT(math::vcmpgts4(a, b) == 0x00ffff00 && math::vsetgtu4(a, b) == 0x01010001);
  EXPECT(math::vavgs4(a, b) == 0xc0400001 && math::vmaxs2(a, b) == 0x010101ff);
  EXPECT(math::vsads4(a, b) == 129 + 126 + 2 + 3 && math::vsadu2(a, b) == 0x7f7e + 0xfd03);
}

void measures(int &failed_line, int one) {
  const float unit = one, sides[] = {2e30F * unit, 3e30F, 6e30F};
  EXPECT(math::saturate(2 * unit) == 1 && math::saturate(NAN * unit) == 0 &&
         math::inv(4 * unit) == 0.25F);
  EXPECT(sycl::fabs(math::norm(3, sides) / 7e30F - 1) < 1e-6F);
  EXPECT(sycl::fabs(math::rnorm4d(unit, unit, unit, unit) - 0.5F) < 1e-6F);
}

void all(int &failed_line, int one) {
  converts(failed_line, one);
  counts_and_permutes(failed_line, one);
  works_on_parts(failed_line, one);
  measures(failed_line, one);
}

} // namespace

int main() { RUN_ON_HOST_AND_DEVICE(all); }
