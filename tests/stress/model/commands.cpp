#include "tests/stress/model/commands.hpp"

#include <array>
#include <cstdio>

namespace model {
namespace {

using reader = sycl::accessor<std::uint8_t, 2, sycl::access_mode::read>;
using writer = sycl::accessor<std::uint8_t, 2, sycl::access_mode::read_write>;

/// A window as a kernel or a host task reaches it. It may be absent.
template <class Accessor> struct side {
  side(sycl::handler &group, const step_context &context, const std::optional<window> &part,
       bool overwrites) {
    if (!part) return;
    pitch = part->pitch;
    is_buffer = context.store_of(*part).is_buffer();
    if (is_buffer)
      accessor = context.access<Accessor>(*part, overwrites, group);
    else if (context.store_of(*part).is_pointer())
      pointer = context.address_of(*part);
    image = context.stores[part->store].handle;
    corner = sycl::int2(part->offset % pitch, part->offset / pitch);
  }

  typename Accessor::value_type *first() const {
    return is_buffer ? &accessor[sycl::id<2>()] : pointer;
  }

  sycl::int2 texel(sycl::id<2> at) const { return corner + sycl::int2(at[1], at[0]); }
  std::uint8_t load(sycl::id<2> at) const {
    if (image.raw_handle != 0) return bindless::fetch_image<std::uint8_t>(image, texel(at));
    return first() ? first()[at[0] * pitch + at[1]] : 0;
  }
  void store(sycl::id<2> at, std::uint8_t value) const {
    if (image.raw_handle != 0) return bindless::write_image(image, texel(at), value);
    first()[at[0] * pitch + at[1]] = value;
  }

  bindless::unsampled_image_handle image;
  sycl::int2 corner{0, 0};
  Accessor accessor;
  std::uint8_t *pointer = nullptr;
  std::size_t pitch = 0;
  bool is_buffer = false;
};

void describe_kernel(sycl::handler &group, const step_context &context, const window &target) {
  const step &next = context.get();
  const side<writer> to(group, context, target, next.overwrites);
  const side<reader> from(group, context, next.from, false);
  group.parallel_for(
      sycl::range<2>(target.height, target.width),
      [to, from, salt = next.salt, overwrites = next.overwrites](sycl::id<2> at) {
        to.store(at, mix(overwrites ? 0 : to.load(at), from.load(at), salt, at[0], at[1]));
      });
}

void describe_host_task(sycl::handler &group, const step_context &context, const token &kept) {
  const step &next = context.get();
  const side<writer> to(group, context, next.to, next.overwrites);
  const side<reader> from(group, context, next.from, false);
  group.host_task([=, kept = next.salt % 2 != 0 ? kept : nullptr] {
    context.work_on_host(to.first(), from.first());
  });
}

template <std::size_t Bytes>
void describe_usm_fill(sycl::handler &group, const step_context &context, const window &to) {
  std::array<std::uint8_t, Bytes> pattern;
  for (std::size_t at = 0; at < Bytes; ++at) pattern[at] = pattern_value(context.get().salt, at);
  if (to.pitch == to.width && context.get().salt % 2 != 0)
    group.fill(context.address_of(to), pattern, to.width / Bytes * to.height);
  else
    group.ext_oneapi_fill2d(context.address_of(to), to.pitch / Bytes, pattern, to.width / Bytes,
                            to.height);
}

void describe_fill(sycl::handler &group, const step_context &context, const window &to) {
  const step &next = context.get();
  if (context.store_of(to).is_buffer())
    return group.fill(context.access<writer>(to, true, group), pattern_value(next.salt, 0));
  switch (next.pattern_bytes) {
  case 3: return describe_usm_fill<3>(group, context, to);
  case 8: return describe_usm_fill<8>(group, context, to);
  default: return describe_usm_fill<1>(group, context, to);
  }
}

void describe_image_copy(sycl::handler &group, const step_context &context, const window &to,
                         const window &from) {
  const sycl::range<3> size(to.width, to.height, 1), origin(0, 0, 0);
  const auto corner = [](const window &part) {
    return sycl::range<3>(part.offset % part.pitch, part.offset / part.pitch, 0);
  };
  const auto &destination = context.stores[to.store].image;
  const auto &source = context.stores[from.store].image;
  if (destination && source)
    return group.ext_oneapi_copy(source->get_handle(), corner(from), source->get_descriptor(),
                                 destination->get_handle(), corner(to),
                                 destination->get_descriptor(), size);

  const window &plain = destination ? from : to;
  const bool is_pitched_usm = context.store_of(plain).kind != memory::pageable;
  const sycl::range<3> host_extent(plain.pitch, plain.height, 1);
  const bindless::image_descriptor usm_shape = image_of_bytes(plain.width, plain.height);
  std::uint8_t *const address = context.address_of(plain);
  if (destination && is_pitched_usm)
    group.ext_oneapi_copy(address, origin, usm_shape, plain.pitch, destination->get_handle(),
                          corner(to), destination->get_descriptor(), size);
  else if (destination)
    group.ext_oneapi_copy(address, origin, host_extent, destination->get_handle(), corner(to),
                          destination->get_descriptor(), size);
  else if (source && is_pitched_usm)
    group.ext_oneapi_copy(source->get_handle(), corner(from), source->get_descriptor(), address,
                          origin, usm_shape, plain.pitch, size);
  else if (source)
    group.ext_oneapi_copy(source->get_handle(), corner(from), source->get_descriptor(), address,
                          origin, host_extent, size);
}

void describe_copy(sycl::handler &group, const step_context &context, const window &to,
                   const window &from, const token &kept) {
  if (context.stores[to.store].image || context.stores[from.store].image)
    return describe_image_copy(group, context, to, from);

  const bool varies = context.get().salt % 2 != 0;
  const auto destination = [&] { return context.access<writer>(to, true, group); };
  const auto source = [&] { return context.access<reader>(from, false, group); };
  const auto owned = [&](const window &part) {
    return std::shared_ptr<std::uint8_t>(varies ? kept : nullptr, context.address_of(part));
  };

  const bool to_buffer = context.store_of(to).is_buffer();
  const bool from_buffer = context.store_of(from).is_buffer();
  if (to_buffer && from_buffer) return group.copy(source(), destination());
  if (to_buffer)
    return varies ? group.copy(owned(from), destination())
                  : group.copy(context.address_of(from), destination());
  if (from_buffer)
    return varies ? group.copy(source(), owned(to)) : group.copy(source(), context.address_of(to));
  if (to.pitch == to.width && from.pitch == from.width && varies)
    return group.memcpy(context.address_of(to), context.address_of(from), to.width * to.height);
  group.ext_oneapi_memcpy2d(context.address_of(to), to.pitch, context.address_of(from), from.pitch,
                            to.width, to.height);
}

} // namespace

void step_context::check(const window &part, const std::uint8_t *first,
                         const bytes &expected) const {
  for (std::size_t row = 0; row < part.height && !expected.empty(); ++row) {
    const std::uint8_t *const found = first + row * part.pitch;
    const auto [wrong, right] =
        std::mismatch(found, found + part.width, &expected[row * part.width]);
    if (wrong == found + part.width) continue;
    char text[100];
    std::snprintf(text, sizeof text, "byte %zu of store %zu is 0x%02x instead of 0x%02x in ",
                  part.at(row, wrong - found), part.store, *wrong, *right);
    fail(text + describe(whole, number));
  }
}

void step_context::work_on_host(std::uint8_t *to, const std::uint8_t *from) const {
  const step &next = get();
  if (next.from) check(*next.from, from, next.expected_from);
  // A program with a race expects no values, but the checker must see it read them.
  for (std::size_t row = 0; whole.race && next.from && row < next.from->height; ++row)
    for (std::size_t column = 0; column < next.from->width; ++column) [[maybe_unused]]
      const volatile std::uint8_t seen = from[row * next.from->pitch + column];
  if (!next.to) return;
  check(*next.to, to, next.expected_to);
  for (std::size_t row = 0; row < next.to->height; ++row)
    for (std::size_t column = 0; column < next.to->width; ++column) {
      std::uint8_t &value = to[row * next.to->pitch + column];
      value = mix(next.overwrites ? 0 : value,
                  next.from ? from[row * next.from->pitch + column] : 0, next.salt, row, column);
    }
}

void describe_command(sycl::handler &group, const step_context &context, const token &kept) {
  const step &next = context.get();
  const window &to = next.to.value();
  switch (next.what) {
  case action::copy: return describe_copy(group, context, to, next.from.value(), kept);
  case action::fill: return describe_fill(group, context, to);
  case action::kernel: return describe_kernel(group, context, to);
  default: return describe_host_task(group, context, kept);
  }
}

} // namespace model
