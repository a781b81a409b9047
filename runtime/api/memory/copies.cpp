// The handler's copies and fills, on pointers and on accessors.
#include "runtime/api/commands/handler.hpp"
#include "runtime/api/memory/pointers.hpp"
#include "runtime/core/memory_operations.hpp"
#include "runtime/core/usm.hpp"

namespace sycl {
namespace {

namespace core = sheaf::core;
using detail::check_width;
using detail::handler_access;
using detail::handler_impl;
using detail::node_type;
using sheaf::backend::extent;
using sheaf::backend::strided_copy;
using sheaf::backend::strided_memory;

constexpr const char *copy_destination = "the destination of a copy";
constexpr const char *copy_source = "the source of a copy";

struct window {
  strided_memory memory;
  extent size;

  bool is_dense() const {
    return (size.rows == 1 || memory.row_pitch_bytes == size.row_bytes) &&
           (size.slices == 1 || memory.slice_pitch_bytes == size.row_bytes * size.rows);
  }
  /// A dense window, seen with another shape.
  strided_memory as(extent shape) const {
    strided_memory result = memory;
    result.row_pitch_bytes = shape.row_bytes;
    result.slice_pitch_bytes = shape.row_bytes * shape.rows;
    return result;
  }
  /// Where the byte at `position` lies, counting along its rows.
  strided_memory at(std::size_t position) const {
    const std::size_t line = position / size.row_bytes;
    strided_memory result = memory;
    result.first = memory.row(line % size.rows, line / size.rows) + position % size.row_bytes;
    return result;
  }
};

window window_of(handler_impl &group, const detail::buffer_region &region) {
  if (!region.access.buffer) return {};
  strided_memory memory = group.require(region.access).memory;
  memory.row_pitch_bytes = region.buffer_extent[0] * region.element_bytes;
  memory.slice_pitch_bytes = memory.row_pitch_bytes * region.buffer_extent[1];
  memory.first =
      memory.row(region.offset[1], region.offset[2]) + region.offset[0] * region.element_bytes;
  return {memory, {region.extent[0] * region.element_bytes, region.extent[1], region.extent[2]}};
}

/// Copies all of `from` to the start of `to`, which may have another shape.
std::vector<strided_copy> plan_copy(const window &to, const window &from) {
  const std::size_t bytes = from.size.total_bytes();
  if (to.size.row_bytes == from.size.row_bytes && to.size.rows == from.size.rows)
    return {{to.memory, from.memory, from.size}};
  if (to.is_dense()) return {{to.as(from.size), from.memory, from.size}};
  if (from.is_dense() && to.size.total_bytes() == bytes)
    return {{to.memory, from.as(to.size), to.size}};

  std::vector<strided_copy> parts;
  for (std::size_t position = 0; position < bytes; position += parts.back().size.row_bytes) {
    const std::size_t run = std::min(to.size.row_bytes - position % to.size.row_bytes,
                                     from.size.row_bytes - position % from.size.row_bytes);
    parts.push_back({to.at(position), from.at(position), {run}});
  }
  return parts;
}

/// A hint that runs past the end of its allocation does no harm, and DPC++ accepts it.
std::size_t within_allocation(const void *first, std::size_t bytes) {
  const auto found = core::find_usm(first);
  if (!found) return bytes;
  return std::min(bytes, found->bytes - (static_cast<const std::byte *>(first) - found->first));
}

void set_hint(handler_impl &group, const char *what, const void *first, std::size_t bytes,
              std::unique_ptr<core::operation> hint, node_type type) {
  const bool matters = detail::locate_dense(what, group.owner.where, first, {bytes}).kind ==
                       sheaf::backend::memory_kind::shared;
  group.set_work(matters ? std::move(hint) : std::make_unique<core::no_operation>(), type);
}

std::unique_ptr<core::operation> shared_copy(core::device &where,
                                             const sheaf::backend::strided_copy &copy,
                                             std::shared_ptr<const void> owner) {
  const bool is_owned = owner.use_count() != 0;
  std::unique_ptr<core::operation> work = core::make_copy(where, copy, std::move(owner));
  work->shares_user_memory = is_owned;
  return work;
}

} // namespace

void handler_access::copy_3d(handler &from_group, pitched_pointer to, pitched_pointer from,
                             byte_box box) {
  handler_impl &group = handler_impl::of(from_group);
  core::device &where = group.owner.where;
  const extent size{box.row_bytes, box.rows, box.slices};
  group.set_work(core::make_copy(where, {locate(copy_destination, where, to, size),
                                         locate(copy_source, where, from, size), size}),
                 node_type::memcpy);
}

void handler_access::fill_3d(handler &from_group, pitched_pointer to, byte_box box,
                             const void *pattern, std::size_t pattern_bytes) {
  if (pattern_bytes == 0 || box.row_bytes % pattern_bytes != 0)
    fail(errc::invalid, "the rows of a fill must hold a whole number of patterns");
  handler_impl &group = handler_impl::of(from_group);
  core::device &where = group.owner.where;
  const extent size{box.row_bytes, box.rows, box.slices};
  group.set_work(core::make_fill(where, {locate("the destination of a fill", where, to, size),
                                         size,
                                         {static_cast<const std::byte *>(pattern), pattern_bytes}}),
                 node_type::memfill);
}

void handler::memcpy(void *destination, const void *source, std::size_t bytes) {
  handler_access::copy_3d(*this, {destination, 0, 0}, {source, 0, 0}, {bytes, 1, 1});
}

void handler::ext_oneapi_memcpy2d(void *destination, std::size_t destination_pitch,
                                  const void *source, std::size_t source_pitch, std::size_t width,
                                  std::size_t height) {
  check_width(copy_destination, width, destination_pitch);
  check_width(copy_source, width, source_pitch);
  handler_access::copy_3d(*this, {destination, destination_pitch, 0}, {source, source_pitch, 0},
                          {width, height, 1});
}

void handler::memset(void *first, int value, std::size_t bytes) {
  fill(first, static_cast<unsigned char>(value), bytes);
  handler_impl::of(*this).kind = node_type::memset;
}

void handler::fill_memory(void *first, const void *pattern, std::size_t pattern_bytes,
                          std::size_t count) {
  fill_2d(first, count, pattern, pattern_bytes, count, 1);
}

void handler::fill_2d(void *first, std::size_t pitch, const void *pattern,
                      std::size_t pattern_bytes, std::size_t width, std::size_t height) {
  const std::size_t pitch_bytes = detail::bytes_of(pitch, pattern_bytes);
  const std::size_t row_bytes = detail::bytes_of(width, pattern_bytes);
  check_width("the destination of a fill", row_bytes, pitch_bytes);
  handler_access::fill_3d(*this, {first, pitch_bytes, 0}, {row_bytes, height, 1}, pattern,
                          pattern_bytes);
}

void handler::prefetch(const void *first, std::size_t bytes) {
  bytes = within_allocation(first, bytes);
  set_hint(handler_impl::of(*this), "the memory to prefetch", first, bytes,
           core::make_prefetch(first, bytes), node_type::prefetch);
}

void handler::mem_advise(const void *first, std::size_t bytes, int advice) {
  bytes = within_allocation(first, bytes);
  set_hint(handler_impl::of(*this), "the memory to advise on", first, bytes,
           core::make_advice(first, bytes, advice), node_type::memadvise);
}

void handler::fill_region(const detail::buffer_region &destination, const void *element) {
  handler_impl &group = handler_impl::of(*this);
  const auto [memory, size] = window_of(group, destination);
  group.set_work(
      core::make_fill(
          group.owner.where,
          {memory, size, {static_cast<const std::byte *>(element), destination.element_bytes}}),
      node_type::memfill);
}

void handler::copy_out(const detail::buffer_region &source, void *destination,
                       std::shared_ptr<const void> owner) {
  handler_impl &group = handler_impl::of(*this);
  core::device &where = group.owner.where;
  const auto [memory, size] = window_of(group, source);
  group.set_work(
      shared_copy(where,
                  {detail::locate_dense(copy_destination, where, destination, size), memory, size},
                  std::move(owner)),
      node_type::memcpy);
}

void handler::copy_in(const void *source, const detail::buffer_region &destination,
                      std::shared_ptr<const void> owner) {
  handler_impl &group = handler_impl::of(*this);
  core::device &where = group.owner.where;
  const auto [memory, size] = window_of(group, destination);
  group.set_work(shared_copy(where,
                             {memory, detail::locate_dense(copy_source, where, source, size), size},
                             std::move(owner)),
                 node_type::memcpy);
}

void handler::copy_between(const detail::buffer_region &source,
                           const detail::buffer_region &destination) {
  handler_impl &group = handler_impl::of(*this);
  const window from = window_of(group, source);
  const window to = window_of(group, destination);
  if (to.size.total_bytes() < from.size.total_bytes())
    detail::fail(errc::invalid,
                 "the destination of a copy has " + std::to_string(to.size.total_bytes()) +
                     " bytes, and its source has " + std::to_string(from.size.total_bytes()));
  group.set_work(core::make_copy(group.owner.where, plan_copy(to, from)), node_type::memcpy);
}

void handler::update_host_copy(const detail::buffer_access &access) {
  handler_impl &group = handler_impl::of(*this);
  strided_copy copy;
  if (access.buffer) {
    handler_impl::requirement &subject = group.require(access);
    subject.flags &= ~detail::access_discards;
    handler_impl::move_to_host(subject);
    // Usually the host's copy is the user's memory, and bringing it up to date is enough.
    auto *const users = static_cast<std::byte *>(access.buffer->writable_host_data());
    if (users && users != subject.memory.first)
      copy = {{users}, subject.memory, {access.buffer->bytes}};
  }
  group.set_work(core::make_copy(group.owner.where, copy), node_type::memcpy);
}

} // namespace sycl
