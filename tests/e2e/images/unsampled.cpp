// Fetches and writes through unsampled handles, for every format and geometry.
#include "pictures.hpp"

namespace {

using namespace test;

/// An image on the device, with a handle.
struct surface {
  explicit surface(const picture &contents) : memory(contents.descriptor, queue()) {
    contents.upload(memory.get_handle());
    handle = ext::create_image(memory, contents.descriptor, queue());
  }
  surface(const surface &) = delete;
  ~surface() { ext::destroy_image_handle(handle, queue()); }

  ext::image_mem memory;
  ext::unsampled_image_handle handle;
};

/// A kernel fetches each texel of one image, and writes `values` to another. It also tries the
/// texels one beyond each end of every row. Returns what it fetched.
template <class T, int Dimensions, bool Layered>
std::vector<T> exchange(const picture &source, picture &target, std::vector<T> values) {
  const surface from(source), to(target);
  const auto slots = shared_array<T>(values.size() + 2);
  std::copy(values.begin(), values.end(), slots.get());
  const auto [width, height, depth] = source.size;
  queue()
      .parallel_for(sycl::range<3>(depth, height, width + 2),
                    [in = from.handle, out = to.handle, slots = slots.get(),
                     size = source.size](sycl::id<3> id) {
                      const index3 at{static_cast<int>(id[2]) - 1, static_cast<int>(id[1]),
                                      static_cast<int>(id[0])};
                      const auto where = coordinates<Dimensions>(at);
                      const bool inside = at[0] >= 0 && at[0] < size[0];
                      const int slot = (at[2] * size[1] + at[1]) * size[0] + at[0];
                      const T written = inside ? slots[slot] : T{};
                      T fetched;
                      if constexpr (Layered) {
                        fetched = ext::fetch_image_array<T>(in, where, at[2]);
                        ext::write_image_array(out, where, at[2], written);
                      } else {
                        fetched = ext::fetch_image<T>(in, where);
                        ext::write_image(out, where, written);
                      }
                      if (inside)
                        slots[slot] = fetched;
                      else if (at[1] == 0 && at[2] == 0)
                        slots[size[0] * size[1] * size[2] + (at[0] < 0)] = fetched;
                    })
      .wait();
  target.download(to.memory.get_handle());
  return {slots.get(), slots.get() + values.size() + 2};
}

/// Through four 32-bit elements, whatever the format. `value(texel)` is what gets written.
template <class T, int Dimensions, bool Layered, class Value>
void check_conversions(const picture &source, Value value) {
  const unsigned channels = source.descriptor.num_channels;
  picture target(source.descriptor), expected = target;
  std::vector<sycl::vec<T, 4>> values(source.texels());
  for (int texel = 0; texel < source.texels(); ++texel)
    for (unsigned channel = 0; channel < 4; ++channel) {
      values[texel][channel] = static_cast<T>(value(texel));
      if (channel < channels)
        expected.write(source.index_of(texel), channel, values[texel][channel]);
    }
  values = exchange<sycl::vec<T, 4>, Dimensions, Layered>(source, target, values);

  comparison fetched("fetching " + source.name(), conversion_tolerance(source.kind));
  comparison written("writing " + source.name(), 0);
  for (int texel = 0; texel < source.texels() + 2; ++texel) {
    const index3 at = source.index_of(texel);
    fetched.expect(values[texel], source.read(at), 4, at);
    written.expect(target.read(at), expected.read(at), channels, at);
  }
}

/// About a third of the values are out of the channel's range.
template <int Dimensions, bool Layered> void check_geometry() {
  for_each_format([](const channel_kind &kind, unsigned channels) {
    const picture source(describe(Dimensions, Layered, kind, channels));
    const double reach = kind.highest * (kind.bytes < 4 ? 1.5 : 1);
    if (kind.read_as == number::real)
      check_conversions<float, Dimensions, Layered>(
          source, [](int texel) { return texel == 2 ? NAN : random_between(-1.5, 1.5); });
    else if (kind.read_as == number::signed_integer)
      check_conversions<int, Dimensions, Layered>(
          source, [&](int) { return random_between(-reach, reach); });
    else
      check_conversions<unsigned, Dimensions, Layered>(
          source, [&](int) { return random_between(0, reach); });
  });
}

/// Fetches every 16-bit pattern, and writes the midpoints between them, where rounding is hardest.
void check_every_pattern(channel_type type) {
  picture source({{256, 256}, 1, type});
  for (int texel = 0; texel < source.texels(); ++texel)
    std::memcpy(&source.bytes[2 * texel], &texel, 2);
  for (const float nudge : {1 - FLT_EPSILON, 1.0F, 1 + FLT_EPSILON})
    check_conversions<float, 2, false>(source, [&](int texel) {
      const double here = source.read(source.index_of(texel))[0];
      const double next = source.read(source.index_of(texel + 1))[0];
      // After the largest half comes 65536, as far as rounding is concerned.
      return nudge * (here + (std::isinf(next) ? std::copysign(65536, next) : next)) / 2;
    });
}

/// A type as large as the texel moves its bytes unchanged.
template <class T> void check_bytes(channel_type type, unsigned channels) {
  const ext::image_descriptor descriptor({37, 5}, channels, type);
  if (ext::get_image_memory_support(descriptor, queue()).empty()) return;
  const picture source(descriptor), given(descriptor);
  picture target(descriptor);
  std::vector<T> values(source.texels());
  CHECK_EQ(given.bytes.size(), values.size() * sizeof(T));
  std::memcpy(static_cast<void *>(values.data()), given.bytes.data(), given.bytes.size());
  values = exchange<T, 2, false>(source, target, values);
  if (target.bytes == given.bytes &&
      std::memcmp(values.data(), source.bytes.data(), source.bytes.size()) == 0)
    return;
  std::cerr << "the bytes of " << source.name() << " changed\n";
  ++failed_cases;
}

void check_halves_with_normalised_channels() {
  const picture source({{7, 5}, 2, channel_type::snorm_int16});
  picture target(source.descriptor), expected = target;
  std::vector<sycl::half2> values(source.texels());
  for (int texel = 0; texel < source.texels(); ++texel)
    for (const int channel : {0, 1})
      expected.write(source.index_of(texel), channel,
                     values[texel][channel] = random_between(-1, 1));
  values = exchange<sycl::half2, 2, false>(source, target, values);
  comparison fetched("fetching halves", 0x1p-12), written("writing halves", 0);
  for (int texel = 0; texel < source.texels(); ++texel) {
    const index3 at = source.index_of(texel);
    fetched.expect(values[texel], source.read(at), 2, at);
    written.expect(target.read(at), expected.read(at), 2, at);
  }
}

} // namespace

int main() {
  require(sycl::aspect::ext_oneapi_bindless_images);
  check_geometry<1, false>();
  check_geometry<2, false>();
  check_geometry<3, false>();
  check_geometry<1, true>();
  check_geometry<2, true>();
  for (const auto type : {channel_type::fp16, channel_type::unorm_int16, channel_type::snorm_int16})
    check_every_pattern(type);
  check_halves_with_normalised_channels();

  check_bytes<std::int8_t>(channel_type::signed_int8, 1);
  check_bytes<sycl::half>(channel_type::fp16, 1);
  check_bytes<sycl::uchar4>(channel_type::unorm_int8, 4);
  check_bytes<sycl::float2>(channel_type::fp32, 2);
  check_bytes<std::array<float, 4>>(channel_type::fp32, 4);
  check_bytes<std::array<char, 3>>(channel_type::unsigned_int8, 3);
  CHECK_EQ(failed_cases, 0);
}
