// How the runtime calls a kernel that was lowered for the CPU. The code is part of the user's
// binary, so debuggers and profilers see it, and nothing is loaded at run time.
#pragma once

#include <sheaf/abi/kernel.hpp>

#include <cstdint>

namespace sheaf::abi {

inline constexpr std::uint32_t cpu_max_group_size = 8192;
inline constexpr std::uint32_t cpu_frame_alignment = 256;

struct cpu_launch {
  launch_geometry geometry;
  void *launch_scratch;
};

/// Runs units [first, last) of a launch, in order; there is at least one. A unit is a work-group
/// of an nd_range kernel and otherwise a work-item, numbered with axis 0 fastest.
///
/// `local_memory` and `frames` belong to the calling thread and need no initial value.
using cpu_entry = void(const void *closure, const cpu_launch *launch, std::uint64_t first,
                       std::uint64_t last, void *local_memory, void *frames);

enum cpu_image_flag : std::uint32_t {
  /// Valid only if size plus offset is below 2^31 on every axis. Level 1 images never set it.
  cpu_needs_int_ids = 1U << 0,
  /// The image calls what <sheaf/abi/check.hpp> declares, so only the checker can run it.
  cpu_checked = 1U << 1,
  /// No other code may run in place of this image, or breakpoints and counts would be missed.
  cpu_for_debugger = 1U << 2,
  /// The kernel gives the same bits with `cpu_stack_option`, which is worth timing.
  cpu_may_stack = 1U << 3,
  /// A batch stays within a row of the work-group, or of the whole range. Narrow rows then leave
  /// lanes idle.
  cpu_follows_group_rows = 1U << 4,
  cpu_follows_range_rows = 1U << 5,
  /// The logarithm of how many rows the image runs at once: see `cpu_stacked_rows`.
  cpu_stack_flags = 3U << 6,
  /// The numbers of lanes at which the kernel gives the same bits: see `cpu_width_flag`.
  cpu_width_flags = 63U << 8,
  /// The logarithm of how many rows its variants should run at once: see `cpu_variant_rows`.
  cpu_variant_stack_flags = 3U << 14
};

constexpr std::uint32_t cpu_width_flag(std::uint32_t lanes) { return lanes << 8; }

/// The flags from this bit on are zero, or else name the release that has to lower variants and
/// other widths, since its math functions decide the bits. This option passes that number to the
/// lowering program.
inline constexpr unsigned cpu_release_shift = 16;
inline constexpr char cpu_release_option[] = "release";

/// These options ask the lowering program for an image whose batches span rows. The image is valid
/// only for launches of under 2^31 work-items whose rows have the given length: those of the
/// work-group in an nd_range kernel, and otherwise those of the range.
inline constexpr char cpu_row_option[] = "row";
inline constexpr std::uint32_t cpu_longest_narrow_row = 4;
/// If 1, the work-group has one row; or each plane of a three-dimensional range has.
inline constexpr char cpu_single_row_option[] = "single-row";

/// Asks the lowering program to run 2, 4 or 8 rows at once, which it does if it can.
inline constexpr char cpu_stack_option[] = "stack";

struct cpu_image {
  cpu_entry *entry;
  /// Work-items that run at once; 1 for scalar code. Ranges are best split at multiples of it.
  std::uint32_t lanes;
  std::uint32_t flags;
  /// The bytes that a batch of `lanes` work-items keeps across barriers.
  std::uint64_t frame_bytes;
};

constexpr std::uint32_t cpu_stack_flag(std::uint32_t rows) { return __builtin_ctz(rows) << 6; }
constexpr std::uint32_t cpu_variant_stack_flag(std::uint32_t rows) {
  return __builtin_ctz(rows) << 14;
}

constexpr std::uint32_t cpu_variant_rows(const cpu_image &image) {
  return 1U << ((image.flags & cpu_variant_stack_flags) >> 14);
}

/// How many rows the image runs at once. That number must divide the rows of a work-group. Over a
/// range, the entry may be given only whole stacks of whole rows, within one plane.
constexpr std::uint32_t cpu_stacked_rows(const cpu_image &image) {
  return 1U << ((image.flags & cpu_stack_flags) >> 6);
}

/// The size of `frames` for one thread.
constexpr std::uint64_t cpu_frames_size(const cpu_image &image, const launch_geometry &shape) {
  if (image.frame_bytes == 0) return 0;
  const std::uint64_t per_row = (shape.local_size[0] + image.lanes - 1) / image.lanes;
  const std::uint64_t stacks = shape.local_size[1] / cpu_stacked_rows(image) * shape.local_size[2];
  return per_row * stacks * image.frame_bytes;
}

} // namespace sheaf::abi
