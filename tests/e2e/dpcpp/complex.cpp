// sycl_ext_oneapi_complex.
#define SYCL_EXT_ONEAPI_COMPLEX
#include "expect.hpp"
#include "system.hpp"

#include <sycl/ext/oneapi/experimental/complex/complex.hpp>

namespace ext = sycl::ext::oneapi::experimental;
using ext::complex;
using sycl::half;
using sycl::marray;
using test::queue;

template <class A, class B> using power = decltype(ext::pow(A(), B()));
static_assert(std::is_same_v<power<complex<half>, float>, complex<float>>);
static_assert(std::is_same_v<power<double, complex<float>>, complex<double>>);
static_assert(std::is_same_v<power<complex<float>, complex<half>>, complex<float>>);
static_assert(std::is_same_v<power<complex<half>, int>, complex<half>>);
static_assert(std::is_trivially_copyable_v<marray<complex<half>, 3>> &&
              sizeof(marray<complex<half>, 3>) == 12);
static_assert(complex<double>(complex<float>(1, 2)) == complex<double>(1, 2) && ext::imag(3) == 0);

template <class Op, class T>
constexpr bool takes = std::is_invocable_v<Op, marray<T, 2>, marray<T, 2>>;
static_assert(takes<std::equal_to<>, complex<float>> && takes<std::less<>, float> &&
              !takes<std::less<>, complex<float>> && !takes<std::modulus<>, complex<float>> &&
              !takes<std::bit_and<>, complex<float>> && !takes<std::logical_or<>, complex<float>>);

namespace {

template <class T> bool is_near(complex<T> z, float re, float im) {
  const float slack = std::is_same_v<T, half> ? 1e-2F : 1e-4F;
  return std::fabs(static_cast<float>(z.real()) - re) +
             std::fabs(static_cast<float>(z.imag()) - im) <
         slack;
}

template <class T> void arithmetic(int &failed_line, int one) {
  using number = complex<T>;
  const number z(T(3 * one), T(4)), w(T(one), T(-2));
  EXPECT(z + w == number(4, 2) && z - w == number(2, 6) && z * w == number(11, -2));
  EXPECT(is_near(z / w, -1, 2) && is_near(T(5) / w, 1, 2) && z / T(2) == number(T(1.5F), 2));
  EXPECT(z + 1 == number(4, 4) && 1 - z == number(-2, -4) && 2 * z == number(6, 8));
  EXPECT(-z == number(-3, -4) && +z == z && z != 3 && 3 != z && z != w);

  number x = z;
  x *= complex<half>(0, 1);
  x += T(1);
  x -= w;
  x /= T(2);
  EXPECT(x == number(-2, T(2.5F)));
  x = T(7);
  EXPECT(x == 7);
  EXPECT(7 == x);
  x.real(1);
  x.imag(2);
  const std::complex<float> standard = x;
  EXPECT(standard == std::complex<float>(1, 2) && number(standard) == x);
  EXPECT(static_cast<std::complex<float>>(x) == standard);
}

template <class T> void functions(int &failed_line, int one) {
  using number = complex<T>;
  const number z(T(0.5F * static_cast<float>(one)), T(0.75F)), w(T(3 * one), 4);
  EXPECT(real(w) == 3 && imag(w) == 4 && norm(w) == 25 && conj(w) == number(3, -4));
  EXPECT(is_near(number(abs(w), arg(w)), 5, 0.927295F) &&
         is_near(ext::polar(abs(w), arg(w)), 3, 4));
  EXPECT(ext::norm(T(-3)) == 9 && ext::conj(T(2)) == 2 && ext::real(T(2)) == 2);
  EXPECT(is_near(number(ext::arg(T(-one))), 3.141593F, 0));
  const T infinity = std::numeric_limits<T>::infinity();
  EXPECT(proj(w) == w && proj(number(T(one), infinity)) == infinity);
  EXPECT(is_near(exp(z), 1.206351F, 1.123832F));
  EXPECT(is_near(log(z), -0.103820F, 0.982794F));
  EXPECT(is_near(log10(z), -0.045088F, 0.426822F));
  EXPECT(is_near(sqrt(z), 0.837075F, 0.447989F));
  EXPECT(is_near(sin(z), 0.620704F, 0.721651F));
  EXPECT(is_near(cos(z), 1.136191F, -0.394240F));
  EXPECT(is_near(tan(z), 0.290893F, 0.736084F));
  EXPECT(is_near(asin(z), 0.398278F, 0.743320F));
  EXPECT(is_near(acos(z), 1.172518F, -0.743320F));
  EXPECT(is_near(atan(z), 0.692724F, 0.590214F));
  EXPECT(is_near(sinh(z), 0.381280F, 0.768634F));
  EXPECT(is_near(cosh(z), 0.825071F, 0.355199F));
  EXPECT(is_near(tanh(z), 0.728212F, 0.618096F));
  EXPECT(is_near(asinh(z), 0.606335F, 0.682204F));
  EXPECT(is_near(acosh(z), 0.743320F, 1.172518F));
  EXPECT(is_near(atanh(z), 0.310428F, 0.723221F));
  EXPECT(is_near(pow(z, z), 0.416003F, 0.182557F));
  EXPECT(is_near(pow(T(2), z), 1.227380F, 0.702523F));
  EXPECT(is_near(pow(z, 2), -0.3125F, 0.75F));
}

template <class T> void arrays(int &failed_line, int one) {
  using number = complex<T>;
  using pair = marray<number, 2>;
  using reals = marray<T, 2>;
  const pair a(number(T(3 * one), 4), number(0, 1));
  const reals exponents(1, 2);
  pair b = a * a + number(1);
  EXPECT(b[0] == number(-6, 24) && b[1] == 0);
  b -= -a;
  EXPECT((b == number(0, 1))[1] && (b != a)[0]);
  EXPECT(real(a)[0] == 3 && imag(a)[1] == 1 && norm(a)[0] == 25 && abs(a)[1] == 1);
  EXPECT(is_near(sqrt(a)[0], 2, 1) && is_near(exp(a)[1], 0.540302F, 0.841471F));
  EXPECT(is_near(pow(a, exponents)[1], -1, 0) && is_near(pow(a[1], exponents)[0], 0, 1));
  EXPECT(is_near(pow(a, a[1])[1], 0.20788F, 0) && is_near(pow(exponents, a)[0], 1, 0));
  EXPECT(is_near(ext::polar(abs(a), arg(a))[0], 3, 4) && ext::polar(exponents)[1] == 2);
  EXPECT(is_near(ext::polar(T(2), arg(a))[1], 0, 2) && ext::proj(exponents)[1] == 2);
}

template <class T> void all(int &failed_line, int one) {
  arithmetic<T>(failed_line, one);
  functions<T>(failed_line, one);
  arrays<T>(failed_line, one);
}

template <class T> void collectives() {
  using number = complex<T>;
  constexpr int size = 40;
  auto lines = test::shared_array<int>(size);
  std::fill_n(lines.get(), size, -1);
  queue()
      .parallel_for(
          sycl::nd_range<1>(size, size),
          [failed = lines.get()](sycl::nd_item<1> item) {
            const auto group = item.get_group();
            const int id = static_cast<int>(item.get_local_id(0));
            const number own(T(id), 1);
            int failed_line = 0;
            EXPECT(sycl::reduce_over_group(group, own, sycl::plus<>()) == number(780, size));
            EXPECT(sycl::inclusive_scan_over_group(group, own, sycl::plus<>()).imag() == id + 1);
            const number turn =
                sycl::exclusive_scan_over_group(group, number(0, 1), sycl::multiplies<>());
            EXPECT(turn == (id % 2 ? number(0, 1) : number(1)) * T(id % 4 < 2 ? 1 : -1));
            EXPECT(sycl::group_broadcast(group, own, 5) == number(5, 1));
            const marray<number, 2> both(own, -own);
            EXPECT(sycl::reduce_over_group(group, both, sycl::plus<>())[1] == number(-780, -size));
            failed[id] = failed_line;
          })
      .wait();
  for (int i = 0; i < size; ++i)
    if (lines[i] != 0) test::fail(__FILE__, lines[i], "false in work-item " + std::to_string(i));
}

template <class T> void check_type() {
  RUN_ON_HOST_AND_DEVICE(all<T>);
  collectives<T>();
  complex<T> z;
  std::istringstream("(1.5,-2)") >> z;
  CHECK_EQ(test::text_of(z), "(1.5,-2)");
}

void prints_from_a_kernel() {
  const std::string text = test::output_during([] {
    queue()
        .submit([](sycl::handler &commands) {
          const sycl::stream out(256, 64, commands);
          commands.single_task([=] { out << complex<float>(1.5, -2) << sycl::endl; });
        })
        .wait();
  });
  CHECK_EQ(text, "(1.5,-2)\n");
}

} // namespace

int main() {
  check_type<float>();
  if (queue().get_device().has(sycl::aspect::fp16)) check_type<half>();
  if (queue().get_device().has(sycl::aspect::fp64)) check_type<double>();
  prints_from_a_kernel();
}
