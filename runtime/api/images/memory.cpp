// Allocating images, and pitched USM.
#include "runtime/api/images/images.hpp"
#include "runtime/core/reclaimer.hpp"
#include "support/process_wide.hpp"

#include <sycl/usm.hpp>

#include <shared_mutex>
#include <unordered_map>

namespace sycl::detail {
namespace {

/// A handle's high bits hold an allocation's number, which is never reused. The low bits hold the
/// level plus one, or zero for the whole image.
constexpr unsigned level_bits = 8;

struct registry : sheaf::process_wide<registry> {
  std::shared_mutex mutex;
  std::unordered_map<std::uintptr_t, std::shared_ptr<const image_allocation>> by_number;
  std::uintptr_t last_number = 0;
};

core::memory_pool &pool_of(device_impl &where) {
  return where.pool_for(sheaf::backend::memory_kind::device);
}

/// Leaves out padding and smaller levels.
std::size_t bytes_in(const image_shape &shape) {
  const auto [x, y, z] = shape.size;
  return x * y * z * shape.format.bytes();
}

std::shared_ptr<sheaf::backend::image> allocate(device_impl &where, const image_shape &shape) {
  require_support(where, shape, image_storage::opaque, errc::memory_allocation);
  std::shared_ptr<sheaf::backend::image> memory;
  core::allocate_reclaiming(pool_of(where), bytes_in(shape), [&] {
    try {
      memory = where.images->allocate(shape);
    } catch (const sheaf::backend::error &problem) {
      if (problem.kind() != sheaf::backend::failure::out_of_memory) throw translate(problem);
    }
    return memory.get();
  });
  if (!memory)
    fail(errc::memory_allocation,
         where.properties.name + " has no room for an image of " + text_of(shape.size) + " texels");
  return memory;
}

/// False if the handle is not registered.
bool forget(bindless::image_mem_handle handle) {
  registry &all = registry::get();
  std::unique_lock lock(all.mutex);
  const auto freed = all.by_number.extract(handle.raw_handle >> level_bits);
  lock.unlock();
  if (freed && core::hooks::any())
    core::hooks::tell<&core::hook::freed_image>(freed.mapped()->memory().locate(0, {}).first);
  return !freed.empty();
}

} // namespace

image_allocation::image_allocation(device_impl &where, const bindless::image_descriptor &descriptor)
    : where(where), descriptor(descriptor), shape(shape_of(descriptor)),
      m_memory(allocate(where, shape)) {}

image_allocation::~image_allocation() {
  core::release_after_work({std::move(m_memory), bytes_in(shape), pool_of(where)}, &where.family,
                           m_allocated);
}

image_part image_part::find(const char *what, bindless::image_mem_handle handle,
                            const device_impl &user) {
  registry &all = registry::get();
  const std::shared_lock lock(all.mutex);
  const auto found = all.by_number.find(handle.raw_handle >> level_bits);
  const unsigned level_number = handle.raw_handle % (1U << level_bits);
  if (found == all.by_number.end() || level_number > found->second->shape.levels)
    fail(errc::invalid, what + std::string(" is not an image_mem_handle, or was freed already"));
  if (&found->second->where != &user)
    fail(errc::invalid,
         what + (" is an image of another device, " + found->second->where.properties.name));
  return {found->second, level_number == 0 ? std::nullopt : std::optional(level_number - 1)};
}

class image_mem_impl {
public:
  image_mem_impl(const bindless::image_descriptor &descriptor, const device &where,
                 const context &within)
      : descriptor(descriptor), where(where), within(within),
        handle(bindless::alloc_image_mem(descriptor, where, within)) {}
  image_mem_impl(const image_mem_impl &) = delete;
  image_mem_impl &operator=(const image_mem_impl &) = delete;
  ~image_mem_impl() { forget(handle); }

  const bindless::image_descriptor descriptor;
  const device where;
  const context within;
  const bindless::image_mem_handle handle;
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {
namespace {

using sycl::detail::bytes_of;
using sycl::detail::fail;
using sycl::detail::image_part;
using sycl::detail::member_of;

image_part find(image_mem_handle handle, const device &where, const context &within) {
  return image_part::find("the image memory", handle, member_of(within, where));
}

} // namespace

image_mem_handle alloc_image_mem(const image_descriptor &descriptor, const device &where,
                                 const context &within) {
  auto made =
      std::make_shared<sycl::detail::image_allocation>(member_of(within, where), descriptor);
  auto &all = sycl::detail::registry::get();
  const std::lock_guard lock(all.mutex);
  all.by_number.emplace(++all.last_number, made);
  return {all.last_number << sycl::detail::level_bits};
}

void free_image_mem(image_mem_handle handle, image_type, const device &where,
                    const context &within) {
  if (handle.raw_handle == 0) return;
  if (find(handle, where, within).level)
    fail(errc::invalid, "free_image_mem: a level is freed with its mipmap, not alone");
  sycl::detail::forget(handle);
}

image_mem_handle get_mip_level_mem_handle(image_mem_handle mipmap, unsigned level,
                                          const device &where, const context &within) {
  const image_part found = find(mipmap, where, within);
  if (found.descriptor().type != image_type::mipmap)
    fail(errc::invalid, "get_mip_level_mem_handle: only a mipmap has levels");
  if (level >= found.whole->shape.levels)
    fail(errc::invalid, "get_mip_level_mem_handle: there is no level " + std::to_string(level) +
                            " in a mipmap of " + std::to_string(found.whole->shape.levels));
  return {mipmap.raw_handle + level + 1};
}

range<3> get_image_range(image_mem_handle handle, const device &where, const context &within) {
  const image_descriptor found = find(handle, where, within).descriptor();
  return {found.width, found.height, found.depth};
}

image_channel_type get_image_channel_type(image_mem_handle handle, const device &where,
                                          const context &within) {
  return find(handle, where, within).descriptor().channel_type;
}

unsigned get_image_num_channels(image_mem_handle handle, const device &where,
                                const context &within) {
  return find(handle, where, within).descriptor().num_channels;
}

void *pitched_alloc_device(std::size_t *pitch_bytes, std::size_t width_bytes, std::size_t height,
                           unsigned, const device &where, const context &within) {
  if (!pitch_bytes) fail(errc::invalid, "pitched_alloc_device: the pitch is a null pointer");
  const sheaf::backend::pitch_rules rules =
      sycl::detail::translating([&] { return member_of(within, where).images->rules(); });
  // Rows start on cache lines.
  const std::size_t step = std::max<std::size_t>(rules.pitch_alignment, 64);
  const std::size_t pitch = bytes_of(width_bytes / step + (width_bytes % step != 0), step);
  void *const rows = aligned_alloc_device(std::max(rules.start_alignment, step),
                                          bytes_of(height, pitch), where, within);
  if (!rows)
    fail(errc::memory_allocation, "pitched_alloc_device: cannot allocate " +
                                      std::to_string(height) + " rows of " +
                                      std::to_string(width_bytes) + " bytes");
  *pitch_bytes = pitch;
  return rows;
}

void *pitched_alloc_device(std::size_t *pitch_bytes, const image_descriptor &descriptor,
                           const device &where, const context &within) {
  const sheaf::backend::image_shape shape = sycl::detail::shape_of(descriptor);
  return pitched_alloc_device(pitch_bytes, shape.size.x * shape.format.bytes(),
                              shape.size.y * shape.size.z, shape.format.bytes(), where, within);
}

std::vector<image_memory_handle_type> get_image_memory_support(const image_descriptor &descriptor,
                                                               const device &where,
                                                               const context &within) {
  std::vector<image_memory_handle_type> found;
  for (const auto memory :
       {image_memory_handle_type::usm_pointer, image_memory_handle_type::opaque_handle})
    if (is_image_handle_supported<sampled_image_handle>(descriptor, memory, where, within))
      found.push_back(memory);
  return found;
}

image_mem::image_mem(const image_descriptor &descriptor, const device &where, const context &within)
    : m_impl(std::make_shared<sycl::detail::image_mem_impl>(descriptor, where, within)) {}

const sycl::detail::image_mem_impl &image_mem::contents() const {
  if (!m_impl) fail(errc::invalid, "this image_mem is empty: default-constructed, or moved from");
  return *m_impl;
}

image_mem_handle image_mem::get_handle() const { return contents().handle; }
const image_descriptor &image_mem::get_descriptor() const { return contents().descriptor; }
device image_mem::get_device() const { return contents().where; }
context image_mem::get_context() const { return contents().within; }
image_channel_type image_mem::get_channel_type() const { return get_descriptor().channel_type; }
unsigned image_mem::get_num_channels() const { return get_descriptor().num_channels; }
image_type image_mem::get_type() const { return get_descriptor().type; }

range<3> image_mem::get_range() const {
  return get_image_range(get_handle(), get_device(), get_context());
}

image_channel_order image_mem::get_channel_order() const {
  using enum image_channel_order;
  return std::array{r, rg, rgb, rgba}[get_num_channels() - 1];
}

image_mem_handle image_mem::get_mip_level_mem_handle(unsigned level) const {
  return experimental::get_mip_level_mem_handle(get_handle(), level, get_device(), get_context());
}

} // namespace sycl::ext::oneapi::experimental
