// SYCL 2020's images, in kernels, host tasks and host code. sampled.cpp covers the sampler's modes.
// BUILD: -O1
#include "check.hpp"

namespace {

using sycl::access_mode;
using sycl::errc;
using sycl::float4;
using sycl::image_format;
using sycl::int4;
using sycl::uint4;
using bytes = std::vector<unsigned char>;

template <class Colour> bool same(const Colour &a, const Colour &b) {
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

template <class Channel> bytes texel_of(Channel r, Channel g, Channel b, Channel a) {
  const Channel channels[] = {r, g, b, a};
  const auto *first = reinterpret_cast<const unsigned char *>(channels);
  return {first, first + sizeof channels};
}

/// The host writes one texel and a kernel another. Both must be `stored`, and read back as `seen`.
template <class Colour>
void check_format(sycl::queue &queue, image_format format, Colour written, const bytes &stored,
                  Colour seen) {
  bytes memory(2 * stored.size());
  Colour in_kernel;
  {
    sycl::unsampled_image<1> image(memory.data(), format, 2);
    sycl::buffer result(&in_kernel, sycl::range(1));
    image.get_host_access<Colour>().write(0, written);
    queue.submit([&](sycl::handler &group) {
      const auto from = image.get_access<const Colour>(group);
      const auto to = image.get_access<Colour, access_mode::write>(group);
      const sycl::accessor out(result, group);
      group.single_task([=] {
        out[0] = from.read(0);
        to.write(1, written);
      });
    });
    CHECK(same(image.get_host_access<const Colour>().read(1), seen));
  }
  CHECK(same(in_kernel, seen));
  CHECK(std::equal(stored.begin(), stored.end(), memory.begin()));
  CHECK(std::equal(stored.rbegin(), stored.rend(), memory.rbegin()));
}

void every_format_converts(sycl::queue &queue) {
  using formats = image_format;
  const float4 real(-1, 0.2F, 1, 3), within(0, 0.2F, 1, 1);
  check_format(queue, formats::r8g8b8a8_unorm, real, texel_of<std::uint8_t>(0, 51, 255, 255),
               within);
  check_format(queue, formats::b8g8r8a8_unorm, real, texel_of<std::uint8_t>(255, 51, 0, 255),
               within);
  check_format(queue, formats::r16g16b16a16_unorm, real,
               texel_of<std::uint16_t>(0, 13107, 65535, 65535), within);
  check_format(queue, formats::r32g32b32a32_sfloat, real, texel_of(-1.0F, 0.2F, 1.0F, 3.0F), real);
  const bytes halves = texel_of<std::uint16_t>(0xbc00, 0x3800, 0x3c00, 0x4200);
  const float4 exact(-1, 0.5F, 1, 3);
  check_format(queue, formats::r16b16g16a16_sfloat, exact, halves, exact);
  if (queue.get_device().has(sycl::aspect::fp16))
    check_format(queue, formats::r16b16g16a16_sfloat, exact.convert<sycl::half>(), halves,
                 exact.convert<sycl::half>());

  const int4 whole(-70000, -2, 200, 70000);
  check_format(queue, formats::r8g8b8a8_sint, whole, texel_of<std::int8_t>(-128, -2, 127, 127),
               int4(-128, -2, 127, 127));
  check_format(queue, formats::r16g16b16a16_sint, whole,
               texel_of<std::int16_t>(-32768, -2, 200, 32767), int4(-32768, -2, 200, 32767));
  check_format(queue, formats::r32b32g32a32_sint, whole, texel_of(-70000, -2, 200, 70000), whole);

  const uint4 natural(1, 200, 300, 70000);
  check_format(queue, formats::r8g8b8a8_uint, natural, texel_of<std::uint8_t>(1, 200, 255, 255),
               uint4(1, 200, 255, 255));
  check_format(queue, formats::r16g16b16a16_uint, natural,
               texel_of<std::uint16_t>(1, 200, 300, 65535), uint4(1, 200, 300, 65535));
  check_format(queue, formats::r32b32g32a32_uint, natural, texel_of(1, 200, 300, 70000), natural);
}

void padding_survives(sycl::queue &queue) {
  constexpr int width = 37, height = 3, depth = 2, row = 160, slice = 500;
  bytes memory(slice * depth, 0xff), wanted = memory;
  {
    sycl::unsampled_image<3> image(memory.data(), image_format::r8g8b8a8_uint,
                                   {width, height, depth}, sycl::range<2>(row, slice));
    CHECK(image.get_pitch() == sycl::range<2>(row, slice) && image.byte_size() == memory.size());
    queue.submit([&](sycl::handler &group) {
      const auto to = image.get_access<uint4, access_mode::write>(group, sycl::no_init);
      CHECK(to.size() == image.size() && to.has_property<sycl::property::no_init>());
      // One column lies outside the image.
      group.parallel_for(sycl::range<3>(depth, height, width + 1), [=](sycl::id<3> i) {
        const int4 at(static_cast<int>(i[2]), static_cast<int>(i[1]), static_cast<int>(i[0]), 0);
        to.write(at, at.convert<unsigned>());
      });
    });
  }
  for (int z = 0; z < depth; ++z)
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        std::copy_n(texel_of<std::uint8_t>(x, y, z, 0).begin(), 4,
                    &wanted[z * slice + y * row + 4 * x]);
  CHECK(memory == wanted);
}

void sampling_agrees_everywhere(sycl::queue &queue) {
  using sycl::addressing_mode;
  using sycl::filtering_mode;
  constexpr auto normalised = sycl::coordinate_normalization_mode::normalized;
  constexpr auto in_texels = sycl::coordinate_normalization_mode::unnormalized;
  const std::shared_ptr<const void> texels(
      new float4[4]{float4(1), float4(3), float4(5), float4(11)}, std::default_delete<float4[]>());

  const auto check = [&](sycl::image_sampler sampler, sycl::float2 at, float wanted) {
    sycl::sampled_image<2> image(texels, image_format::r32g32b32a32_sfloat, sampler, {2, 2});
    sycl::buffer<float> seen(2);
    queue.submit([&](sycl::handler &group) {
      const sycl::sampled_image_accessor<const float4, 2> from = image.get_access<float4>(group);
      const sycl::accessor out(seen, group);
      group.single_task([=] { out[0] = from.read(at).w(); });
    });
    queue.submit([&](sycl::handler &group) {
      const auto from = image.get_access<float4, sycl::image_target::host_task>(group);
      const sycl::accessor out(seen, group, sycl::read_write_host_task);
      group.host_task([=] { out[1] = from.read(at).x(); });
    });
    const sycl::host_accessor result(seen);
    CHECK_EQ(result[0], wanted);
    CHECK_EQ(result[1], wanted);
    CHECK_EQ(image.get_host_access<float4>().read(at).y(), wanted);
  };
  check({addressing_mode::none, in_texels, filtering_mode::nearest}, {1.9F, 0.1F}, 3);
  check({addressing_mode::none, normalised, filtering_mode::linear}, {0.5F, 0.5F}, 5);
  check({addressing_mode::clamp, in_texels, filtering_mode::linear}, {2.0F, 1.5F}, 5.5F);
  check({addressing_mode::clamp_to_edge, in_texels, filtering_mode::nearest}, {-4.0F, 9.0F}, 5);
  check({addressing_mode::repeat, normalised, filtering_mode::nearest}, {1.25F, -0.25F}, 5);
  check({addressing_mode::mirrored_repeat, normalised, filtering_mode::nearest}, {1.25F, -0.25F},
        3);
}

void final_data_takes_the_texels() {
  std::vector<int4> texels(2, int4(0));
  bytes appended;
  const auto write_to = [](auto destination) {
    sycl::unsampled_image<1> image(image_format::r32b32g32a32_sint, 2);
    image.set_final_data(destination);
    for (const int x : {0, 1}) image.get_host_access<int4>().write(x, int4(x + 1));
  };
  write_to(texels.begin());
  write_to(std::back_inserter(appended));
  CHECK(same(texels[1], int4(2)) && appended.size() == 32 && appended[16] == 2);
}

void misuse_is_refused() {
  using plane = sycl::unsampled_image<2>;
  constexpr auto format = image_format::r8g8b8a8_unorm;
  CHECK_THROWS(errc::invalid, "at least 40", plane(format, {10, 2}, sycl::range<1>(36)));
  CHECK_THROWS(errc::invalid, "multiple of 4", plane(format, {10, 2}, sycl::range<1>(41)));
  CHECK_THROWS(errc::invalid, "side above", plane(format, {std::size_t{1} << 32, 1}));
  plane image(format, {2, 2});
  CHECK_THROWS(errc::invalid, "float4 or half4", image.get_host_access<int4>());
  CHECK_THROWS(errc::invalid, "no_init", image.get_host_access<const float4>(sycl::no_init));
}

} // namespace

int main() {
  sycl::queue queue;
  CHECK(queue.get_device().has(sycl::aspect::image));
  every_format_converts(queue);
  padding_survives(queue);
  sampling_agrees_everywhere(queue);
  final_data_takes_the_texels();
  misuse_is_refused();
  queue.wait_and_throw();
}
