// SYCL 1.2.1's images: an unsampled image whose reads may each bring a sampler.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/image.hpp>

namespace sycl {
namespace detail {

/// Throws errc::feature_not_supported unless SYCL 2020 has the format too.
SHEAF_EXPORT image_format format_of(image_channel_order order, image_channel_type type);
/// For real channels, in three dimensions.
SHEAF_EXPORT sheaf::abi::image_sampler describe_sampler(const image_sampler &given);

template <class DataT, int Dimensions> class sampling_view;

} // namespace detail

class sampler {
public:
  sampler(coordinate_normalization_mode coordinate, addressing_mode addressing,
          filtering_mode filtering, const property_list & = {})
      : m_given{addressing, coordinate, filtering}, m_described(detail::describe_sampler(m_given)) {
  }

  addressing_mode get_addressing_mode() const { return m_given.addressing; }
  filtering_mode get_filtering_mode() const { return m_given.filtering; }
  coordinate_normalization_mode get_coordinate_normalization_mode() const {
    return m_given.coordinate;
  }

private:
  template <class, int> friend class detail::sampling_view;

  image_sampler m_given;
  sheaf::abi::image_sampler m_described;
};

template <int Dimensions = 1, class AllocatorT = image_allocator>
class image : public unsampled_image<Dimensions, AllocatorT> {
  using base = unsampled_image<Dimensions, AllocatorT>;

public:
  // `rest` is any of a pitch, an allocator and properties, in that order.
  template <class... Rest>
  image(image_channel_order order, image_channel_type type, const range<Dimensions> &size,
        const Rest &...rest)
      : base(detail::format_of(order, type), size, rest...) {}
  template <class... Rest>
  image(detail::image_source<void> data, image_channel_order order, image_channel_type type,
        const range<Dimensions> &size, const Rest &...rest)
      : base(data, detail::format_of(order, type), size, rest...) {}
  template <class T, class... Rest>
  image(const T *data, image_channel_order order, image_channel_type type,
        const range<Dimensions> &size, const Rest &...rest)
      : base(const_cast<T *>(data), detail::format_of(order, type), size, rest...) {
    this->set_final_data(nullptr);
  }
  /// Without it, the one above would take writable data too.
  template <class T, class... Rest>
  image(T *data, image_channel_order order, image_channel_type type, const range<Dimensions> &size,
        const Rest &...rest)
      : base(data, detail::format_of(order, type), size, rest...) {}

  std::size_t get_count() const { return this->size(); }
  std::size_t get_size() const { return this->byte_size(); }

  template <class DataT, access_mode Mode>
  accessor<DataT, Dimensions, Mode, target::image> get_access(handler &group) {
    return {*this, group};
  }
  template <class DataT, access_mode Mode>
  accessor<DataT, Dimensions, Mode, target::host_image> get_access() {
    return {*this};
  }
};

namespace detail {

template <class DataT, int Dimensions>
class sampling_view : public image_accessor_interface<DataT, Dimensions, access_mode::read, true> {
public:
  sampling_view(const texel_view<Dimensions> &view, const sampler &how)
      : sampling_view::image_accessor_interface(view) {
    sheaf::abi::image_sampler &own = this->m_image.sampler = how.m_described;
    own.linear &= colour_type<std::remove_const_t<DataT>>::is_real;
    for (int axis = Dimensions; axis < 3; ++axis)
      own.addressing[axis] = sheaf::abi::image_addressing::edge;
  }
};

/// `Unsampled` is SYCL 2020's accessor, for a command group or for the host.
template <class Unsampled, class DataT, int Dimensions>
class legacy_image_accessor : public Unsampled {
public:
  using Unsampled::read;
  using Unsampled::Unsampled;

  template <class CoordT> DataT read(const CoordT &coords, const sampler &how) const noexcept {
    // Integer coordinates name a texel, whose centre is half a texel on.
    constexpr float centre = std::is_integral_v<element_t<CoordT>> ? 0.5F : 0;
    return sampling_view<DataT, Dimensions>(*this, how)
        .read(generate<with_element_t<CoordT, float>>(
            [&](int i) { return static_cast<float>(element_at(coords, i)) + centre; }));
  }

  std::size_t get_count() const noexcept { return this->size(); }
  range<Dimensions> get_range() const noexcept {
    const sheaf::abi::software_level &texels = this->m_image.texels;
    const std::size_t sides[] = {texels.width, texels.height, texels.depth};
    range<Dimensions> result;
    for (int d = 0; d < Dimensions; ++d) result[d] = sides[d];
    return result;
  }
};

} // namespace detail

#define SHEAF_LEGACY_IMAGE_ACCESSOR(where, Unsampled)                                              \
  template <class DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>      \
  class accessor<DataT, Dimensions, Mode, target::where, IsPlaceholder>                            \
      : public detail::legacy_image_accessor<Unsampled<DataT, Dimensions, Mode>, DataT,            \
                                             Dimensions> {                                         \
    using base = typename accessor::legacy_image_accessor;                                         \
                                                                                                   \
  public:                                                                                          \
    using base::base;                                                                              \
  };
// NOLINTBEGIN(bugprone-macro-parentheses)
SHEAF_LEGACY_IMAGE_ACCESSOR(image, unsampled_image_accessor)
SHEAF_LEGACY_IMAGE_ACCESSOR(host_image, host_unsampled_image_accessor)
// NOLINTEND(bugprone-macro-parentheses)
#undef SHEAF_LEGACY_IMAGE_ACCESSOR

} // namespace sycl
