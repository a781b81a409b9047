// Every form of ext_oneapi_copy names two `copy_end`s, and becomes one strided copy.
#include "runtime/api/commands/handler.hpp"
#include "runtime/api/images/images.hpp"
#include "runtime/api/memory/pointers.hpp"
#include "runtime/core/memory_operations.hpp"
#include "runtime/core/usm.hpp"

namespace sycl::detail {
namespace {

using sheaf::backend::memory_kind;
using sheaf::backend::strided_memory;

constexpr const char *source = "the source of an image copy";
constexpr const char *destination = "the destination of an image copy";

/// Texels in an image or at an address, and the corner of the region to copy.
struct copy_end {
  image_shape shape;
  texels corner{};
  std::optional<bindless::image_mem_handle> image{};
  const void *first = nullptr;
  std::size_t row_pitch_bytes = 0;

  copy_end at(range<3> offset) const {
    copy_end moved = *this;
    moved.corner = {offset[0], offset[1], offset[2]};
    return moved;
  }
};

copy_end opaque(bindless::image_mem_handle image, const bindless::image_descriptor &descriptor) {
  return {.shape = shape_of(descriptor), .image = image};
}

copy_end pitched(const void *first, const bindless::image_descriptor &descriptor,
                 std::size_t pitch_bytes) {
  const image_shape shape = shape_of(descriptor);
  const bool is_line = shape.geometry == sheaf::abi::image_geometry::line;
  return {.shape = shape,
          .first = first,
          .row_pitch_bytes = is_line ? shape.size.x * shape.format.bytes() : pitch_bytes};
}

/// Host memory with the format of `other`. Without an `extent`, it has the size of `other` too.
copy_end packed(const void *first, const copy_end &other, std::optional<range<3>> extent = {}) {
  image_shape shape = other.shape;
  if (extent)
    shape.size = {(*extent)[0], std::max<std::size_t>((*extent)[1], 1),
                  std::max<std::size_t>((*extent)[2], 1)};
  return {.shape = shape,
          .first = first,
          .row_pitch_bytes = bytes_of(shape.size.x, shape.format.bytes())};
}

struct copy_request {
  copy_end from, to;
  /// Empty to copy the whole of both ends.
  std::optional<range<3>> size{};
};

/// The pitch belongs to whichever pointer is nearer to the device.
copy_request between_host_and_usm(const void *from, const void *to,
                                  const bindless::image_descriptor &descriptor,
                                  std::size_t pitch_bytes, std::optional<range<3>> host_extent) {
  const auto kind_of = [](const void *address) {
    const auto found = core::find_usm(address);
    return found ? found->kind : memory_kind::pageable;
  };
  const memory_kind from_kind = kind_of(from), to_kind = kind_of(to);
  const bool is_upload = from_kind <= to_kind;
  const copy_end usm = pitched(is_upload ? to : from, descriptor, pitch_bytes);
  const copy_end host = packed(is_upload ? from : to, usm, host_extent);
  const bool alike =
      host.shape.size == usm.shape.size && host.row_pitch_bytes == usm.row_pitch_bytes;
  if (from && to && from_kind == to_kind && !alike)
    fail(errc::invalid, "an image copy cannot tell which of two pointers to one kind of memory has "
                        "the pitch. Use the form with a descriptor and a pitch for each");
  return is_upload ? copy_request{host, usm} : copy_request{usm, host};
}

texels size_of(const copy_request &request) {
  const image_shape &from = request.from.shape, &to = request.to.shape;
  if (from.format.bytes() != to.format.bytes())
    fail(errc::invalid, "an image copy cannot turn texels of " +
                            std::to_string(from.format.bytes()) + " bytes into texels of " +
                            std::to_string(to.format.bytes()));
  if (!request.size) {
    if (from.size != to.size)
      fail(errc::invalid, source + (" has " + text_of(from.size)) +
                              " texels, and its destination has " + text_of(to.size));
    return from.size;
  }
  // As in a descriptor, zero may stand for an axis that an image lacks.
  const auto lacks_y = [](const image_shape &end) { return dimensions_of(end.geometry) == 1; };
  const auto lacks_z = [](const image_shape &end) {
    return end.geometry <= sheaf::abi::image_geometry::plane;
  };
  const range<3> size = *request.size;
  return {size[0], std::max<std::size_t>(size[1], lacks_y(from) || lacks_y(to)),
          std::max<std::size_t>(size[2], lacks_z(from) || lacks_z(to))};
}

/// An end that has been checked.
struct located_end {
  strided_memory memory;
  image_part image{};
};

located_end locate_image(const char *what, const device_impl &where,
                         bindless::image_mem_handle handle, const copy_end &end) {
  image_part part = image_part::find(what, handle, where);
  const image_shape actual = shape_of(part.descriptor());
  if (actual.is_mipmap)
    fail(errc::invalid, what + std::string(" is a whole mipmap. Copy each level by its handle"));
  if (actual.size != end.shape.size || actual.format.bytes() != end.shape.format.bytes())
    fail(errc::invalid, what + (" has " + text_of(actual.size)) + " texels of " +
                            std::to_string(actual.format.bytes()) +
                            " bytes, which is not what its descriptor says");
  return {part.whole->memory().locate(part.level.value_or(0), end.corner), std::move(part)};
}

located_end locate_end(const char *what, const device_impl &where, const copy_end &end,
                       texels size) {
  const texels whole = end.shape.size, corner = end.corner;
  if (!corner.fits_in(whole) ||
      !size.fits_in({whole.x - corner.x, whole.y - corner.y, whole.z - corner.z}))
    fail(errc::invalid, what + (" has " + text_of(whole)) + " texels, so a region of " +
                            text_of(size) + " at (" + std::to_string(corner.x) + ", " +
                            std::to_string(corner.y) + ", " + std::to_string(corner.z) +
                            ") lies outside it");
  if (end.image) return locate_image(what, where, *end.image, end);

  const std::size_t texel_bytes = end.shape.format.bytes();
  check_width(what, whole.x * texel_bytes, end.row_pitch_bytes);
  if (size.x == 0 || size.y == 0 || size.z == 0) return {};
  // Checks from the start to the far corner, so that a corner beyond its allocation is noticed too.
  const strided_memory memory =
      locate(what, where, {end.first, end.row_pitch_bytes, bytes_of(whole.y, end.row_pitch_bytes)},
             {(corner.x + size.x) * texel_bytes, corner.y + size.y, corner.z + size.z});
  return {memory.moved(corner.x * texel_bytes, corner.y, corner.z)};
}

bool overlap(texels a, texels b, texels size) {
  const auto near = [](std::size_t p, std::size_t q, std::size_t count) {
    return std::max(p, q) - std::min(p, q) < count;
  };
  return near(a.x, b.x, size.x) && near(a.y, b.y, size.y) && near(a.z, b.z, size.z);
}

void perform(handler &target, no_dependencies, const copy_request &request) {
  handler_impl &group = handler_impl::of(target);
  device_impl &where = group.owner.where;
  const texels size = size_of(request);
  const located_end from = locate_end(source, where, request.from, size);
  const located_end to = locate_end(destination, where, request.to, size);
  if (from.image.whole && from.image.whole == to.image.whole &&
      from.image.level == to.image.level && overlap(request.from.corner, request.to.corner, size))
    fail(errc::invalid, "the source and the destination of an image copy overlap");

  std::shared_ptr<const void> images = from.image.whole ? from.image.whole : to.image.whole;
  if (from.image.whole && to.image.whole)
    images = std::make_shared<std::array<image_part, 2>>(std::array{from.image, to.image});
  group.set_work(
      core::make_copy(
          where,
          {to.memory, from.memory, {size.x * request.from.shape.format.bytes(), size.y, size.z}},
          std::move(images)),
      node_type::memcpy);
}

event perform(queue &target, dependencies after, const copy_request &request) {
  return target.submit([&](handler &group) {
    for (const event &dependency : after) group.depends_on(dependency);
    perform(group, {}, request);
  });
}

} // namespace

#define SHEAF_IMAGE_COMMAND(name)                                                                  \
  template <class Owner, class Result, class After>                                                \
  Result image_commands<Owner, Result, After>::name
#define SHEAF_IMAGE_COPY SHEAF_IMAGE_COMMAND(ext_oneapi_copy)

SHEAF_IMAGE_COPY(const void *from, image to, descriptor to_shape, After after) {
  const copy_end inside = opaque(to, to_shape);
  return perform(owner(), after, {packed(from, inside), inside});
}

SHEAF_IMAGE_COPY(const void *from, range<3> from_offset, range<3> from_extent, image to,
                 range<3> to_offset, descriptor to_shape, range<3> size, After after) {
  const copy_end inside = opaque(to, to_shape);
  return perform(owner(), after,
                 {packed(from, inside, from_extent).at(from_offset), inside.at(to_offset), size});
}

SHEAF_IMAGE_COPY(image from, void *to, descriptor from_shape, After after) {
  const copy_end inside = opaque(from, from_shape);
  return perform(owner(), after, {inside, packed(to, inside)});
}

SHEAF_IMAGE_COPY(image from, range<3> from_offset, descriptor from_shape, void *to,
                 range<3> to_offset, range<3> to_extent, range<3> size, After after) {
  const copy_end inside = opaque(from, from_shape);
  return perform(owner(), after,
                 {inside.at(from_offset), packed(to, inside, to_extent).at(to_offset), size});
}

SHEAF_IMAGE_COPY(const void *from, void *to, descriptor usm_shape, std::size_t usm_pitch,
                 After after) {
  return perform(owner(), after, between_host_and_usm(from, to, usm_shape, usm_pitch, {}));
}

SHEAF_IMAGE_COPY(const void *from, range<3> from_offset, void *to, range<3> to_offset,
                 descriptor usm_shape, std::size_t usm_pitch, range<3> host_extent, range<3> size,
                 After after) {
  const copy_request ends = between_host_and_usm(from, to, usm_shape, usm_pitch, host_extent);
  return perform(owner(), after, {ends.from.at(from_offset), ends.to.at(to_offset), size});
}

SHEAF_IMAGE_COPY(image from, descriptor from_shape, image to, descriptor to_shape, After after) {
  return perform(owner(), after, {opaque(from, from_shape), opaque(to, to_shape)});
}

SHEAF_IMAGE_COPY(image from, range<3> from_offset, descriptor from_shape, image to,
                 range<3> to_offset, descriptor to_shape, range<3> size, After after) {
  return perform(
      owner(), after,
      {opaque(from, from_shape).at(from_offset), opaque(to, to_shape).at(to_offset), size});
}

SHEAF_IMAGE_COPY(image from, descriptor from_shape, void *to, descriptor to_shape,
                 std::size_t to_pitch, After after) {
  return perform(owner(), after, {opaque(from, from_shape), pitched(to, to_shape, to_pitch)});
}

SHEAF_IMAGE_COPY(image from, range<3> from_offset, descriptor from_shape, void *to,
                 range<3> to_offset, descriptor to_shape, std::size_t to_pitch, range<3> size,
                 After after) {
  return perform(owner(), after,
                 {opaque(from, from_shape).at(from_offset),
                  pitched(to, to_shape, to_pitch).at(to_offset), size});
}

SHEAF_IMAGE_COPY(const void *from, descriptor from_shape, std::size_t from_pitch, image to,
                 descriptor to_shape, After after) {
  return perform(owner(), after, {pitched(from, from_shape, from_pitch), opaque(to, to_shape)});
}

SHEAF_IMAGE_COPY(const void *from, range<3> from_offset, descriptor from_shape,
                 std::size_t from_pitch, image to, range<3> to_offset, descriptor to_shape,
                 range<3> size, After after) {
  return perform(owner(), after,
                 {pitched(from, from_shape, from_pitch).at(from_offset),
                  opaque(to, to_shape).at(to_offset), size});
}

SHEAF_IMAGE_COPY(const void *from, descriptor from_shape, std::size_t from_pitch, void *to,
                 descriptor to_shape, std::size_t to_pitch, After after) {
  return perform(owner(), after,
                 {pitched(from, from_shape, from_pitch), pitched(to, to_shape, to_pitch)});
}

SHEAF_IMAGE_COPY(const void *from, range<3> from_offset, descriptor from_shape,
                 std::size_t from_pitch, void *to, range<3> to_offset, descriptor to_shape,
                 std::size_t to_pitch, range<3> size, After after) {
  return perform(owner(), after,
                 {pitched(from, from_shape, from_pitch).at(from_offset),
                  pitched(to, to_shape, to_pitch).at(to_offset), size});
}

SHEAF_IMAGE_COMMAND(ext_oneapi_wait_external_semaphore)(semaphore, After) {
  refuse_external_resource();
}
SHEAF_IMAGE_COMMAND(ext_oneapi_wait_external_semaphore)(semaphore, std::uint64_t, After) {
  refuse_external_resource();
}
SHEAF_IMAGE_COMMAND(ext_oneapi_signal_external_semaphore)(semaphore, After) {
  refuse_external_resource();
}
SHEAF_IMAGE_COMMAND(ext_oneapi_signal_external_semaphore)(semaphore, std::uint64_t, After) {
  refuse_external_resource();
}

template class SHEAF_EXPORT image_commands<handler, void, no_dependencies>;
template class SHEAF_EXPORT image_commands<queue, event, dependencies>;

} // namespace sycl::detail
