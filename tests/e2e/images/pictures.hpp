// Images on the host, with the conversions of OpenCL's specification in double precision.
#pragma once

#include "check.hpp"
#include "shared_array.hpp"

#include <random>

namespace test {

namespace ext = sycl::ext::oneapi::experimental;
using channel_type = sycl::image_channel_type;
using colour = std::array<double, 4>;
using index3 = std::array<int, 3>;

enum class number { real, signed_integer, unsigned_integer };

struct channel_kind {
  const char *name;
  channel_type type;
  int bytes;
  number read_as;
  /// The range of the stored integer; both zero for floating point.
  double lowest, highest;

  bool is_normalised() const { return read_as == number::real && highest != 0; }
};

inline constexpr channel_kind channel_kinds[] = {
    {"snorm_int8", channel_type::snorm_int8, 1, number::real, -128, 127},
    {"snorm_int16", channel_type::snorm_int16, 2, number::real, -32768, 32767},
    {"unorm_int8", channel_type::unorm_int8, 1, number::real, 0, 255},
    {"unorm_int16", channel_type::unorm_int16, 2, number::real, 0, 65535},
    {"signed_int8", channel_type::signed_int8, 1, number::signed_integer, -128, 127},
    {"signed_int16", channel_type::signed_int16, 2, number::signed_integer, -32768, 32767},
    {"signed_int32", channel_type::signed_int32, 4, number::signed_integer, INT_MIN, INT_MAX},
    {"unsigned_int8", channel_type::unsigned_int8, 1, number::unsigned_integer, 0, 255},
    {"unsigned_int16", channel_type::unsigned_int16, 2, number::unsigned_integer, 0, 65535},
    {"unsigned_int32", channel_type::unsigned_int32, 4, number::unsigned_integer, 0, UINT_MAX},
    {"fp16", channel_type::fp16, 2, number::real, 0, 0},
    {"fp32", channel_type::fp32, 4, number::real, 0, 0}};

inline const channel_kind &kind_of(channel_type type) {
  return *std::find_if(std::begin(channel_kinds), std::end(channel_kinds),
                       [&](const channel_kind &kind) { return kind.type == type; });
}

inline double random_between(double low, double high) {
  static std::mt19937 engine(7); // NOLINT(bugprone-random-generator-seed): failures must repeat
  return std::uniform_real_distribution<double>(low, high)(engine);
}

/// Sizes are odd and differ, so that neither a wrong pitch nor swapped axes go unnoticed.
inline ext::image_descriptor describe(int dimensions, bool layered, const channel_kind &kind,
                                      unsigned channels) {
  return {sycl::range<3>(7, dimensions > 1 ? 5 : 0, dimensions > 2 ? 3 : 0),
          channels,
          kind.type,
          layered ? ext::image_type::array : ext::image_type::standard,
          1,
          layered ? 3U : 1U};
}

/// Calls `action(kind, channels)` for every format that the device has.
template <class Action> void for_each_format(Action action) {
  for (const channel_kind &kind : channel_kinds)
    for (const unsigned channels : {1, 2, 3, 4})
      if (channels != 3 ||
          ext::is_image_handle_supported<ext::sampled_image_handle>(
              describe(2, false, kind, 3), ext::image_memory_handle_type::opaque_handle, queue()))
        action(kind, channels);
}

/// Packed texels. It starts with noise: floats between -1 and 1, and any integers.
class picture {
public:
  explicit picture(const ext::image_descriptor &descriptor)
      : descriptor(descriptor), kind(kind_of(descriptor.channel_type)),
        size{static_cast<int>(descriptor.width), std::max<int>(descriptor.height, 1),
             std::max<int>(descriptor.depth, descriptor.array_size)},
        bytes(static_cast<std::size_t>(texels()) * descriptor.num_channels * kind.bytes) {
    for (unsigned char &byte : bytes) byte = static_cast<unsigned char>(random_between(0, 256));
    if (kind.highest != 0) return;
    for (int texel = 0; texel < texels(); ++texel)
      for (unsigned channel = 0; channel < descriptor.num_channels; ++channel)
        write(index_of(texel), channel, random_between(-1, 1));
  }

  int texels() const { return size[0] * size[1] * size[2]; }
  index3 index_of(int texel) const {
    return {texel % size[0], texel / size[0] % size[1], texel / size[0] / size[1]};
  }

  /// Zero outside.
  colour read(index3 at) const {
    colour result{};
    for (int axis = 0; axis < 3; ++axis)
      if (at[axis] < 0 || at[axis] >= size[axis]) return result;
    for (unsigned channel = 0; channel < descriptor.num_channels; ++channel)
      result[channel] = decode(offset_of(at, channel));
    return result;
  }

  void write(index3 at, unsigned channel, double value) {
    const auto store = [&](auto stored) {
      std::memcpy(&bytes[offset_of(at, channel)], &stored, kind.bytes);
    };
    if (kind.type == channel_type::fp32) return store(static_cast<float>(value));
    if (kind.type == channel_type::fp16) return store(sycl::half(value));
    if (kind.is_normalised())
      value = std::isnan(value) ? 0 : static_cast<float>(std::max(value, -1.0) * kind.highest);
    store(std::llrint(std::clamp(value, kind.lowest, kind.highest)));
  }

  std::string name() const {
    return std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" + std::to_string(size[2]) +
           (descriptor.array_size > 1 ? " layers of " : " of ") +
           std::to_string(descriptor.num_channels) + " " + kind.name;
  }

  void upload(ext::image_mem_handle to) const {
    queue().ext_oneapi_copy(bytes.data(), to, descriptor).wait();
  }
  void download(ext::image_mem_handle from) {
    queue().ext_oneapi_copy(from, bytes.data(), descriptor).wait();
  }

  ext::image_descriptor descriptor;
  channel_kind kind;
  index3 size;
  std::vector<unsigned char> bytes;

private:
  std::size_t offset_of(index3 at, unsigned channel) const {
    const std::size_t texel = (at[2] * size[1] + at[1]) * size[0] + at[0];
    return (texel * descriptor.num_channels + channel) * kind.bytes;
  }

  double decode(std::size_t offset) const {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &bytes[offset], kind.bytes);
    if (kind.type == channel_type::fp32) return sycl::bit_cast<float>(bits);
    if (kind.type == channel_type::fp16)
      return static_cast<float>(sycl::bit_cast<sycl::half>(static_cast<std::uint16_t>(bits)));
    const double integer = bits > kind.highest ? bits + 2 * kind.lowest : bits;
    return kind.is_normalised() ? std::max(integer / kind.highest, -1.0) : integer;
  }
};

/// What a kernel passes for that many coordinates.
template <int Dimensions, class T> auto coordinates(const std::array<T, 3> &all) {
  if constexpr (Dimensions == 1)
    return all[0];
  else if constexpr (Dimensions == 2)
    return sycl::vec<T, 2>(all[0], all[1]);
  else
    return sycl::vec<T, 3>(all[0], all[1], all[2]);
}

/// OpenCL allows 1.5 ULP for a normalised channel, and nothing for any other.
inline double conversion_tolerance(const channel_kind &kind) {
  return kind.is_normalised() ? 1.5 * FLT_EPSILON / 2 : 0;
}

inline int failed_cases = 0;

/// Compares one case's values, and reports its worst. Later cases still run.
class comparison {
public:
  comparison(std::string name, double tolerance) : m_name(std::move(name)), m_worst(tolerance) {}
  comparison(const comparison &) = delete;
  ~comparison() {
    if (m_report.empty()) return;
    std::cerr << m_name << ": " << m_report << '\n';
    ++failed_cases;
  }

  template <class Got, class Place>
  void expect(const Got &got, const colour &want, unsigned channels, const Place &at) {
    for (unsigned channel = 0; channel < channels; ++channel) {
      const double seen = got[channel], wanted = want[channel];
      if (seen == wanted || (std::isnan(seen) && std::isnan(wanted))) continue;
      if (std::abs(seen - wanted) <= m_worst) continue;
      m_worst = std::abs(seen - wanted);
      std::ostringstream text;
      text << std::setprecision(10) << "channel " << channel << " at (" << at[0] << ", " << at[1]
           << ", " << at[2] << ") is " << seen << ", want " << wanted;
      m_report = text.str();
    }
  }

private:
  std::string m_name, m_report;
  double m_worst;
};

} // namespace test
