// Turns a kernel's coordinate and colour types into calls of <sheaf/abi/images.hpp>.
#pragma once

#include <sheaf/abi/images.hpp>
#include <sycl/half_type.hpp>
#include <sycl/vec.hpp>

namespace sycl::detail {

/// A number or a vec, as a list of elements.
template <class T> struct texel_parts {
  using element = T;
  static constexpr int count = 1;
  template <class Whole> static Whole &at(Whole &whole, int) { return whole; }
};
template <class T, int N> struct texel_parts<vec<T, N>> {
  using element = T;
  static constexpr int count = N;
  template <class Whole> static auto &at(Whole &whole, int index) { return whole[index]; }
};

/// How the device library sees a colour. Any other type than the extension's "recognized standard
/// types" is just bytes.
template <class T> struct colour_type {
  using element = typename texel_parts<T>::element;
  static constexpr bool is_real = std::is_same_v<element, float> || std::is_same_v<element, half>;
  static constexpr bool is_standard =
      (is_real || std::is_integral_v<element>) && sizeof(element) <= 4;

  static constexpr auto encoding = is_real ? sheaf::abi::channel_encoding::floating
                                   : std::is_signed_v<element>
                                       ? sheaf::abi::channel_encoding::signed_int
                                       : sheaf::abi::channel_encoding::unsigned_int;
  static constexpr std::uint32_t element_bytes = is_standard          ? sizeof(element)
                                                 : sizeof(T) % 4 == 0 ? 4
                                                                      : 2 - sizeof(T) % 2;
  static constexpr std::uint32_t count =
      is_standard ? texel_parts<T>::count : sizeof(T) / element_bytes;

  static_assert(count <= 4, "a texel has up to four channels, of up to 32 bits each");
  static_assert(std::is_trivially_copyable_v<T>, "a texel's type must be trivially copyable");
};

template <class Data, class Hint> struct hinted_colour {
  using type = std::conditional_t<colour_type<Data>::is_standard, Data, Hint>;
  static_assert(sizeof(type) == sizeof(Data),
                "the hint must be as large as the type it stands for");
};

template <class Coords, bool Layered> struct texel_access {
  using position = sheaf::abi::image_position;
  using axes = texel_parts<Coords>;
  static_assert(axes::count <= (Layered ? 2 : 3),
                "an image has up to three coordinates, and an array's layers up to two");
  static constexpr auto geometry =
      static_cast<sheaf::abi::image_geometry>(axes::count - 1 + (Layered ? 3 : 0));

  template <class T> static void spread(const Coords &coords, T (&into)[3]) {
    for_each_index<axes::count>([&](int axis) { into[axis] = axes::at(coords, axis); });
  }

  static position texel(const Coords &coords, unsigned layer) {
    static_assert(std::is_integral_v<typename axes::element>,
                  "fetching and writing take integer coordinates");
    position at{};
    spread(coords, at.texel);
    at.layer = layer;
    return at;
  }

  static position point(const Coords &coords, unsigned layer) {
    static_assert(std::is_same_v<typename axes::element, float>,
                  "sampling takes float coordinates");
    position at{};
    spread(coords, at.point);
    at.layer = layer;
    return at;
  }

  template <class Data, class Hint, sheaf::abi::image_read How>
  static Data read(std::uint64_t handle, const position &at) {
    using Colour = typename hinted_colour<Data, Hint>::type;
    using colour = colour_type<Colour>;
    static_assert(colour::is_standard,
                  "to read a type of your own, name a number or a vec of its size as the hint");
    std::uint32_t channels[4];
    __sheaf_image_read(handle, geometry, How, colour::is_real, &at, channels);
    Colour result{};
    for_each_index<colour::count>([&](int index) {
      using Channel = std::conditional_t<colour::is_real, float, std::uint32_t>;
      texel_parts<Colour>::at(result, index) =
          static_cast<typename colour::element>(sycl::bit_cast<Channel>(channels[index]));
    });
    return sycl::bit_cast<Data>(result);
  }

  template <class Data, class Hint>
  static Data load(std::uint64_t handle, const Coords &coords, unsigned layer) {
    using colour = colour_type<typename hinted_colour<Data, Hint>::type>;
    const position at = texel(coords, layer);
    std::uint32_t words[4];
    __sheaf_image_load(handle, geometry, colour::encoding, colour::element_bytes, colour::count,
                       &at, words);
    unsigned char bytes[sizeof(Data)];
    __builtin_memcpy(bytes, words, sizeof bytes);
    return sycl::bit_cast<Data>(bytes);
  }

  template <class Data>
  static void store(std::uint64_t handle, const Coords &coords, unsigned layer, const Data &value) {
    using colour = colour_type<Data>;
    const position at = texel(coords, layer);
    std::uint32_t words[4] = {};
    __builtin_memcpy(words, &value, colour::element_bytes * colour::count);
    __sheaf_image_store(handle, geometry, colour::encoding, colour::element_bytes, colour::count,
                        &at, words);
  }
};

} // namespace sycl::detail
