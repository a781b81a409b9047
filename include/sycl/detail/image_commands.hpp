// The commands of sycl_ext_oneapi_bindless_images, which a handler and a queue both have.
// Offsets and extents are {x, y, z} in texels. Pitches are in bytes. Host memory has no gaps.
#pragma once

#include <sycl/detail/library.hpp>
#include <sycl/range.hpp>

#include <cstdint>

namespace sycl::ext::oneapi::experimental {
struct external_semaphore;
struct image_descriptor;
struct image_mem_handle;
} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// A handler is given its dependencies apart.
struct no_dependencies {};

/// The library defines the members, for those two owners.
template <class Owner, class Result, class After> class SHEAF_EXPORT image_commands {
  using image = ext::oneapi::experimental::image_mem_handle;
  using descriptor = const ext::oneapi::experimental::image_descriptor &;
  using semaphore = const ext::oneapi::experimental::external_semaphore &;

public:
  // From the host to an image, and back.
  Result ext_oneapi_copy(const void *from, image to, descriptor to_shape, After = {});
  Result ext_oneapi_copy(const void *from, range<3> from_offset, range<3> from_extent, image to,
                         range<3> to_offset, descriptor to_shape, range<3> size, After = {});
  Result ext_oneapi_copy(image from, void *to, descriptor from_shape, After = {});
  Result ext_oneapi_copy(image from, range<3> from_offset, descriptor from_shape, void *to,
                         range<3> to_offset, range<3> to_extent, range<3> size, After = {});

  // Between the host and pitched USM, either way.
  Result ext_oneapi_copy(const void *from, void *to, descriptor usm_shape, std::size_t usm_pitch,
                         After = {});
  Result ext_oneapi_copy(const void *from, range<3> from_offset, void *to, range<3> to_offset,
                         descriptor usm_shape, std::size_t usm_pitch, range<3> host_extent,
                         range<3> size, After = {});

  // Among images and pitched USM.
  Result ext_oneapi_copy(image from, descriptor from_shape, image to, descriptor to_shape,
                         After = {});
  Result ext_oneapi_copy(image from, range<3> from_offset, descriptor from_shape, image to,
                         range<3> to_offset, descriptor to_shape, range<3> size, After = {});
  Result ext_oneapi_copy(image from, descriptor from_shape, void *to, descriptor to_shape,
                         std::size_t to_pitch, After = {});
  Result ext_oneapi_copy(image from, range<3> from_offset, descriptor from_shape, void *to,
                         range<3> to_offset, descriptor to_shape, std::size_t to_pitch,
                         range<3> size, After = {});
  Result ext_oneapi_copy(const void *from, descriptor from_shape, std::size_t from_pitch, image to,
                         descriptor to_shape, After = {});
  Result ext_oneapi_copy(const void *from, range<3> from_offset, descriptor from_shape,
                         std::size_t from_pitch, image to, range<3> to_offset, descriptor to_shape,
                         range<3> size, After = {});
  Result ext_oneapi_copy(const void *from, descriptor from_shape, std::size_t from_pitch, void *to,
                         descriptor to_shape, std::size_t to_pitch, After = {});
  Result ext_oneapi_copy(const void *from, range<3> from_offset, descriptor from_shape,
                         std::size_t from_pitch, void *to, range<3> to_offset, descriptor to_shape,
                         std::size_t to_pitch, range<3> size, After = {});

  // These throw errc::feature_not_supported.
  Result ext_oneapi_wait_external_semaphore(semaphore, After = {});
  Result ext_oneapi_wait_external_semaphore(semaphore, std::uint64_t value, After = {});
  Result ext_oneapi_signal_external_semaphore(semaphore, After = {});
  Result ext_oneapi_signal_external_semaphore(semaphore, std::uint64_t value, After = {});

private:
  Owner &owner() { return static_cast<Owner &>(*this); }
};

} // namespace sycl::detail
