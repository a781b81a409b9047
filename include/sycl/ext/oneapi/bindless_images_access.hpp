// Handles to bindless images, and what a kernel can do with them.
#pragma once

#include <sycl/detail/texel_access.hpp>

namespace sycl::ext::oneapi::experimental {

struct unsampled_image_handle {
  using raw_image_handle_type = std::uint64_t;
  unsampled_image_handle() = default;
  unsampled_image_handle(raw_image_handle_type raw) : raw_handle(raw) {}
  raw_image_handle_type raw_handle = 0;
};

struct sampled_image_handle {
  using raw_image_handle_type = std::uint64_t;
  sampled_image_handle() = default;
  sampled_image_handle(raw_image_handle_type raw) : raw_handle(raw) {}
  raw_image_handle_type raw_handle = 0;
};

template <class Data, class Hint = Data, class Coords>
Data fetch_image(const unsampled_image_handle &image, const Coords &coords) {
  return sycl::detail::texel_access<Coords, false>::template load<Data, Hint>(image.raw_handle,
                                                                              coords, 0);
}
template <class Data, class Hint = Data, class Coords>
Data fetch_image_array(const unsampled_image_handle &image, const Coords &coords, unsigned layer) {
  return sycl::detail::texel_access<Coords, true>::template load<Data, Hint>(image.raw_handle,
                                                                             coords, layer);
}

template <class Data, class Coords>
void write_image(unsampled_image_handle image, const Coords &coords, const Data &colour) {
  sycl::detail::texel_access<Coords, false>::store(image.raw_handle, coords, 0, colour);
}
template <class Data, class Coords>
void write_image_array(unsampled_image_handle image, const Coords &coords, unsigned layer,
                       const Data &colour) {
  sycl::detail::texel_access<Coords, true>::store(image.raw_handle, coords, layer, colour);
}

template <class Data, class Hint = Data, class Coords>
Data fetch_image(const sampled_image_handle &image, const Coords &coords) {
  using access = sycl::detail::texel_access<Coords, false>;
  return access::template read<Data, Hint, sheaf::abi::image_read::fetch>(image.raw_handle,
                                                                          access::texel(coords, 0));
}
template <class Data, class Hint = Data, class Coords>
Data fetch_image_array(const sampled_image_handle &image, const Coords &coords, unsigned layer) {
  using access = sycl::detail::texel_access<Coords, true>;
  return access::template read<Data, Hint, sheaf::abi::image_read::fetch>(
      image.raw_handle, access::texel(coords, layer));
}

template <class Data, class Hint = Data, class Coords>
Data sample_image(const sampled_image_handle &image, const Coords &coords) {
  using access = sycl::detail::texel_access<Coords, false>;
  return access::template read<Data, Hint, sheaf::abi::image_read::sample>(
      image.raw_handle, access::point(coords, 0));
}
template <class Data, class Hint = Data, class Coords>
Data sample_image_array(const sampled_image_handle &image, const Coords &coords, unsigned layer) {
  using access = sycl::detail::texel_access<Coords, true>;
  return access::template read<Data, Hint, sheaf::abi::image_read::sample>(
      image.raw_handle, access::point(coords, layer));
}

template <class Data, class Hint = Data, class Coords>
Data sample_mipmap(const sampled_image_handle &image, const Coords &coords, float level) {
  using access = sycl::detail::texel_access<Coords, false>;
  sheaf::abi::image_position at = access::point(coords, 0);
  at.level = level;
  return access::template read<Data, Hint, sheaf::abi::image_read::at_level>(image.raw_handle, at);
}
template <class Data, class Hint = Data, class Coords>
Data sample_mipmap(const sampled_image_handle &image, const Coords &coords, const Coords &along_x,
                   const Coords &along_y) {
  using access = sycl::detail::texel_access<Coords, false>;
  sheaf::abi::image_position at = access::point(coords, 0);
  access::spread(along_x, at.gradient_x);
  access::spread(along_y, at.gradient_y);
  return access::template read<Data, Hint, sheaf::abi::image_read::by_gradients>(image.raw_handle,
                                                                                 at);
}

/// `Coords` is a parameter only so that no vec is instantiated until this is used.
template <class Data, class Coords = float2>
Data gather_image(const sampled_image_handle &image, const std::decay_t<Coords> &coords,
                  unsigned channel) {
  static_assert(sizeof(Data) == 16, "a gather returns a float4, an int4 or a uint4");
  using access = sycl::detail::texel_access<Coords, false>;
  sheaf::abi::image_position at = access::point(coords, 0);
  at.channel = channel;
  return access::template read<Data, Data, sheaf::abi::image_read::gather>(image.raw_handle, at);
}

// No device has aspect::ext_oneapi_cubemap, so no handle that these could be given exists.
template <class Data, class Hint = Data>
Data fetch_cubemap(const unsampled_image_handle &, const int2 &, unsigned) {
  __builtin_trap();
}
template <class Data, class Hint = Data>
Data sample_cubemap(const sampled_image_handle &, const float3 &) {
  __builtin_trap();
}
template <class Data> void write_cubemap(unsampled_image_handle, const int2 &, int, const Data &) {
  __builtin_trap();
}

} // namespace sycl::ext::oneapi::experimental
