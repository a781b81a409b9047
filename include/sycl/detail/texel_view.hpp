// The state of an accessor to an image, and what it can do with the texels.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/detail/image_object.hpp>
#include <sycl/detail/texel_access.hpp>

namespace sycl::detail {

/// Throws unless both the accessor's colours and the image's channels are real, or neither.
SHEAF_EXPORT void check_colour_type(const sheaf::abi::plain_image &image, bool is_real);

template <int Dimensions> class texel_view {
public:
  std::size_t size() const noexcept {
    return std::size_t{m_image.texels.width} * m_image.texels.height * m_image.texels.depth;
  }

  template <class Property> bool has_property() const noexcept {
    return std::is_same_v<Property, property::no_init> && (m_flags & access_has_no_init) != 0;
  }
  template <class Property> Property get_property() const {
    return accessor_property<Property>(m_flags);
  }

  friend bool operator==(const texel_view &a, const texel_view &b) noexcept {
    return a.m_identity == b.m_identity;
  }
  friend bool operator!=(const texel_view &a, const texel_view &b) noexcept { return !(a == b); }

protected:
  friend accessor_access;

  template <class AllocatorT>
  texel_view(const image_object<Dimensions, AllocatorT> &source, access_mode mode, bool is_real,
             const property_list &properties)
      : m_image(source.m_layout), m_buffer(impl_access::get(source).get()),
        m_identity(new_accessor_identity()) {
    check_colour_type(m_image, is_real);
    // The bytes between rows are not the image's to discard.
    const bool is_dense = size() * m_image.format.bytes() == source.byte_size();
    m_flags = access_flags_of(mode, properties, is_dense);
  }

  void open(handler &group, image_target where) {
    if (where == image_target::host_task) m_flags |= access_from_host;
    point_at(require_access(group, {m_buffer, m_identity, m_flags}));
  }

  /// Returns what `acquire_on_host` does.
  std::shared_ptr<void> open_on_host() {
    std::shared_ptr<void> lease = acquire_on_host({m_buffer, m_identity, m_flags});
    point_at(lease.get());
    return lease;
  }

  void bind_copy() noexcept {
    if (!sheaf::on_device()) point_at(bind_copied_accessor(m_identity));
  }

  sheaf::abi::plain_image m_image;

private:
  void point_at(void *first) noexcept {
    if (first) m_image.texels.first = static_cast<std::byte *>(first);
  }

  buffer_impl *m_buffer;
  accessor_identity m_identity;
  std::uint32_t m_flags;
};

/// The four kinds of image accessor differ from this only in their constructors.
template <class DataT, int Dimensions, access_mode Mode, bool IsSampled>
class image_accessor_interface : public texel_view<Dimensions> {
  using colour = std::remove_const_t<DataT>;
  using element = typename texel_parts<colour>::element;
  static constexpr bool is_real = colour_type<colour>::is_real;
  using channel = std::conditional_t<is_real, float, element>;
  static_assert(texel_parts<colour>::count == 4 && colour_type<colour>::is_standard &&
                    sizeof(channel) == 4,
                "an image accessor's type must be int4, uint4, float4 or half4");
  static_assert(Mode == access_mode::read || !std::is_const_v<DataT>,
                "an accessor to const elements must have access_mode::read");

public:
  using value_type = accessed_value<DataT, Mode>;
  using reference = value_type &;
  using const_reference = const DataT &;

  template <class CoordT> DataT read(const CoordT &coords) const noexcept {
    static_assert(Mode != access_mode::write, "this accessor cannot read");
    std::conditional_t<IsSampled, float, std::int32_t> at[3] = {};
    spread(coords, at);
    std::uint32_t channels[4];
    if constexpr (IsSampled)
      sheaf_plain_image_sample(
          &this->m_image, static_cast<sheaf::abi::image_geometry>(Dimensions - 1), at, channels);
    else
      sheaf_plain_image_fetch(&this->m_image, at, channels);
    const auto get = [&](int index) {
      return static_cast<element>(__builtin_bit_cast(channel, channels[index]));
    };
    return colour(get(0), get(1), get(2), get(3));
  }

  template <class CoordT> void write(const CoordT &coords, const DataT &value) const {
    static_assert(Mode != access_mode::read, "this accessor cannot write");
    std::int32_t at[3] = {};
    spread(coords, at);
    const auto get = [&](int index) {
      return __builtin_bit_cast(std::uint32_t, static_cast<channel>(value[index]));
    };
    const std::uint32_t channels[4] = {get(0), get(1), get(2), get(3)};
    sheaf_plain_image_store(&this->m_image, at, channels);
  }

protected:
  template <class AllocatorT>
  image_accessor_interface(const image_object<Dimensions, AllocatorT> &source,
                           const property_list &properties)
      : texel_view<Dimensions>(source, Mode, is_real, properties) {}
  explicit image_accessor_interface(const texel_view<Dimensions> &view) noexcept
      : texel_view<Dimensions>(view) {}

private:
  template <class CoordT, class Number> static void spread(const CoordT &coords, Number (&at)[3]) {
    using axes = texel_parts<CoordT>;
    static_assert(axes::count == Dimensions || (Dimensions == 3 && axes::count == 4),
                  "the coordinates must have one element for each dimension, or 4 for three");
    static_assert(std::is_integral_v<typename axes::element> != IsSampled,
                  "a sampled image takes float coordinates, and an unsampled one int coordinates");
    at[0] = static_cast<Number>(axes::at(coords, 0));
    if constexpr (Dimensions > 1) at[1] = static_cast<Number>(axes::at(coords, 1));
    if constexpr (Dimensions > 2) at[2] = static_cast<Number>(axes::at(coords, 2));
  }
};

/// Read-only accessors convert between the const and the plain spelling of their type.
template <class From, class To, access_mode Mode>
using if_colour_converts =
    std::enable_if_t<std::is_same_v<const From, const To> && Mode == access_mode::read, int>;

} // namespace sycl::detail
