// vec, its swizzles, marray and half, on the host and in kernels.
#define SYCL_SIMPLE_SWIZZLES
#include "expect.hpp"

namespace {

using namespace sycl;

template <class Want, class Got> constexpr bool is(const Got &) {
  return std::is_same_v<Got, Want>;
}
template <class A, class B> bool same(const A &a, const B &b) { return all(a == b); }

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && float3::byte_size() == 16);
static_assert(sizeof(half2) == 4 && alignof(uchar4) == 4 && alignof(double16) == 64);
static_assert(sizeof(mfloat3) == 12 && alignof(mfloat3) == 4 && sizeof(half) == 2);
static_assert(std::is_trivial_v<float4> && std::is_trivial_v<half> &&
              std::is_standard_layout_v<int2>);
static_assert(is_device_copyable_v<std::tuple<mint3, std::pair<half, float4>>>);
static_assert(!is_device_copyable_v<std::optional<std::string>>);
static_assert(!std::is_convertible_v<float, float4> && !std::is_constructible_v<float4, int4>);
static_assert(!std::is_constructible_v<float4, float, float> &&
              std::is_convertible_v<vec<int, 1>, int>);
static_assert(!std::is_assignable_v<decltype(int4().xx()), int2>);
static_assert(!std::is_assignable_v<decltype(std::declval<const int4 &>().xy()), int2>);
static_assert((int4(int2(1, 2), 3, 4) * 2).w() == 8 && marray(1, 2, 3)[2] == 3);
static_assert(known_identity_v<minimum<>, int2>[1] == INT_MAX);
static_assert(known_identity_v<maximum<half>, half> == -std::numeric_limits<half>::infinity());
static_assert(!has_known_identity_v<bit_and<>, float> && !has_known_identity_v<plus<int>, float>);
static_assert(is<bool>(logical_and<>()(2, 0.5)) && is<int>(logical_and<int>()(2, 3)));
static_assert(is<mbool2>(logical_or<>()(mint2(), mint2())) && is<long>(minimum<>()(1, 2L)));
static_assert(logical_and<int2>()(int2(1, 0), int2(2, 2))[0] == -1);
static_assert(is<std::uint8_t>(sycl::byte()) && is<half>(opencl::cl_half()) &&
              is<uint4>(sycl::cl_uint4()) && is<long2>(longlong2()) && sizeof(::cl_bool) == 4);
static_assert(sizeof(marray<float4, 2>) == 32 && sizeof(marray<mint3, 2>) == 24);

template <class V, class = void> constexpr bool has_xz = false;
template <class V> constexpr bool has_xz<V, decltype(void(V().xz()))> = true;
template <class V, class = void> constexpr bool has_rg = false;
template <class V> constexpr bool has_rg<V, decltype(void(V().rg()))> = true;
static_assert(!has_xz<int2> && has_xz<int3> && !has_xz<int8> && !has_rg<int3> && has_rg<int4>);

template <class V, class = void> constexpr bool loads = false;
template <class V>
constexpr bool loads<V, decltype(std::declval<V>().load(0, std::declval<int *>()))> = true;
static_assert(loads<int2> && !loads<const int2> && loads<const decltype(int2().yx())> &&
              !loads<decltype(int2().xx())>);

/// A program's own number, with a few of an integer's operators.
struct residue {
  constexpr residue(int number = 0) : value(number % 7) {}
  friend constexpr residue operator+(residue a, residue b) { return a.value + b.value; }
  friend constexpr residue operator%(residue a, residue b) { return a.value % b.value; }
  friend constexpr residue operator^(residue a, residue b) { return a.value ^ b.value; }
  friend constexpr bool operator==(residue a, residue b) { return a.value == b.value; }

  int value;
};

void vec_operators(int &failed_line, int one) {
  const int4 a(one, 2, -3, 4);
  EXPECT(same(a + a * 2 - 1, int4(2, 5, -10, 11)) && same(12 / a % 5, int4(2, 1, -4, 3)));
  EXPECT(same((a & 6) | (1 << abs(a)), int4(2, 6, 12, 20)) && same(~a ^ -1, a) && same(-a, 0 - +a));
  EXPECT(same(a > 1, int4(0, -1, 0, -1)) && same(!(a - 2), int4(0, -1, 0, 0)));
  EXPECT(same(a && (a - 1), int4(0, -1, -1, -1)));
  EXPECT(is<long2>(double2(one) < 2.0) && is<short4>(half4(one) == 1) &&
         is<char2>(vec(true, false) || true));

  float3 f{one, 2, 3};
  f += 1;
  f *= f;
  f -= {1, 1, 1};
  EXPECT(same(f++, float3(3, 8, 15)) && same(--f, float3(3, 8, 15)));
  f = 7;
  EXPECT(f.x() == 7 && f.s2() == 7 && is<float3>(f * 0.5));
  EXPECT(same(uchar2(200, one) + uchar2(100, 1), uchar2(44, 2)));
  EXPECT((vec<std::byte, 2>(std::byte(one)) | std::byte(2))[1] == std::byte(3));
  vec<std::byte, 2> bytes(std::byte(one), std::byte(0x81));
  bytes <<= 1;
  EXPECT(bytes[1] == std::byte(2) && (bytes.yx() >> one)[1] == std::byte(1));
  EXPECT(same(~vec(one > 0, false), vec(true, true)));

  uint4 mask;
  mask = a > 1;
  vec<bool, 2> flags;
  flags = char2(one, 0) > 0;
  EXPECT(same(mask, uint4(0, ~0U, 0, ~0U)) && bit_cast<std::uint16_t>(flags) == 1);

  const vec<float, 1> single = 2.5F * one;
  const float plain = single + 1;
  EXPECT(plain == 3.5F && static_cast<int>(single) == 2 && same(float2(2) * single, float2(5)));
}

void swizzles(int &failed_line, int one) {
  int4 v(one, 2, 3, 4);
  v.xy() = v.yx();
  EXPECT(same(v, int4(2, 1, 3, 4)));
  v.wzyx() = v;
  EXPECT(same(v, int4(4, 3, 1, 2)) && same(v.bgr(), int3(1, 3, 4)));
  int4 other(0);
  other.lo() = v.lo();
  other.hi() += v.swizzle<elem::x, elem::x>() * 2;
  ++other.odd();
  other.even().y() = 9;
  EXPECT(same(other, int4(4, 4, 9, 9)));
  other.xz() = -one;
  EXPECT(same(other.xxyw().hi(), int2(4, 9)) && same(other.lo() + other.hi(), int2(-2, 13)));

  const int8 wide(v, v.xy(), 7, v.swizzle<3>());
  const int4 upper = wide.hi();
  EXPECT(same(upper, int4(4, 3, 7, 2)) && wide.s6() == 7 && wide.even().odd()[1] == 7);
  EXPECT(int3(5, 6, one).hi().x() == 1 && dot(float4(one).xyz(), float3(1, 2, 3)) == 6);
  int3 three(0);
  three.hi() = int2(one, 8);
  three.odd() += 2;
  EXPECT(same(three, int3(0, 2, 1)) && is<int2>(vec(three.zx())));
  EXPECT(same(maximum<>()(three.xy(), three.zx()), int2(1, 2)));

  int memory[9] = {0, 0, 0, one, 2, 3};
  int3 loaded;
  loaded.load(1, private_ptr<const int>(memory));
  loaded.zyx().store(2, private_ptr<int>(memory));
  v.wx().load(3, memory);
  EXPECT(memory[6] == 3 && memory[8] == 1 && v.w() == 3 && v.x() == 2);
  const auto &view = loaded.zx();
  view.load(2, raw_private_ptr<int>(memory));
  EXPECT(same(loaded, int3(3, 2, 2)));
}

void conversions(int &failed_line, int one) {
  using mode = rounding_mode;
  const float4 f = float4(1.5F, 2.5F, -1.5F, -0.25F) * one;
  EXPECT(same(f.convert<int>(), int4(2, 2, -2, 0)));
  EXPECT(same(f.convert<int, mode::rtz>(), int4(1, 2, -1, 0)));
  EXPECT(same(f.convert<int, mode::rte>(), int4(2, 2, -2, 0)));
  EXPECT(same(f.convert<std::int64_t, mode::rtp>(), long4(2, 3, -1, 0)));
  EXPECT(same(f.convert<half>().convert<short, mode::rtn>(), short4(1, 2, -2, -1)));

  const int4 n = int4(16777217, -16777219, INT_MAX, 5) * one;
  EXPECT(same(n.convert<float>(), float4(16777216, -16777220, 0x1p31F, 5)));
  EXPECT(same(n.convert<float, mode::rtz>(), float4(16777216, -16777218, 0x1p31F - 128, 5)));
  EXPECT(same(n.convert<float, mode::rtp>(), float4(16777218, -16777218, 0x1p31F, 5)));
  EXPECT(same(n.convert<float, mode::rtn>(), float4(16777216, -16777220, 0x1p31F - 128, 5)));
  EXPECT(same(n.convert<half, mode::rtz>(), half4(65504, -65504, 65504, 5)));
  EXPECT(vec(ULLONG_MAX * one).convert<double, mode::rtz>()[0] == 0x1p64 - 2048);

  const double4 d = double4(1e300, -1e-300, 1 + 1e-12, INFINITY) * one;
  EXPECT(same(d.convert<float, mode::rtz>(), float4(FLT_MAX, 0, 1, INFINITY)));
  EXPECT(same(d.convert<float, mode::rtp>(), float4(INFINITY, 0, 1 + FLT_EPSILON, INFINITY)));
  EXPECT(same(d.convert<float, mode::rtn>(), float4(FLT_MAX, -FLT_TRUE_MIN, 1, INFINITY)));

  // bfloat16 steps by 1/128 here.
  const vec<float, 1> between = 1.51F * one;
  EXPECT(between.convert<ext::oneapi::bfloat16, mode::rte>()[0] == 193 / 128.0F);
  EXPECT(between.convert<ext::oneapi::bfloat16, mode::rtp>()[0] == 194 / 128.0F);
  EXPECT(between.convert<ext::oneapi::bfloat16>().convert<int, mode::rtp>()[0] == 2);

  EXPECT(same(float2(one, -2).as<uint2>(), uint2(0x3f800000, 0xc0000000)));
  EXPECT(uchar4(one, 2, 3, 4).wzyx().as<vec<int, 1>>()[0] == 0x01020304);
}

void marrays(int &failed_line, int one) {
  marray<int, 5> m(marray(one, 2), 3, mint2(4));
  m += 1;
  m = m * m - marray<int, 5>(1);
  EXPECT(same(m, marray(3, 8, 15, 24, 24)) && is<marray<bool, 5>>(m > 8) && !all(m > 8) &&
         any(m > 8));
  EXPECT(same(!(m > 8), m <= 8) && same(m % 2 << 1, marray(2, 0, 2, 0, 0)));
  marray<float, 19> many;
  many = one;
  many[18] = 81;
  float sum = 0;
  for (const float x : sycl::sqrt(many)) sum += x;
  EXPECT(sum == 27 && marray<int, 3>()[2] == 0);

  marray<residue, 2> own(one, 6);
  own++;
  EXPECT(same((own ^ 5) % 3, marray<residue, 2>(0, 2)));
  const marray<float2, 2> points(float2(one, 2), float2(3, 4));
  EXPECT(same((points * float2(2, 10))[1], float2(6, 40)));
}

void halves(int &failed_line, int one) {
  using limits = std::numeric_limits<half>;
  const half h = one;
  EXPECT(is<half>(h + h) && is<half>(h * 2) && is<float>(h * 2.0F) && is<double>(2.0 / h));
  EXPECT(bit_cast<std::uint16_t>(h) == 0x3c00 && h / 3 == 0.333251953125F && -h < 0);
  EXPECT(half(2048) + h == 2048 && h + limits::epsilon() > 1 && isinf(limits::max() * (h + h)));
  // Through float this would first round to a tie, and then down.
  EXPECT(half(1.00048828125 + 1e-12 * one) == 1.0009765625F);
  enum { three = 3 };
  EXPECT(is<half>(h * three) && three - h == 2);
  half sum = 0;
  sum += h;
  sum *= 2.5;
  EXPECT(sum++ == 2.5F && --sum == 2.5F && static_cast<int>(sum) == 2);
  EXPECT(limits::denorm_min() * h == 0x1p-24F && !isnormal(limits::min() * h / 2));
  EXPECT(nextafter(h, half(0)) == 1 - 0x1p-11F && fract(-limits::denorm_min() * h, &sum) < 1);
  // 3 * 683 is 2049, a tie that the tiny addend must break.
  EXPECT(sycl::fma(h * 3, half(683), limits::denorm_min()) == 2050);
  EXPECT(same(sycl::sqrt(half2(4, 9) * h) + half(1), half2(3, 4)) && is<half>(sycl::exp(h)));
  EXPECT(isnan(sycl::nan(static_cast<std::uint16_t>(one))) && is<half>(sycl::nan(std::uint16_t())));
}

} // namespace

int main() {
  test::require(aspect::fp16);
  test::require(aspect::fp64);
  RUN_ON_HOST_AND_DEVICE(vec_operators);
  RUN_ON_HOST_AND_DEVICE(swizzles);
  RUN_ON_HOST_AND_DEVICE(conversions);
  RUN_ON_HOST_AND_DEVICE(marrays);
  RUN_ON_HOST_AND_DEVICE(halves);

  std::stringstream text;
  half read;
  text << half(1.5F);
  text >> read;
  CHECK_EQ(read, 1.5F);
  CHECK_EQ(std::hash<half>()(0.0F), std::hash<half>()(-0.0F));
}
