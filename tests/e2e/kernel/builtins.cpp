// Integer, common, geometric and relational built-ins, and how calls of built-ins resolve.
#include "expect.hpp"

#include <math.h>

namespace {

template <class Want, class Got> constexpr bool is(const Got &) {
  return std::is_same_v<Got, Want>;
}
template <class A, class B> bool same(const A &a, const B &b) { return sycl::all(a == b); }

__extension__ using wide = __int128;

/// Every pair of edge values, against arithmetic that cannot overflow.
template <class T> void integers(int &failed_line, int one) {
  using limits = std::numeric_limits<T>;
  constexpr int width = sizeof(T) * 8;
  const auto saturated = [](wide x) { return std::clamp<wide>(x, limits::min(), limits::max()); };
  const T edges[] = {limits::min(), T(-1), 0, 1, 6, limits::max() / 2, limits::max()};
  for (int i = 0; i < 49 * one; ++i) {
    const T x = edges[i * one % 7];
    const T y = edges[i / 7];
    const wide a = x;
    EXPECT(sycl::add_sat(x, y) == saturated(a + y) && sycl::sub_sat(x, y) == saturated(a - y));
    EXPECT(sycl::hadd(x, y) == (a + y) >> 1 && sycl::rhadd(x, y) == (a + y + 1) >> 1);
    EXPECT(sycl::abs_diff(x, y) == T(x < y ? y - a : a - y) && sycl::abs(x) == T(a < 0 ? -a : a));
    EXPECT(sycl::min(x, y) == std::min(x, y) && sycl::max(x, y) == std::max(x, y));
    if (width == 64 && !limits::is_signed && x > 6 && y > 6) continue; // too large for `wide`
    EXPECT(sycl::mul_hi(x, y) == T(a * y >> width) &&
           sycl::mad_hi(x, y, x) == T((a * y >> width) + a));
    EXPECT(sycl::mad_sat(x, y, y) == saturated(a * y + y));
  }
  const T six = T(6 * one);
  EXPECT(sycl::clz(six) == width - 3 && sycl::clz(T(one - 1)) == width && sycl::clz(T(-one)) == 0);
  EXPECT(sycl::ctz(six) == 1 && sycl::ctz(T(one - 1)) == width && sycl::popcount(T(-one)) == width);
  EXPECT(sycl::rotate(six, T(width)) == 6 && sycl::rotate(six, T(-1)) == 3);
  EXPECT(sycl::rotate(T(-2 * one), T(1)) == T(-3) && is<T>(sycl::clamp(six, T(1), T(4))));
}

void integer_vectors(int &failed_line, int one) {
  using namespace sycl;
  EXPECT(same(clamp(int3(-5, one, 9), 0, 4), int3(0, 1, 4)) &&
         same(max(marray(one, 7), 3), marray(3, 7)));
  EXPECT(mul24(-3 * one, 5) == -15 && mad24(3U * one, 5U, 2U) == 17);
  EXPECT(mul_hi(ULONG_MAX * one, ULONG_MAX) == ULONG_MAX - 1 &&
         mad_sat(ULONG_MAX * one, ULONG_MAX, 1UL) == ULONG_MAX);
  EXPECT(upsample(std::int8_t(-one), std::uint8_t(2)) == -254);
  EXPECT(same(upsample(uint2(one, 0), uint2(2, ~0U)), ulong2(0x100000002, 0xffffffff)));
}

void common_and_geometric(int &failed_line, int one) {
  using namespace sycl;
  const float f = one;
  EXPECT(same(clamp(float3(-f, 0.5F, NAN), 0.0F, 1.0F), float3(0, 0.5F, 0)));
  EXPECT(same(mix(float2(f, 2), float2(3, 6), 0.5F), float2(2, 4)) &&
         smoothstep(0.0F, 4.0F, f) == 0.15625F);
  EXPECT(same(step(f, float3(0, 1, 2)), float3(0, 1, 1)));
  EXPECT(same(sign(float4(-3 * f, 0, 2, NAN)), float4(-1, 0, 1, 0)) &&
         sycl::signbit(sign(-0.0F * f)));

  EXPECT(same(cross(float4(f, 2, 3, 9), float4(4, 5, 6, 9)), float4(-3, 6, -3, 0)));
  const float3 slanted(0.1F * f, 0.7F, 1.3F);
  EXPECT(same(cross(slanted, slanted), float3(0)));
  EXPECT(same(cross(mfloat3(f, 0, 0), mfloat3(0, 1, 0)), mfloat3(0, 0, 1)) &&
         dot(2 * f, 3.0F) == 6);
  EXPECT(distance(float2(4, 5), float2(f)) == 5 && length(half2(300, 400 * f)) == 500 &&
         length(-f) == 1);
  EXPECT(same(normalize(float2(f - 1)), float2(0)) &&
         same(fast_normalize(float2(f - 1)), float2(0)));
  EXPECT(distance(normalize(float3(INFINITY, f, -INFINITY)), float3(0.7071068F, 0, -0.7071068F)) <
         1e-6F);
  EXPECT(sycl::fabs(fast_length(float2(3, 4 * f)) - 5) < 1e-3F);
  EXPECT(fast_distance(fast_normalize(float2(3, 4 * f)), float2(0.6F, 0.8F)) < 1e-3F);
}

void relational(int &failed_line, int one) {
  using namespace sycl;
  const float4 x(one, NAN, -INFINITY, FLT_TRUE_MIN);
  const float4 y(1);
  EXPECT(same(isequal(x, y), int4(-1, 0, 0, 0)) && same(isnotequal(x, y), int4(0, -1, -1, -1)));
  EXPECT(same(isless(x, y), int4(0, 0, -1, -1)) && same(islessequal(x, y), int4(-1, 0, -1, -1)));
  EXPECT(same(isgreater(y, x), isless(x, y)) && same(isgreaterequal(y, x), islessequal(x, y)));
  EXPECT(same(islessgreater(x, y), int4(0, 0, -1, -1)) && same(isunordered(x, y), isnan(x)));
  EXPECT(same(isordered(x, y), int4(-1, 0, -1, -1)) && same(isfinite(x), int4(-1, 0, 0, -1)));
  EXPECT(same(isinf(x), signbit(x)) && same(isnormal(x), int4(-1, 0, 0, 0)));
  EXPECT(is<mbool2>(isnan(mdouble2())) && is<bool>(sycl::isnan(1.0)) &&
         is<long2>(isinf(double2(1))));
  EXPECT(any(int2(one, -1)) == 1 && !any(int2(one, 2)) && !all(int2(one, -1)) && all(-one));
  EXPECT(same(select(float2(1), float2(2), int2(one, -1)), float2(1, 2)) &&
         select(3, 4, one > 0) == 4);
  EXPECT(same(select(marray(1, 2), marray(3, 4), marray(one > 0, false)), marray(3, 2)));
  EXPECT(bitselect(0x0f * one, 0xf0, 0x3c) == 0x33 && bitselect(2.0F * one, -1.0F, -0.0F) == -2);
}

void math_on_vectors(int &failed_line, int one) {
  using namespace sycl;
  float2 v(2.75F * one, -12);
  int2 exponent;
  float2 whole;
  EXPECT(same(frexp(v, &exponent), float2(0.6875F, -0.75F)) && same(exponent, int2(2, 4)));
  EXPECT(same(modf(v.swizzle<1, 0>(), private_ptr<float2>(&whole)), float2(0, 0.75F)) &&
         whole[1] == 2);
  EXPECT(same(ldexp(v, 2), float2(11, -48)) && same(ldexp(v, int2(2, -2)), float2(11, -3)));
  EXPECT(same(ilogb(v), int2(1, 3)) && same(fmax(v, 0.0F), float2(2.75F, 0)));
  EXPECT(same(remquo(v * 100, float2(3), &exponent), float2(-1, 0)) &&
         same(exponent, int2(92, -16)));
  EXPECT(all(isnan(sycl::nan(ulong2(one, 0)))));
}

void mixed_arguments(int &failed_line, int one) {
  const float f = 2.0F * one;
  enum { three = 3 };
  EXPECT(is<float>(sycl::pow(f, 2)) && is<double>(sycl::pow(f, 2.0)) && is<double>(sycl::sqrt(4)));
  EXPECT(is<float>(sycl::fmax(sycl::half(1), f)) && is<sycl::half>(sycl::fmin(sycl::half(1), 0)));
  EXPECT(sycl::min<std::size_t>(one, 5U) == 1 && sycl::max(sycl::id<1>(one), three) == 3);
  EXPECT(sycl::abs(-f) == 2 && sycl::fma(f, 2, 1) == 5 && sycl::pown(f, one) > 1.9F);
}

template <class T> struct wrapped {
  T value;
  operator T() const { return value; }
};

void converted_arguments(int &failed_line, int one) {
  const wrapped<sycl::half> four{4 * one};
  EXPECT(is<sycl::half>(sycl::sqrt(four)) && sycl::sqrt(four) == 2 && sycl::isless(one, four));
  EXPECT(sycl::ldexp(wrapped<float>{3}, wrapped<int>{one}) == 6);
  EXPECT(is<sycl::half>(sycl::nan(wrapped<std::uint16_t>{1})));
}

/// The template arguments that the specification lets a call name.
void named_arguments(int &failed_line, int one) {
  using namespace sycl;
  const float2 v(one, 3);
  EXPECT(same(step<float2>(2, v), float2(0, 1)) && same(sycl::max<float2>(v, 2), float2(2, 3)));
  EXPECT(same(smoothstep<float2>(0, 2, v), float2(0.5F, 1)));
  float whole = 0;
  int quotient = 0;
  EXPECT(sycl::modf<float *>(2.5F * one, &whole) == 0.5F && whole == 2);
  EXPECT(sycl::remquo<raw_private_ptr<int>>(7.0F * one, 3.0F, raw_private_ptr<int>(&quotient)) ==
             1 &&
         quotient == 2);
}

namespace own {
int mix(float, float, float) { return 7; }

/// A half must not bring sycl::mix along.
void functions_of_half(int &failed_line, int one) { EXPECT(mix(sycl::half(one), 0, 1) == 7); }
} // namespace own

/// None of these may be ambiguous.
void beside_the_standard_library(int &failed_line, int one) {
  using namespace std;
  using namespace sycl;
  const float f = 4.0F * one;
  EXPECT(sqrt(f) == 2 && sqrt(4.0 * one) == 2 && sqrt(4 * one) == 2 && fabs(-f) == 4 &&
         abs(-one) == 1);
  EXPECT(pow(f, 2) > 15.9 && fmax(f, 1.0) == 4 && !isnan(f) && ldexp(f, 1) == 8 && rsqrt(f) < 0.6F);
  EXPECT(min(one, 2) == 1 && max(f, 1.0F) == 4 && clamp(f, 0.0F, 1.0F) == 1 &&
         plus<>()(one, 1) == 2);
  EXPECT(same(sqrt(float2(f)), float2(2)) && is<half>(floor(half(f))));
}

} // namespace

int main() {
  test::require(sycl::aspect::fp16);
  test::require(sycl::aspect::fp64);
  RUN_ON_HOST_AND_DEVICE(integers<std::int8_t>);
  RUN_ON_HOST_AND_DEVICE(integers<std::uint8_t>);
  RUN_ON_HOST_AND_DEVICE(integers<std::int16_t>);
  RUN_ON_HOST_AND_DEVICE(integers<std::uint16_t>);
  RUN_ON_HOST_AND_DEVICE(integers<std::int32_t>);
  RUN_ON_HOST_AND_DEVICE(integers<std::uint32_t>);
  RUN_ON_HOST_AND_DEVICE(integers<long long>);
  RUN_ON_HOST_AND_DEVICE(integers<std::uint64_t>);
  RUN_ON_HOST_AND_DEVICE(integer_vectors);
  RUN_ON_HOST_AND_DEVICE(common_and_geometric);
  RUN_ON_HOST_AND_DEVICE(relational);
  RUN_ON_HOST_AND_DEVICE(math_on_vectors);
  RUN_ON_HOST_AND_DEVICE(mixed_arguments);
  RUN_ON_HOST_AND_DEVICE(converted_arguments);
  RUN_ON_HOST_AND_DEVICE(named_arguments);
  RUN_ON_HOST_AND_DEVICE(own::functions_of_half);
  RUN_ON_HOST_AND_DEVICE(beside_the_standard_library);
}
