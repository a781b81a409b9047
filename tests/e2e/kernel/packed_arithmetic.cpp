// Dot products of bytes, and pairs of half and bfloat16, give the host's bits. NVIDIA's GPUs have
// an instruction for each.
#include "check.hpp"
#include "shared_array.hpp"

#include <sycl/ext/oneapi/dot_product.hpp>
#include <syclcompat/math.hpp>

#include <cmath>
#include <random>

namespace {

using sycl::ext::oneapi::bfloat16;
constexpr int count = 4096;

/// Runs `compute` on random words, in a kernel and on the host.
template <class Compute> void compare(const char *what, Compute compute) {
  using result = decltype(compute(0U, 0U, 0U));
  const auto in = test::shared_array<std::uint32_t>(count + 2);
  const auto out = test::shared_array<result>(count);
  std::generate_n(in.get(), count + 2, std::mt19937());
  test::queue()
      .parallel_for(count,
                    [=, words = in.get(), results = out.get()](sycl::id<1> i) {
                      results[i] = compute(words[i], words[i + 1], words[i + 2]);
                    })
      .wait();
  for (int i = 0; i < count; ++i) {
    const result want = compute(in[i], in[i + 1], in[i + 2]);
    for (std::size_t j = 0; j < want.size(); ++j)
      if (want[j] != out[i][j] && !(std::isnan(double(want[j])) && std::isnan(double(out[i][j]))))
        FAIL(what, "[", j, "] of inputs ", i, " is ", out[i][j], ", want ", want[j]);
  }
}

/// As code that was converted from CUDA has it.
template <class Byte> sycl::int4 bytes_of(std::uint32_t word) {
  return sycl::vec<std::uint32_t, 1>(word).as<sycl::vec<Byte, 4>>().template convert<int>();
}
int spelled_out(sycl::int4 a, sycl::int4 b, int sum) {
  return sum + a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

void dot_products() {
  compare("dot product", [](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    using sycl::ext::oneapi::dot_acc;
    const int x = static_cast<int>(a), y = static_cast<int>(b), small = static_cast<int>(c >> 8);
    const sycl::int4 bytes = bytes_of<std::int8_t>(b);
    return std::array<int, 9>{
        dot_acc(x, y, static_cast<int>(c)), dot_acc(a, y, small), dot_acc(x, b, small),
        dot_acc(a, b, small), syclcompat::dp4a(x, b, small),
        spelled_out(bytes_of<std::int8_t>(a >> 4 & 0x0f0f0f0f), bytes, small),
        spelled_out(bytes_of<std::int8_t>(0x01fe0301), bytes, small),
        spelled_out(bytes_of<std::uint8_t>(a << 16 | c >> 16), bytes, 0),
        // The bytes do not pair up in order.
        spelled_out(bytes_of<std::int8_t>(a).swizzle<1, 0, 2, 3>(), bytes, 0)};
  });
}

template <class Pair, class Fma> void pairs(const char *what, Fma fma) {
  compare(what, [=](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    using T = std::decay_t<decltype(Pair()[0])>;
    const auto x = sycl::bit_cast<Pair>(a), y = sycl::bit_cast<Pair>(b);
    // With exponents this close, the exact result fits a float, so rounding it twice does no harm.
    const auto near_one = [](std::uint32_t bits) {
      return sycl::bit_cast<Pair>((bits & 0x80ff80ff) | 0x3f003f00);
    };
    const Pair sum = x + y, difference = x - y, product = x * y;
    const Pair fused = fma(near_one(a), near_one(b), near_one(c));
    return std::array<T, 9>{sum[0],        sum[1],     difference[0],
                            difference[1], product[0], product[1],
                            fused[0],      fused[1],   sycl::bit_cast<float>(c)};
  });
}

} // namespace

int main() {
  dot_products();
  pairs<sycl::marray<bfloat16, 2>>(
      "bfloat16", [](auto... x) { return sycl::ext::oneapi::experimental::fma(x...); });
  if (test::queue().get_device().has(sycl::aspect::fp16))
    pairs<sycl::half2>("half", [](auto... x) { return sycl::fma(x...); });
}
