#include "tests/stress/hostile/operations.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace hostile {
namespace {

namespace abi = sheaf::abi;
using backend::extent;
using backend::strided_memory;

/// Calls `action(row, offset)`, where the offset is that of the row in a box without gaps.
template <class Action> void each_row(const strided_memory &memory, extent size, Action action) {
  for (std::size_t index = 0; index < size.rows * size.slices; ++index)
    action(memory.row(index % size.rows, index / size.rows), index * size.row_bytes);
}

void poison(const heap &memory, const strided_memory &box, extent size) {
  memory.check(box, size);
  each_row(box, size, [&](std::byte *row, std::size_t) {
    std::fill_n(row, size.row_bytes, unfinished_poison);
  });
}

std::vector<std::byte> stage(const heap &memory, const strided_memory &box, extent size) {
  memory.check(box, size);
  std::vector<std::byte> staged(size.total_bytes());
  each_row(box, size, [&](const std::byte *row, std::size_t offset) {
    std::memcpy(&staged[offset], row, size.row_bytes);
  });
  return staged;
}

} // namespace

kernel::kernel(const abi::kernel_descriptor &source, unsigned device) : device(device) {
  descriptor = &source;
  max_group_size = 1024;
  for (const abi::kernel_image &each : std::span(source.images, source.image_count))
    if (each.format == abi::image_format::cpu && each.target == 1)
      image = static_cast<const abi::cpu_image *>(each.data);
  if (!image)
    throw backend::error(backend::failure::kernel_not_supported, "it has no baseline CPU image");
  preferred_group_multiple = image->lanes;
}

std::shared_ptr<std::byte> make_block(std::size_t bytes, std::size_t alignment) {
  const std::align_val_t aligned{alignment};
  auto *const first = static_cast<std::byte *>(::operator new(bytes, aligned));
  std::fill_n(first, bytes, fresh_poison);
  return {first, [aligned](std::byte *own) { ::operator delete(own, aligned); }};
}

steps copy_steps(const machine::call &call, const backend::strided_copy &copy, source_read when) {
  const auto &[to, from, size] = copy;
  require(size.total_bytes() != 0, "a copy is empty");
  require(size.rows == 1 || to.row_pitch_bytes != size.row_bytes ||
              from.row_pitch_bytes != size.row_bytes,
          "a copy has adjacent rows that were not merged");
  const heap &memory = call->memory;
  memory.check(to, size);
  memory.check(from, size);

  std::vector<std::byte> staged;
  if (when == source_read::at_once) staged = stage(memory, from, size);
  // Reading early overtakes a writer that should come first, and reading late lets one overtake.
  const bool reads_early = call->dice.one_in(2) || to.first == from.first;
  return [&memory, copy, reads_early, staged = std::move(staged), has_begun = false]() mutable {
    const bool is_last = std::exchange(has_begun, true);
    if (staged.empty() && (reads_early || is_last)) staged = stage(memory, copy.source, copy.size);
    poison(memory, copy.destination, copy.size);
    if (is_last)
      each_row(copy.destination, copy.size, [&](std::byte *row, std::size_t offset) {
        std::memcpy(row, &staged[offset], copy.size.row_bytes);
      });
    return is_last;
  };
}

steps fill_steps(const machine::call &call, const backend::pattern_fill &fill) {
  require(fill.size.total_bytes() != 0, "a fill is empty");
  require(!fill.pattern.empty() && fill.size.row_bytes % fill.pattern.size() == 0,
          "a fill's rows do not hold a whole number of patterns");
  require(fill.destination.kind != backend::memory_kind::pageable,
          "a fill of pageable memory was enqueued");
  const heap &memory = call->memory;
  memory.check(fill.destination, fill.size);

  return [&memory, to = fill.destination, size = fill.size, has_begun = false,
          pattern = std::vector(fill.pattern.begin(), fill.pattern.end())]() mutable {
    poison(memory, to, size);
    if (!std::exchange(has_begun, true)) return false;
    each_row(to, size, [&](std::byte *row, std::size_t) {
      for (std::size_t at = 0; at < size.row_bytes; ++at) row[at] = pattern[at % pattern.size()];
    });
    return true;
  };
}

steps launch_steps(const machine::call &call, const backend::kernel_launch &launch,
                   std::shared_ptr<std::byte> scratch) {
  const abi::cpu_image &image = *static_cast<const kernel &>(*launch.code).image;
  const abi::kernel_descriptor &facts = *launch.code->descriptor;
  const abi::launch_geometry &shape = launch.geometry;
  const auto &counts =
      facts.kind == abi::kernel_kind::nd_range ? shape.group_count : shape.global_size;
  const std::uint64_t units = counts[0] * counts[1] * counts[2];
  require(units != 0, "a launch is empty");

  const auto closure = make_block(facts.closure_size, facts.closure_alignment);
  std::memcpy(closure.get(), launch.closure, facts.closure_size);
  const std::uint64_t units_per_step = (units - 1) / call->dice.between(1, 3) + 1;
  return [&image, closure, shape, units, units_per_step, scratch = std::move(scratch),
          local_bytes = launch.local_bytes, next = std::uint64_t{0}]() mutable {
    const auto local = make_block(local_bytes, abi::local_memory_alignment);
    const auto frames = make_block(abi::cpu_frames_size(image, shape), abi::cpu_frame_alignment);
    const abi::cpu_launch arguments{shape, scratch.get()};
    const std::uint64_t first = std::exchange(next, std::min(next + units_per_step, units));
    image.entry(closure.get(), &arguments, first, next, local.get(), frames.get());
    return next == units;
  };
}

} // namespace hostile
