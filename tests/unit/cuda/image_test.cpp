// Arrays, textures and surfaces.
#include "tests/unit/cuda/fixture.hpp"

#include <numeric>

namespace sheaf::test {
namespace {

using abi::channel_encoding;
using abi::image_geometry;

constexpr abi::texel_format rgba8{channel_encoding::unorm, 1, 4};
constexpr abi::image_sampler trilinear{
    {abi::image_addressing::mirror, abi::image_addressing::border, abi::image_addressing::edge},
    true,
    true,
    true,
    0.5F,
    2,
    4};

class images : public cuda_test {
protected:
  ~images() override {
    EXPECT_EQ(test_driver::live_arrays(), 0U);
    EXPECT_EQ(control().textures.size() + control().surfaces.size(), 0U);
  }

  std::unique_ptr<backend::image_maker> maker = gpu().make_images();
};

TEST_F(images, a_refused_box_is_copied_in_parts_from_the_same_corner) {
  const auto volume = maker->allocate({rgba8, image_geometry::volume, {5, 4, 3}});
  std::vector<std::uint32_t> sent(2 * 2 * 2), back(1);
  std::iota(sent.begin(), sent.end(), 1);
  control().failures["cuMemcpy3DAsync_v2"] = status::invalid_value;
  gpu().copy_now({volume->locate(0, {3, 1, 1}),
                  {reinterpret_cast<std::byte *>(sent.data()), 8, 16},
                  {8, 2, 2}});
  gpu().copy_now({{reinterpret_cast<std::byte *>(back.data())}, volume->locate(0, {4, 2, 2}), {4}});
  EXPECT_EQ(back[0], 8U);
}

TEST_F(images, pageable_memory_never_reaches_an_array_through_a_stream) {
  const auto line = maker->allocate({rgba8, image_geometry::line, {16, 1, 1}});
  EXPECT_FALSE(gpu().can_enqueue({line->locate(0, {}), allocate(memory_kind::pageable, 64), {64}}));
  EXPECT_TRUE(gpu().can_enqueue({line->locate(0, {}), allocate(memory_kind::host, 64), {64}}));
}

TEST_F(images, a_texture_gets_every_part_of_the_sampler) {
  const auto mipmap = maker->allocate({rgba8, image_geometry::plane, {8, 4, 1}, 4, true});
  const auto view = mipmap->view_all_levels(trilinear);
  const auto &[memory, how] = control().textures.at(view->handle());
  EXPECT_EQ(memory.kind, cuda::resource_kind::mipmap);
  EXPECT_EQ(how.addressing[0], cuda::address_mode::mirror);
  EXPECT_EQ(how.addressing[1], cuda::address_mode::border);
  EXPECT_EQ(how.addressing[2], cuda::address_mode::clamp);
  EXPECT_EQ(how.flags, cuda::texture_normalised | cuda::texture_exact_trilinear);
  EXPECT_EQ(std::tuple(how.linear, how.linear_between_levels, how.min_level, how.max_level,
                       how.anisotropy),
            std::tuple(1, 1, 0.5F, 2.0F, 4U));
}

TEST_F(images, a_surface_carries_its_format_in_the_handle) {
  const auto plane = maker->allocate({rgba8, image_geometry::plane, {8, 4, 1}});
  const auto view = plane->view_level(0, std::nullopt);
  EXPECT_TRUE(control().surfaces.contains(view->handle() & abi::handle_object_mask));
  EXPECT_EQ(abi::format_of_surface(view->handle()).encoding, channel_encoding::unorm);
  EXPECT_EQ(abi::format_of_surface(view->handle()).bytes(), 4U);
}

TEST_F(images, a_line_of_usm_is_sampled_in_software) {
  std::byte *const first = allocate(memory_kind::device, 64).first;
  const auto view =
      maker->view_usm(first, 64, {rgba8, image_geometry::line, {16, 1, 1}}, trilinear);
  EXPECT_TRUE(view->handle() & abi::handle_is_software);
  const auto *seen = std::bit_cast<abi::software_image *>(view->handle() & abi::handle_object_mask);
  EXPECT_EQ(seen->levels[0].first, first);
  EXPECT_EQ(seen->levels[0].width, 16U);
}

TEST_F(images, a_failure_half_way_leaves_nothing_behind) {
  control().failures["cuMipmappedArrayGetLevel"] = status::out_of_memory;
  EXPECT_TRUE(fails(failure::out_of_memory, "cuMipmappedArrayGetLevel",
                    [&] { maker->allocate({rgba8, image_geometry::plane, {8, 4, 1}, 3, true}); }));
}

} // namespace
} // namespace sheaf::test
