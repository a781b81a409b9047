// Sampled handles against the formulas of docs/images.md, for every format, geometry and mode.
#include "pictures.hpp"

namespace {

using namespace test;
using mode = sycl::addressing_mode;
using sampler = ext::bindless_image_sampler;
using point3 = std::array<float, 3>;
constexpr auto normalized = sycl::coordinate_normalization_mode::normalized;
constexpr auto unnormalized = sycl::coordinate_normalization_mode::unnormalized;
constexpr auto nearest = sycl::filtering_mode::nearest;
constexpr auto linear = sycl::filtering_mode::linear;

constexpr int probe_count = 203;

struct probe {
  point3 point, along_x, along_y;
  index3 texel;
  float level;
};

probe *probes() {
  static const auto all = shared_array<probe>(probe_count);
  return all.get();
}

/// Runs `read(probe)` for every probe, in a kernel.
template <class Read> const auto *run(Read read) {
  static const auto results = shared_array<decltype(read(probe()))>(probe_count);
  queue()
      .parallel_for(probe_count, [read, in = probes(),
                                  out = results.get()](std::size_t i) { out[i] = read(in[i]); })
      .wait();
  return results.get();
}

// The specification's side.

struct taps {
  int index[2];
  double weight;
};

taps address(double s, int size, mode how, bool is_normalised, bool is_linear) {
  if (how == mode::none) how = mode::repeat;
  if (!is_normalised && how != mode::clamp) how = mode::clamp_to_edge;
  if (how == mode::repeat) s -= std::floor(s);
  if (how == mode::mirrored_repeat) s = std::abs(s - 2 * std::rint(s / 2));
  const double u = (is_normalised ? s * size : s) - (is_linear ? 0.5 : 0);
  const int first = static_cast<int>(std::floor(u));
  taps result{{first, first + 1}, is_linear ? u - first : 0};
  for (int &index : result.index)
    if (how == mode::repeat)
      index = (index + size) % size;
    else if (how != mode::clamp)
      index = std::clamp(index, 0, size - 1);
  return result;
}

colour mix(colour sum, const colour &part, double weight) {
  for (int channel = 0; channel < 4; ++channel) sum[channel] += weight * part[channel];
  return sum;
}

bool filters(const picture &image, const sampler &how) {
  return how.filtering == linear && image.kind.read_as == number::real;
}

colour sample(const picture &image, int dimensions, const sampler &how, const probe &at) {
  taps axes[3] = {{}, {}, {{at.texel[2]}, 0}};
  for (int axis = 0; axis < dimensions; ++axis)
    axes[axis] = address(at.point[axis], image.size[axis], how.addressing[axis],
                         how.coordinate == normalized, filters(image, how));
  colour sum{};
  for (int corner = 0; corner < 8; ++corner) {
    index3 texel{};
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const int side = corner >> axis & 1;
      texel[axis] = axes[axis].index[side];
      weight *= side ? axes[axis].weight : 1 - axes[axis].weight;
    }
    sum = mix(sum, image.read(texel), weight);
  }
  return sum;
}

/// A GPU's weights have eight bits, and neighbouring texels here differ by up to 2.
double tolerance(const picture &image, int blended_axes) {
  if (blended_axes == 0) return conversion_tolerance(image.kind);
  return blended_axes * (queue().get_device().is_gpu() ? 2.0 / 256 : 4e-6);
}

// The cases.

/// Points reach beyond a mirrored copy on each side. Only those that are exact lie on an edge.
void scatter_probes(const picture &image, bool is_normalised) {
  for (int i = 0; i < probe_count; ++i) {
    probe &each = probes()[i];
    each.texel = image.index_of(i % image.texels());
    for (int axis = 0; axis < 3; ++axis) {
      const int size = image.size[axis], reach = i % 2 == 0 ? 1 : size + 2;
      const double eighths = std::floor(random_between(-reach, size + reach) * 8);
      each.point[axis] =
          static_cast<float>(is_normalised ? (eighths + 0.5) / 8 / size : eighths / 8);
    }
  }
}

std::vector<sampler> every_sampler() {
  std::vector<sampler> all;
  const mode by_axis[] = {mode::mirrored_repeat, mode::clamp, mode::repeat};
  for (const auto coordinates : {unnormalized, normalized})
    for (const auto filter : {nearest, linear}) {
      all.emplace_back(by_axis, coordinates, filter);
      for (const mode each :
           {mode::none, mode::clamp_to_edge, mode::clamp, mode::repeat, mode::mirrored_repeat})
        all.emplace_back(each, coordinates, filter);
    }
  return all;
}

std::string name_of(const sampler &how) {
  const char *const modes[] = {"none", "edge", "border", "repeat", "mirror"};
  std::string name = how.filtering == linear ? ", linear" : ", nearest";
  for (const mode each : how.addressing) name.append(" ").append(modes[static_cast<int>(each)]);
  return name + (how.coordinate == normalized ? " normalized" : "");
}

template <class T, int Dimensions, bool Layered>
void check_handle(const picture &image, const sampler &how, ext::sampled_image_handle handle,
                  const std::string &name) {
  using texel = sycl::vec<T, 4>;
  scatter_probes(image, how.coordinate == normalized);
  const auto *got = run([handle](const probe &at) {
    const auto point = coordinates<Dimensions>(at.point);
    const auto index = coordinates<Dimensions>(at.texel);
    if constexpr (Layered)
      return std::array{ext::sample_image_array<texel>(handle, point, at.texel[2]),
                        ext::fetch_image_array<texel>(handle, index, at.texel[2])};
    else
      return std::array{ext::sample_image<texel>(handle, point),
                        ext::fetch_image<texel>(handle, index)};
  });

  const unsigned channels = image.descriptor.num_channels;
  comparison sampled("sampling " + name, tolerance(image, filters(image, how) ? Dimensions : 0));
  comparison fetched("fetching " + name, tolerance(image, 0));
  for (int i = 0; i < probe_count; ++i) {
    const probe &at = probes()[i];
    const auto widen = [&](texel value) {
      colour wide;
      for (int channel = 0; channel < 4; ++channel)
        wide[channel] = image.kind.read_as == number::unsigned_integer
                            ? static_cast<double>(static_cast<unsigned>(value[channel]))
                            : value[channel];
      return wide;
    };
    sampled.expect(widen(got[i][0]), sample(image, Dimensions, how, at), channels, at.point);
    fetched.expect(widen(got[i][1]), image.read(at.texel), channels, at.texel);
  }
}

template <int Dimensions, bool Layered, class Create>
void check_samplers(const picture &image, const std::string &memory, Create create) {
  for (const sampler &how : every_sampler()) {
    ext::sampled_image_handle handle = create(how);
    const std::string name = image.name() + memory + name_of(how);
    if (image.kind.read_as == number::real)
      check_handle<float, Dimensions, Layered>(image, how, handle, name);
    else
      check_handle<int, Dimensions, Layered>(image, how, handle, name);
    ext::destroy_image_handle(handle, queue());
  }
}

template <int Dimensions, bool Layered> void check_geometry() {
  for_each_format([](const channel_kind &kind, unsigned channels) {
    const picture image(describe(Dimensions, Layered, kind, channels));
    const ext::image_mem memory(image.descriptor, queue());
    image.upload(memory.get_handle());
    check_samplers<Dimensions, Layered>(image, "", [&](const sampler &how) {
      return ext::create_image(memory, how, image.descriptor, queue());
    });
    if (Layered || Dimensions == 3) return;

    std::size_t pitch = 0;
    void *const rows = ext::pitched_alloc_device(&pitch, image.descriptor, queue());
    queue().ext_oneapi_copy(image.bytes.data(), rows, image.descriptor, pitch).wait();
    check_samplers<Dimensions, Layered>(image, " in USM", [&](const sampler &how) {
      return ext::create_image(rows, pitch, how, image.descriptor, queue());
    });
    sycl::free(rows, queue());
  });
}

/// Owns a mipmap whose levels are unrelated noise.
template <int Dimensions> class mipmap_case {
public:
  mipmap_case(const channel_kind &kind, unsigned channels)
      : m_memory({sycl::range<3>(16, Dimensions > 1 ? 8 : 0, Dimensions > 2 ? 4 : 0), channels,
                  kind.type, ext::image_type::mipmap, level_count},
                 queue()) {
    for (unsigned level = 0; level < level_count; ++level)
      m_levels.emplace_back(m_memory.get_descriptor().get_mip_level_desc(level))
          .upload(m_memory.get_mip_level_mem_handle(level));
  }

  void check(const sampler &how) {
    scatter_probes(m_levels[0], true);
    for (int i = 0; i < probe_count; ++i) {
      probe &at = probes()[i];
      at.texel = {};
      at.level = static_cast<float>(i % 25 - 4) / 4 + 0.125F;
      // The gradients span 2^k texels, at right angles.
      const float texels = std::ldexp(1.0F, i % 7 - 1);
      at.along_x = at.along_y = {};
      at.along_x[0] = texels / 16;
      if (Dimensions > 1)
        at.along_y[Dimensions - 1] = -texels / static_cast<float>(m_levels[0].size[Dimensions - 1]);
    }
    auto handle = ext::create_image(m_memory, how, m_memory.get_descriptor(), queue());
    const auto *got = run([handle](const probe &at) {
      const auto point = coordinates<Dimensions>(at.point);
      return std::array{ext::sample_mipmap<sycl::float4>(handle, point, at.level),
                        ext::sample_mipmap<sycl::float4>(handle, point,
                                                         coordinates<Dimensions>(at.along_x),
                                                         coordinates<Dimensions>(at.along_y))};
    });
    ext::destroy_image_handle(handle, queue());

    const bool blends_levels = how.mipmap_filtering == linear;
    const std::string name = m_levels[0].name() + name_of(how) + (blends_levels ? " blended" : "") +
                             " from level " + std::to_string(how.min_mipmap_level_clamp);
    const double allowed =
        tolerance(m_levels[0], (how.filtering == linear ? Dimensions : 0) + blends_levels);
    const unsigned channels = m_memory.get_num_channels();
    comparison by_level("a level of " + name, allowed),
        by_gradients("gradients in " + name, allowed);
    for (int i = 0; i < probe_count; ++i) {
      const probe &at = probes()[i];
      by_level.expect(got[i][0], expected(how, at, at.level), channels, at.point);
      by_gradients.expect(got[i][1], expected(how, at, i % 7 - 1), channels, at.point);
    }
  }

  /// A level is an image of its own, too.
  void check_one_level() {
    const sampler how(mode::repeat, normalized, linear);
    auto handle = ext::create_image(m_memory.get_mip_level_mem_handle(1), how,
                                    m_levels[1].descriptor, queue());
    check_handle<float, Dimensions, false>(m_levels[1], how, handle, "level " + m_levels[1].name());
    ext::destroy_image_handle(handle, queue());
  }

private:
  static constexpr unsigned level_count = 5;

  colour expected(const sampler &how, const probe &at, double level) const {
    level = std::clamp<double>(level, how.min_mipmap_level_clamp, how.max_mipmap_level_clamp);
    level = std::min(level, level_count - 1.0);
    if (how.mipmap_filtering == nearest) level = std::round(level);
    const auto of = [&](double whole) {
      return sample(m_levels[static_cast<int>(whole)], Dimensions, how, at);
    };
    const double weight = level - std::floor(level);
    return mix(mix({}, of(std::floor(level)), 1 - weight), of(std::ceil(level)), weight);
  }

  ext::image_mem m_memory;
  std::vector<picture> m_levels;
};

template <int Dimensions> void check_mipmaps() {
  for_each_format([](const channel_kind &kind, unsigned channels) {
    if (kind.read_as != number::real) return;
    mipmap_case<Dimensions> mipmap(kind, channels);
    for (const auto filter : {nearest, linear})
      for (const auto between_levels : {nearest, linear}) {
        mipmap.check({mode::repeat, normalized, filter, between_levels, 0, 5, 0});
        mipmap.check({mode::clamp, normalized, filter, between_levels, 1, 2.75F, 1});
      }
    mipmap.check_one_level();
  });
}

/// Every texel of level k is k, so a sample says which level it came from.
void check_anisotropy_and_integer_levels() {
  const ext::image_descriptor whole({32, 32}, 1, channel_type::signed_int32,
                                    ext::image_type::mipmap, 6);
  ext::image_descriptor real = whole;
  real.channel_type = channel_type::fp32;
  const ext::image_mem integers(whole, queue()), reals(real, queue());
  for (const ext::image_mem &memory : {integers, reals})
    for (unsigned level = 0; level < 6; ++level) {
      picture flat(memory.get_descriptor().get_mip_level_desc(level));
      for (int texel = 0; texel < flat.texels(); ++texel)
        flat.write(flat.index_of(texel), 0, level);
      flat.upload(memory.get_mip_level_mem_handle(level));
    }

  // The footprint is 16 texels by 2.
  for (const auto &[anisotropy, level] : {std::pair{1.F, 4}, {2.F, 3}, {8.F, 1}, {16.F, 1}}) {
    const sampler how(mode::repeat, normalized, linear, linear, 0, 5, anisotropy);
    auto blurred = ext::create_image(reals, how, real, queue());
    auto exact = ext::create_image(integers, how, whole, queue());
    const auto *got = run([=](const probe &) {
      const sycl::float2 at(0.3F, 0.6F), along_x(0.F, 0.5F), along_y(0.0625F, 0.F);
      return sycl::float2(ext::sample_mipmap<float>(blurred, at, along_x, along_y),
                          ext::sample_mipmap<int>(exact, at, 2.75F));
    });
    comparison("anisotropy " + std::to_string(anisotropy), 1.0 / 64)
        .expect(got[0], {static_cast<double>(level), 3}, 2, index3{});
    ext::destroy_image_handle(blurred, queue());
    ext::destroy_image_handle(exact, queue());
  }
}

template <class T> void check_gather(const picture &image) {
  const ext::image_mem memory(image.descriptor, queue());
  image.upload(memory.get_handle());
  for (const sampler &how : every_sampler()) {
    const bool is_normalised = how.coordinate == normalized;
    scatter_probes(image, is_normalised);
    for (int i = 0; i < probe_count; ++i) probes()[i].texel[0] = i % image.descriptor.num_channels;
    auto handle = ext::create_image(memory, how, image.descriptor, queue());
    const auto *got = run([handle](const probe &at) {
      return ext::gather_image<sycl::vec<T, 4>>(handle, coordinates<2>(at.point), at.texel[0]);
    });
    ext::destroy_image_handle(handle, queue());

    // An NVIDIA GPU gathers these by way of 16 bits.
    const bool is_rough =
        image.kind.type == channel_type::snorm_int8 && queue().get_device().is_gpu();
    comparison gathered("gathering " + image.name() + name_of(how),
                        is_rough ? 0x1p-14 : tolerance(image, 0));
    for (int i = 0; i < probe_count; ++i) {
      const probe &at = probes()[i];
      const auto along = [&](int axis) {
        const mode each = how.addressing[axis];
        taps pair = address(at.point[axis], image.size[axis], each, is_normalised, true);
        if (each == mode::mirrored_repeat && is_normalised && std::remainder(at.point[axis], 2) < 0)
          std::swap(pair.index[0], pair.index[1]);
        return pair;
      };
      const taps x = along(0), y = along(1);
      const auto of = [&](int right, int below) {
        return image.read({x.index[right], y.index[below], 0})[at.texel[0]];
      };
      gathered.expect(got[i], {of(0, 1), of(1, 1), of(1, 0), of(0, 0)}, 4, at.point);
    }
  }
}

void check_gathers() {
  for_each_format([](const channel_kind &kind, unsigned channels) {
    const picture image({{7, 5}, channels, kind.type, ext::image_type::gather});
    if (kind.read_as == number::real)
      check_gather<float>(image);
    else if (kind.read_as == number::signed_integer)
      check_gather<int>(image);
    else
      check_gather<unsigned>(image);
  });
}

struct pair_of_shorts {
  short first, second;
  short operator[](unsigned index) const { return index == 0 ? first : second; }
};

/// Also, each work-item here has a handle of its own.
template <class Data, class Hint = Data>
void check_result_type(channel_type type, unsigned channels, double allowed) {
  const ext::image_descriptor descriptor({7, 5}, channels, type);
  const picture images[] = {picture(descriptor), picture(descriptor)};
  const ext::image_mem memories[] = {{descriptor, queue()}, {descriptor, queue()}};
  const sampler how(mode::clamp_to_edge, unnormalized, nearest);
  std::array<ext::sampled_image_handle, 2> handles;
  for (const int which : {0, 1}) {
    images[which].upload(memories[which].get_handle());
    handles[which] = ext::create_image(memories[which], how, descriptor, queue());
  }
  scatter_probes(images[0], false);
  const auto *got = run([handles](const probe &at) {
    return ext::sample_image<Data, Hint>(handles[at.texel[0] % 2], coordinates<2>(at.point));
  });
  comparison results("the result type for " + images[0].name(), allowed);
  for (int i = 0; i < probe_count; ++i) {
    const probe &at = probes()[i];
    results.expect(got[i], sample(images[at.texel[0] % 2], 2, how, at), channels, at.point);
  }
  for (auto &handle : handles) ext::destroy_image_handle(handle, queue());
}

} // namespace

int main() {
  require(sycl::aspect::ext_oneapi_bindless_images);
  check_geometry<1, false>();
  check_geometry<2, false>();
  check_geometry<3, false>();
  check_geometry<1, true>();
  check_geometry<2, true>();
  check_mipmaps<1>();
  check_mipmaps<2>();
  check_mipmaps<3>();
  check_anisotropy_and_integer_levels();
  check_gathers();
  if (queue().get_device().has(sycl::aspect::fp16))
    check_result_type<sycl::half2>(channel_type::unorm_int8, 2, 0x1p-12);
  check_result_type<sycl::uchar4>(channel_type::unsigned_int8, 4, 0);
  check_result_type<pair_of_shorts, sycl::short2>(channel_type::signed_int16, 2, 0);
  CHECK_EQ(failed_cases, 0);
}
