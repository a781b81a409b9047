// What sampled and unsampled images share. To the runtime, an image is a buffer of bytes.
#pragma once

#include <sheaf/abi/plain_images.hpp>
#include <sycl/detail/host_storage.hpp>
#include <sycl/image_enums.hpp>

namespace sycl {

using image_allocator = buffer_allocator<std::byte>;

template <int Dimensions = 1, class AllocatorT = image_allocator> class unsampled_image;
template <int Dimensions = 1, class AllocatorT = image_allocator> class sampled_image;

namespace detail {

/// Checks the arguments of an image's constructor. Unused sizes are 1, a pitch of 0 asks for the
/// tightest, and `sampler` may be null. The result points at no memory.
SHEAF_EXPORT sheaf::abi::plain_image describe_image(image_format format, int dimensions,
                                                    const std::size_t (&size)[3],
                                                    const std::size_t (&pitch_bytes)[2],
                                                    const image_sampler *sampler);

/// A constructor's host memory. `Void` is const if the image cannot be written.
template <class Void> struct image_source : owned_host_data<Void> {
  using owned_host_data<Void>::owned_host_data;
  image_source(Void *borrowed) noexcept : owned_host_data<Void>(private_tag(), borrowed) {}
};

/// A line has no pitch, so no argument converts to this.
struct no_pitch {
  explicit no_pitch(private_tag);
};
template <int Dimensions>
using image_pitch = std::conditional_t<Dimensions == 1, no_pitch, range<Dimensions - 1>>;

template <int Dimensions> class texel_view;

template <int Dimensions, class AllocatorT> class image_object : public memory_object<Dimensions> {
  static_assert(sizeof(typename AllocatorT::value_type) == 1,
                "an image's allocator must allocate bytes");

public:
  image_pitch<Dimensions> get_pitch() const {
    static_assert(Dimensions > 1, "an image with one dimension has no pitch");
    if constexpr (Dimensions == 2)
      return {m_layout.texels.row_pitch_bytes};
    else
      return {m_layout.texels.row_pitch_bytes, m_layout.texels.slice_pitch_bytes};
  }
  std::size_t byte_size() const noexcept {
    return m_layout.texels.slice_pitch_bytes * m_layout.texels.depth;
  }
  AllocatorT get_allocator() const { return m_allocator; }

protected:
  template <class Void>
  image_object(const image_source<Void> &data, image_format format, const image_sampler *sampler,
               const range<Dimensions> &extent,
               [[maybe_unused]] const image_pitch<Dimensions> *pitch, const AllocatorT &allocator,
               const property_list &properties)
      : memory_object<Dimensions>(nullptr, extent), m_allocator(allocator) {
    std::size_t size[3] = {1, 1, 1}, pitch_bytes[2] = {0, 0};
    for (int d = 0; d < Dimensions; ++d) size[d] = extent[d];
    if constexpr (Dimensions > 1)
      for (int d = 0; pitch && d < Dimensions - 1; ++d) pitch_bytes[d] = (*pitch)[d];
    m_layout = describe_image(format, Dimensions, size, pitch_bytes, sampler);

    constexpr bool is_read_only = std::is_const_v<Void>;
    this->m_impl = make_buffer({m_layout.texels.slice_pitch_bytes, m_layout.texels.depth, 1},
                               {1,
                                alignof(std::uint32_t),
                                is_read_only,
                                {data.first, !is_read_only},
                                erase_allocator(allocator)},
                               properties);
    keep_alive(*this->m_impl, data.owner);
  }

private:
  friend texel_view<Dimensions>;

  sheaf::abi::plain_image m_layout;
  AllocatorT m_allocator;
};

} // namespace detail
} // namespace sycl
