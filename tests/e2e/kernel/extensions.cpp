// DPC++'s bfloat16 and sub-group masks.
#include "expect.hpp"

namespace {

using sycl::ext::oneapi::bfloat16;

void bfloat16_arithmetic(int &failed_line, int one) {
  const bfloat16 b = one;
  EXPECT(sycl::bit_cast<std::uint16_t>(b) == 0x3f80 && b / 3 == 0.333984375F && -b < 0);
  EXPECT(b + 256 == 256 && b + 258 == 260); // ties go to even
  EXPECT(sycl::isnan(bfloat16(sycl::bit_cast<float>(0x7f800000 + one))) &&
         sycl::isinf(b * FLT_MAX));
  const sycl::half narrow = b * 2;
  bfloat16 sum = narrow;
  sum += b;
  EXPECT(sum++ == 3 && sycl::sqrt(sum) == 2 && sycl::half(sum) == 4);
  EXPECT(b + std::numeric_limits<bfloat16>::epsilon() == 1.0078125F);
  const auto pair = sycl::vec<float, 2>(one, 257).convert<bfloat16>() * 2;
  EXPECT(pair.x() == 2 && pair.convert<float>().y() == 512);
}

void check_ballot() {
  constexpr std::size_t items = 43;
  auto lines = test::shared_array<int>(items);
  std::fill_n(lines.get(), items, -1);
  test::queue()
      .parallel_for(sycl::nd_range<1>(items, items),
                    [line = lines.get()](sycl::nd_item<1> item) {
                      int failed_line = 0;
                      const sycl::sub_group g = item.get_sub_group();
                      const std::uint32_t lane = g.get_local_linear_id();
                      const std::uint32_t size = g.get_local_linear_range();
                      const auto present = sycl::ext::oneapi::group_ballot(g);
                      auto odd = sycl::ext::oneapi::group_ballot(g, lane % 2 == 1);
                      const bfloat16 sum = sycl::exclusive_scan_over_group(
                          g, bfloat16(1), sycl::ext::oneapi::plus<>());
                      EXPECT(sum == lane);
                      EXPECT(present.count() == size && present.all() == (size == present.size()));
                      EXPECT(odd.count() == size / 2 && odd[lane] == (lane % 2 == 1));
                      EXPECT(odd.find_low() == 1 && present.find_high() == size - 1);
                      EXPECT((odd & ~present).none() && (odd >> 32).find_low() == odd.size());
                      odd.reset_low();
                      odd[0] = true;
                      odd.insert_bits(std::uint8_t(0x41), 4);
                      sycl::marray<std::uint8_t, 2> bytes;
                      (odd & present).extract_bits(bytes);
                      EXPECT(bytes[0] == 0x19 && bytes[1] % 16 == 4);
                      line[item.get_global_id()] = failed_line;
                    })
      .wait();
  for (std::size_t i = 0; i < items; ++i) CHECK_EQ(lines[i], 0);
}

} // namespace

int main() {
  test::require(sycl::aspect::fp16);
  RUN_ON_HOST_AND_DEVICE(bfloat16_arithmetic);
  check_ballot();
}
