// Making and destroying the handles through which kernels reach images.
#include "runtime/api/images/images.hpp"
#include "runtime/api/memory/pointers.hpp"
#include "runtime/core/reclaimer.hpp"
#include "support/process_wide.hpp"

#include <cmath>

namespace sycl::ext::oneapi::experimental {
namespace {

namespace abi = sheaf::abi;
using sheaf::backend::image_shape;
using sheaf::backend::image_storage;
using sheaf::backend::image_view;
using sycl::detail::device_impl;
using sycl::detail::fail;
using sycl::detail::image_part;
using sycl::detail::member_of;
using sycl::detail::require_support;

constexpr const char *subject = "create_image: the memory";

class registry : public sheaf::process_wide<registry> {
public:
  template <class Handle, class Make> Handle add(const device_impl &where, Make make) {
    std::shared_ptr<image_view> view = sycl::detail::translating(make);
    const Handle handle(view->handle());
    const std::lock_guard lock(m_mutex);
    m_views.emplace(key_of(where, handle), std::move(view));
    return handle;
  }

  /// Kernels in flight may still use the handle's view.
  template <class Handle> void destroy(const device_impl &where, Handle &handle) {
    if (handle.raw_handle == 0) return;
    std::unique_lock lock(m_mutex);
    const auto found = m_views.extract(key_of(where, handle));
    lock.unlock();
    if (!found)
      fail(errc::invalid, "destroy_image_handle: this is not a handle of " + where.properties.name +
                              ", or it was destroyed already");
    handle = {};
    sheaf::core::release_after_work(
        {std::move(found.mapped()), sizeof(abi::software_image), sheaf::core::memory_pool::host()},
        &where.family, 0);
  }

private:
  using key = std::tuple<const device_impl *, bool, std::uint64_t>;

  template <class Handle> static key key_of(const device_impl &where, Handle handle) {
    return {&where, std::is_same_v<Handle, sampled_image_handle>, handle.raw_handle};
  }

  std::mutex m_mutex;
  std::map<key, std::shared_ptr<image_view>> m_views;
};

abi::image_sampler sampler_of(const bindless_image_sampler &given, const image_shape &shape) {
  abi::image_sampler sampler =
      sycl::detail::single_level_sampler(given.addressing, given.coordinate, given.filtering,
                                         shape.format, abi::dimensions_of(shape.geometry));
  if (!shape.is_mipmap) return sampler;

  if (!sampler.normalised)
    fail(errc::invalid, "create_image: a mipmap's sampler needs normalized coordinates");
  const auto within = [](float value, float low, float high) {
    return std::fmin(std::fmax(value, low), high);
  };
  const auto last_level = static_cast<float>(shape.levels - 1);
  sampler.min_level = within(given.min_mipmap_level_clamp, 0, last_level);
  sampler.max_level = within(given.max_mipmap_level_clamp, sampler.min_level, last_level);
  if (shape.format.is_real()) {
    sampler.linear_between_levels = given.mipmap_filtering == filtering_mode::linear;
    sampler.anisotropy =
        static_cast<unsigned>(within(given.max_anisotropy, 1, abi::max_anisotropy));
  }
  return sampler;
}

/// The shape of the memory, which the descriptor must describe.
image_shape matching_shape(const image_part &memory, const image_descriptor &descriptor) {
  const image_shape given = sycl::detail::shape_of(descriptor);
  const image_shape actual = sycl::detail::shape_of(memory.descriptor());
  if (given.size != actual.size || given.geometry != actual.geometry)
    fail(errc::invalid, "create_image: the descriptor's " + sycl::detail::text_of(given.size) +
                            " texels are not laid out as the memory's " +
                            sycl::detail::text_of(actual.size));
  if (given.format != actual.format)
    fail(errc::invalid, "create_image: the descriptor's channels are not the memory's");
  return actual;
}

std::byte *check_usm(const device_impl &where, const void *usm, std::size_t pitch_bytes,
                     const image_shape &shape) {
  const std::size_t row_bytes = shape.size.x * shape.format.bytes();
  const bool is_line = shape.geometry == abi::image_geometry::line;
  if (!is_line) sycl::detail::check_width(subject, row_bytes, pitch_bytes);
  const sheaf::backend::strided_memory rows =
      sycl::detail::locate(subject, where, {usm, pitch_bytes, 0}, {row_bytes, shape.size.y});
  if (!where.properties.shares_host_memory &&
      (!rows.owner ||
       (rows.kind == sheaf::backend::memory_kind::device && rows.owner != &where.driver)))
    fail(errc::invalid, subject + (" is not USM of " + where.properties.name));

  const sheaf::backend::pitch_rules rules =
      is_line ? sheaf::backend::pitch_rules()
              : sycl::detail::translating([&] { return where.images->rules(); });
  if (reinterpret_cast<std::uintptr_t>(usm) % rules.start_alignment != 0)
    fail(errc::invalid, subject + (" must start at a multiple of " +
                                   std::to_string(rules.start_alignment) + " bytes"));
  if (!is_line && (pitch_bytes % rules.pitch_alignment != 0 || pitch_bytes > rules.max_pitch_bytes))
    fail(errc::invalid, "create_image: the pitch of " + std::to_string(pitch_bytes) +
                            " bytes must be a multiple of " +
                            std::to_string(rules.pitch_alignment) + ", and at most " +
                            std::to_string(rules.max_pitch_bytes));
  return rows.first;
}

} // namespace

unsampled_image_handle create_image(image_mem_handle memory, const image_descriptor &descriptor,
                                    const device &on, const context &within) {
  const device_impl &where = member_of(within, on);
  const image_part part = image_part::find(subject, memory, where);
  const image_shape shape = matching_shape(part, descriptor);
  if (shape.is_mipmap)
    fail(errc::runtime,
         "create_image: a mipmap needs a sampler. Each of its levels can do without");
  return registry::get().add<unsampled_image_handle>(
      where, [&] { return part.whole->memory().view_level(part.level.value_or(0), std::nullopt); });
}

sampled_image_handle create_image(image_mem_handle memory, const bindless_image_sampler &given,
                                  const image_descriptor &descriptor, const device &on,
                                  const context &within) {
  const device_impl &where = member_of(within, on);
  const image_part part = image_part::find(subject, memory, where);
  const image_shape shape = matching_shape(part, descriptor);
  const abi::image_sampler sampler = sampler_of(given, shape);
  return registry::get().add<sampled_image_handle>(where, [&] {
    sheaf::backend::image &image = part.whole->memory();
    return shape.is_mipmap ? image.view_all_levels(sampler)
                           : image.view_level(part.level.value_or(0), sampler);
  });
}

sampled_image_handle create_image(const void *usm, std::size_t pitch_bytes,
                                  const bindless_image_sampler &given,
                                  const image_descriptor &descriptor, const device &on,
                                  const context &within) {
  const device_impl &where = member_of(within, on);
  const image_shape shape = sycl::detail::shape_of(descriptor);
  require_support(where, shape, image_storage::usm, errc::runtime);
  std::byte *const first = check_usm(where, usm, pitch_bytes, shape);
  return registry::get().add<sampled_image_handle>(where, [&] {
    return where.images->view_usm(first, pitch_bytes, shape, sampler_of(given, shape));
  });
}

void destroy_image_handle(unsampled_image_handle &handle, const device &on, const context &within) {
  registry::get().destroy(member_of(within, on), handle);
}

void destroy_image_handle(sampled_image_handle &handle, const device &on, const context &within) {
  registry::get().destroy(member_of(within, on), handle);
}

} // namespace sycl::ext::oneapi::experimental
