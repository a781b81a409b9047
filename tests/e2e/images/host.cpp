// Image memory, copies beyond two dimensions, queries and bad input. It runs no kernel, so the
// stand-in CUDA driver can run it too.
// FAULTY: use-after-free:check_a_copy_keeps_its_image
// FAULTY: out-of-bounds:check_bad_*
#include "pictures.hpp"

#include <future>

namespace {

using namespace test;
using sycl::errc;
using range3 = sycl::range<3>;
using memory_type = ext::image_memory_handle_type;
namespace limits = ext::info::device;

constexpr auto rg16 = channel_type::unsigned_int16;
const ext::bindless_image_sampler plain_sampler;

ext::image_descriptor sized(std::size_t x, std::size_t y, std::size_t z, bool layered) {
  if (layered)
    return {range3(x, y, 0), 2, rg16, ext::image_type::array, 1, static_cast<unsigned>(z)};
  return {range3(x, y, z), 2, rg16};
}

range3 extent_of(const picture &image) {
  return range3(image.size[0], image.size[1], image.size[2]);
}

void move_texels(const picture &from, range3 at, picture &to, range3 into, range3 size) {
  for (int texel = 0; texel < to.texels(); ++texel) {
    const index3 here = to.index_of(texel);
    index3 there{};
    bool inside = true;
    for (int axis = 0; axis < 3; ++axis) {
      inside = inside && here[axis] - into[axis] < std::max<std::size_t>(size[axis], 1);
      there[axis] = static_cast<int>(here[axis] - into[axis] + at[axis]);
    }
    for (const int channel : {0, 1})
      if (inside) to.write(here, channel, from.read(there)[channel]);
  }
}

/// A region goes from the host through two images and two blocks of USM, and back by both ways.
/// The two sizes alternate, so every step changes both pitches.
void check_regions(const ext::image_descriptor &small, const ext::image_descriptor &large,
                   range3 in_small, range3 in_large, range3 size) {
  sycl::queue &q = queue();
  const picture start(small);
  picture in_first(large), in_second(small), in_rows(large), in_more_rows(small), back(large);
  const ext::image_mem first(large, q), second(small, q);
  std::size_t pitch = 0, more_pitch = 0;
  void *const rows = ext::pitched_alloc_device(&pitch, large, q);
  void *const more_rows = ext::pitched_alloc_device(&more_pitch, small, q);
  in_first.upload(first.get_handle());
  in_second.upload(second.get_handle());
  q.ext_oneapi_copy(in_rows.bytes.data(), rows, large, pitch);
  q.ext_oneapi_copy(in_more_rows.bytes.data(), more_rows, small, more_pitch).wait();
  picture expected_back = back;

  q.ext_oneapi_copy(start.bytes.data(), in_small, extent_of(start), first.get_handle(), in_large,
                    large, size);
  q.ext_oneapi_copy(first.get_handle(), in_large, large, more_rows, in_small, small, more_pitch,
                    size);
  q.ext_oneapi_copy(more_rows, in_small, small, more_pitch, rows, in_large, large, pitch, size);
  q.ext_oneapi_copy(rows, in_large, large, pitch, second.get_handle(), in_small, small, size);
  q.ext_oneapi_copy(second.get_handle(), in_small, small, first.get_handle(), {0, 0, 0}, large,
                    size);
  q.ext_oneapi_copy(second.get_handle(), in_small, small, back.bytes.data(), in_large,
                    extent_of(back), size);
  q.ext_oneapi_copy(more_rows, in_small, back.bytes.data(), {0, 0, 0}, small, more_pitch,
                    extent_of(back), size)
      .wait();

  for (picture *each : {&in_first, &in_rows, &expected_back})
    move_texels(start, in_small, *each, in_large, size);
  for (picture *each : {&in_first, &expected_back})
    move_texels(start, in_small, *each, {0, 0, 0}, size);
  move_texels(start, in_small, in_second, in_small, size);
  CHECK(back.bytes == expected_back.bytes);
  back.download(first.get_handle());
  CHECK(back.bytes == in_first.bytes);
  q.ext_oneapi_copy(rows, back.bytes.data(), large, pitch).wait();
  CHECK(back.bytes == in_rows.bytes);
  in_more_rows.download(second.get_handle());
  CHECK(in_more_rows.bytes == in_second.bytes);
  sycl::free(rows, q);
  sycl::free(more_rows, q);
}

void check_every_geometry() {
  check_regions(sized(9, 0, 0, false), sized(14, 0, 0, false), {2, 0, 0}, {7, 0, 0}, {6, 1, 1});
  check_regions(sized(9, 0, 0, false), sized(14, 0, 0, false), {2, 0, 0}, {7, 0, 0}, {6, 0, 0});
  check_regions(sized(9, 0, 4, true), sized(14, 0, 5, true), {2, 0, 1}, {7, 0, 2}, {6, 1, 3});
  for (const bool layered : {false, true})
    for (const range3 size : {range3(6, 3, 2), range3(6, 1, 2), range3(1, 3, 1)})
      check_regions(sized(9, 5, 4, layered), sized(14, 7, 5, layered), {2, 1, 2}, {7, 4, 1}, size);
  check_regions(sized(9, 5, 4, false), sized(9, 5, 6, false), {0, 0, 1}, {0, 0, 3}, {9, 5, 3});
}

void check_pinned_and_shared_memory() {
  sycl::queue &q = queue();
  const picture start(sized(9, 5, 4, false));
  const ext::image_mem image(start.descriptor, q);
  auto *const pinned = sycl::malloc_host<unsigned char>(start.bytes.size(), q);
  const auto shared = shared_array<unsigned char>(start.bytes.size());
  std::copy(start.bytes.begin(), start.bytes.end(), pinned);
  q.ext_oneapi_copy(pinned, image.get_handle(), start.descriptor);
  q.ext_oneapi_copy(image.get_handle(), shared.get(), start.descriptor).wait();
  CHECK(std::equal(start.bytes.begin(), start.bytes.end(), shared.get()));
  sycl::free(pinned, q);
}

/// The copies are still held back when the image is destroyed.
void check_a_copy_keeps_its_image() {
  const picture start(sized(300, 200, 0, false));
  picture back(start.descriptor);
  std::promise<void> gate;
  queue().submit([&](sycl::handler &group) {
    group.host_task([opened = gate.get_future().share()] { opened.wait(); });
  });
  {
    const ext::image_mem image(start.descriptor, queue());
    queue().ext_oneapi_copy(start.bytes.data(), image.get_handle(), start.descriptor);
    queue().ext_oneapi_copy(image.get_handle(), back.bytes.data(), start.descriptor);
  }
  gate.set_value();
  queue().wait_and_throw();
  CHECK(back.bytes == start.bytes);
}

void check_queries() {
  sycl::queue &q = queue();
  const sycl::device device = q.get_device();
  const ext::image_descriptor descriptor({16, 4}, 2, rg16, ext::image_type::mipmap, 9);
  const ext::image_mem mipmap(descriptor, device, q.get_context());
  CHECK(mipmap.get_range() == range3(16, 4, 0) && mipmap.get_type() == ext::image_type::mipmap);
  CHECK(mipmap.get_channel_order() == sycl::image_channel_order::rg);
  CHECK(mipmap.get_device() == device && mipmap.get_context() == q.get_context());
  CHECK(mipmap == ext::image_mem(mipmap) && mipmap != ext::image_mem(descriptor, q));
  CHECK_EQ(std::hash<ext::image_mem>()(mipmap),
           std::hash<ext::image_mem>()(ext::image_mem(mipmap)));
  const ext::image_mem_handle level = mipmap.get_mip_level_mem_handle(3);
  CHECK(ext::get_image_range(level, q) == range3(2, 1, 0));
  CHECK(ext::get_image_channel_type(level, q) == rg16);
  CHECK_EQ(ext::get_image_num_channels(level, q), 2U);
  CHECK_THROWS(errc::invalid, "no level 5", mipmap.get_mip_level_mem_handle(5));

  CHECK(ext::get_image_memory_support(descriptor, q) == std::vector{memory_type::opaque_handle});
  CHECK_EQ(ext::get_image_memory_support(sized(9, 5, 0, false), q).size(), 2U);
  CHECK(!ext::is_image_handle_supported<ext::unsampled_image_handle>(
      descriptor, memory_type::opaque_handle, q));

  const std::size_t widest = device.get_info<sycl::info::device::image2d_max_width>();
  CHECK_EQ(ext::image_mem(sized(widest, 1, 0, false), q).get_range()[0], widest);
  CHECK_THROWS(errc::memory_allocation, "too large",
               ext::image_mem(sized(widest + 1, 1, 0, false), q));
  const std::size_t side = device.get_info<sycl::info::device::image3d_max_depth>();
  CHECK_THROWS(errc::memory_allocation, "no room",
               ext::image_mem(sized(side, side, side, false), q));

  std::size_t pitch = 0;
  sycl::free(ext::pitched_alloc_device(&pitch, 100, 3, 4, q), q);
  CHECK(pitch >= 100 && pitch % device.get_info<limits::image_row_pitch_align>() == 0);
  CHECK(pitch <= device.get_info<limits::max_image_linear_row_pitch>());
  const std::size_t tallest = device.get_info<limits::max_image_linear_height>();
  const std::size_t longest = device.get_info<limits::max_image_linear_width>();
  CHECK_EQ(ext::get_image_memory_support(sized(longest, tallest, 0, false), q).size(), 2U);
  CHECK_EQ(device.get_info<limits::mipmap_max_anisotropy>(), 16);
}

void check_bad_descriptors() {
  using ext::image_type;
  const auto allocate = [](const ext::image_descriptor &shape) { ext::image_mem(shape, queue()); };
  CHECK_THROWS(errc::invalid, "num_channels", ext::image_descriptor({4, 4}, 5, rg16));
  CHECK_THROWS(errc::invalid, "num_levels", allocate({{4, 4}, 1, rg16, image_type::mipmap}));
  CHECK_THROWS(errc::invalid, "array_size",
               allocate({{4, 4}, 1, rg16, image_type::standard, 1, 2}));
  CHECK_THROWS(errc::invalid, "no depth", allocate({{4, 4, 4}, 1, rg16, image_type::array, 1, 2}));
  CHECK_THROWS(errc::invalid, "only a mipmap", sized(4, 4, 0, false).get_mip_level_desc(0));
  CHECK_THROWS(errc::invalid, "needs a width", allocate({}));
  CHECK_THROWS(errc::invalid, "overflows", allocate(sized(SIZE_MAX / 8, 5, 0, false)));
  CHECK_THROWS(errc::invalid, "empty", ext::image_mem().get_handle());

  std::size_t pitch = 0;
  CHECK_THROWS(errc::invalid, "overflows",
               ext::pitched_alloc_device(&pitch, SIZE_MAX, 1, 4, queue()));
  CHECK_THROWS(errc::invalid, "null", ext::pitched_alloc_device(nullptr, 8, 1, 4, queue()));
  CHECK_EQ(pitch, 0U);
}

void check_what_is_unsupported() {
  constexpr errc lacks = errc::feature_not_supported;
  sycl::queue &q = queue();
  const ext::image_descriptor cube({4, 4}, 1, rg16, ext::image_type::cubemap, 1, 6);
  CHECK(!q.get_device().has(sycl::aspect::ext_oneapi_cubemap));
  CHECK(ext::get_image_memory_support(cube, q).empty());
  CHECK_THROWS(lacks, "cubemap", ext::alloc_image_mem(cube, q));
  CHECK_THROWS(lacks, "packed", ext::image_mem({{4, 4}, 3, channel_type::unorm_short_565}, q));
  if (const ext::image_descriptor rgb({4, 4}, 3, rg16);
      ext::get_image_memory_support(rgb, q).empty())
    CHECK_THROWS(lacks, "3 channels", ext::image_mem(rgb, q));

  CHECK(!q.get_device().has(sycl::aspect::ext_oneapi_external_memory_import));
  CHECK_THROWS(lacks, "external_memory",
               ext::import_external_memory(ext::external_mem_descriptor<ext::resource_fd>(), q));
  CHECK_THROWS(lacks, "external_semaphore", q.ext_oneapi_wait_external_semaphore({}, 1));
}

void check_bad_handles() {
  sycl::queue &q = queue();
  const ext::image_descriptor shape = sized(9, 5, 0, false);
  const ext::image_mem_handle memory = ext::alloc_image_mem(shape, q);
  CHECK_THROWS(errc::invalid, "laid out", ext::create_image(memory, sized(5, 9, 0, false), q));
  CHECK_THROWS(errc::invalid, "channels", ext::create_image(memory, {{9, 5}, 1, rg16}, q));
  ext::sampled_image_handle handle = ext::create_image(memory, plain_sampler, shape, q),
                            copy = handle;
  ext::free_image_mem(memory, ext::image_type::standard, q);
  ext::destroy_image_handle(handle, q);
  CHECK_THROWS(errc::invalid, "destroyed already", ext::destroy_image_handle(copy, q));
  CHECK_THROWS(errc::invalid, "freed already", ext::create_image(memory, shape, q));
  CHECK_THROWS(errc::invalid, "freed already", ext::free_image_mem(memory, shape.type, q));

  const ext::image_mem mipmap({{8, 8}, 2, rg16, ext::image_type::mipmap, 2}, q);
  const ext::image_descriptor &levels = mipmap.get_descriptor();
  CHECK_THROWS(errc::runtime, "needs a sampler", ext::create_image(mipmap, levels, q));
  CHECK_THROWS(errc::invalid, "normalized", ext::create_image(mipmap, plain_sampler, levels, q));
  CHECK_THROWS(errc::invalid, "with its mipmap",
               ext::free_image_mem(mipmap.get_mip_level_mem_handle(1), shape.type, q));

  std::size_t pitch = 0;
  auto *const rows = static_cast<char *>(ext::pitched_alloc_device(&pitch, shape, q));
  const auto view = [&](const void *first, std::size_t step, const ext::image_descriptor &as) {
    ext::create_image(first, step, plain_sampler, as, q);
  };
  CHECK_THROWS(errc::invalid, "null", view(nullptr, pitch, shape));
  CHECK_THROWS(errc::invalid, "more than its pitch", view(rows, 32, shape));
  CHECK_THROWS(errc::invalid, "pitch of 36", view(rows, 36, shape));
  CHECK_THROWS(errc::invalid, "must start at", view(rows + 2, pitch, shape));
  CHECK_THROWS(errc::invalid, "USM allocation", view(rows, pitch, sized(9, 6, 0, false)));
  CHECK_THROWS(errc::feature_not_supported, "in USM", view(rows, pitch, sized(2, 2, 2, false)));
  sycl::free(rows, q);

  for (const sycl::device &other : sycl::device::get_devices())
    if (other != q.get_device())
      CHECK_THROWS(errc::invalid, "another device",
                   ext::create_image(mipmap, plain_sampler, levels, sycl::queue(other)));
}

void check_bad_copies() {
  sycl::queue &q = queue();
  picture host(sized(9, 5, 0, false));
  const picture before = host;
  const ext::image_descriptor &shape = host.descriptor;
  const ext::image_mem memory(shape, q);
  const ext::image_mem_handle image = memory.get_handle();
  host.upload(image);
  std::size_t pitch = 0;
  void *const rows = ext::pitched_alloc_device(&pitch, shape, q);
  void *const data = host.bytes.data();
  const range3 origin(0, 0, 0), extent(9, 5, 0), size(4, 3, 1);

#define CHECK_REFUSED(cause, ...) CHECK_THROWS(errc::invalid, cause, q.ext_oneapi_copy(__VA_ARGS__))
  CHECK_REFUSED("null", static_cast<void *>(nullptr), image, shape);
  CHECK_REFUSED("null", image, static_cast<void *>(nullptr), shape);
  CHECK_REFUSED("null", data, static_cast<void *>(nullptr), shape, pitch);
  CHECK_REFUSED("not an image_mem_handle", data, ext::image_mem_handle(), shape);
  CHECK_REFUSED("more than its pitch", data, rows, shape, 35);
  CHECK_REFUSED("overflows", image, shape, rows, shape, SIZE_MAX / 2);
  CHECK_REFUSED("overflows", data, origin, {SIZE_MAX, 5, 0}, image, origin, shape, size);
  CHECK_REFUSED("outside", data, {6, 0, 0}, extent, image, origin, shape, size);
  CHECK_REFUSED("outside", data, origin, extent, image, {0, 3, 0}, shape, size);
  CHECK_REFUSED("outside", image, {0, 0, 1}, shape, data, origin, extent, size);
  CHECK_REFUSED("outside", image, origin, shape, data, {SIZE_MAX, 0, 0}, extent, size);
  CHECK_REFUSED("USM allocation", image, origin, shape, rows, {0, 90, 0}, sized(9, 99, 0, false),
                pitch, size);
  CHECK_REFUSED("descriptor says", data, image, sized(9, 6, 0, false));
  CHECK_REFUSED("its destination has", image, shape, rows, sized(5, 9, 0, false), pitch);
  CHECK_REFUSED("cannot turn", image, shape, rows, {{9, 5}, 1, rg16}, pitch);
  CHECK_REFUSED("overlap", image, origin, shape, image, {3, 2, 0}, shape, size);
  CHECK_REFUSED("cannot tell", before.bytes.data(), data, shape, pitch);
#undef CHECK_REFUSED
  q.ext_oneapi_copy(data, origin, extent, image, {9, 0, 0}, shape, {0, 3, 1});
  q.wait_and_throw();
  CHECK(host.bytes == before.bytes);
  host.download(image);
  CHECK(host.bytes == before.bytes);

  picture expected = host;
  q.ext_oneapi_copy(image, origin, shape, image, {4, 2, 0}, shape, size);
  move_texels(before, origin, expected, {4, 2, 0}, size);
  host.download(image);
  CHECK(host.bytes == expected.bytes);
  sycl::free(rows, q);
}

} // namespace

int main() {
  require(sycl::aspect::ext_oneapi_bindless_images);
  check_every_geometry();
  check_pinned_and_shared_memory();
  check_a_copy_keeps_its_image();
  check_queries();
  check_bad_descriptors();
  check_what_is_unsupported();
  check_bad_handles();
  check_bad_copies();
}
