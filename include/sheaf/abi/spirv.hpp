// How the runtime launches a kernel that was lowered to SPIR-V.
//
// An image is a `spirv_header`, and then the `spirv_field`s. Its SPIR-V 1.2 module, for OpenCL or
// Level Zero, has one entry, `spirv_entry`, whose arguments `spirv_argument` lists. A driver's
// compile time is per entry, so each model of a kernel is an image of its own, built when a launch
// first needs it.
//
// The kernel may find pointers inside its arguments, so the driver must be told that it reaches
// memory indirectly. Axes are the driver's dimensions, and the driver's global offset is always 0.
//   single_task  One work-item.
//   range        Any group shape, or the driver's choice. Each size may be rounded up by less than
//                `spirv_max_padding`: the kernel ignores the work-items beyond the range.
//   nd_range     `group_count` groups of the shape that `spirv_group_shape` gives.
// Only the general model may be split into several launches, which differ in `first`.
#pragma once

#include <sheaf/abi/kernel.hpp>

#include <array>
#include <cstdint>
#include <string>

namespace sheaf::abi {

/// In version 1, a kernel does not report a `printf` that has failed. Before version 3, only the
/// module follows the header. Before version 4, the entry takes the whole `spirv_launch`.
inline constexpr std::uint32_t spirv_format_version = 4;
inline constexpr char spirv_entry[] = "sheaf_kernel";

/// What an image was lowered for. With no bit set it suits Intel's drivers and nearly every launch.
enum spirv_model : std::uint32_t {
  /// Runs any launch. The plain model is faster, and runs those that `spirv_is_plain` accepts,
  /// if the driver knows all their `spirv_pointer`s.
  spirv_general = 1U << 0,
  /// For a driver without `cl_intel_subgroups` in the kernel's sub-group size, or whose sub-groups
  /// cannot take different paths, as in PoCL. Sizes 8, 16 and 32 then work on any driver.
  spirv_emulated_sub_groups = 1U << 1,
  /// For a driver without `cl_ext_float_atomics` or `ZE_extension_float_atomics`.
  spirv_emulated_float_atomics = 1U << 2
};

/// `kernel_image::target` holds the model in its low half. Its high half holds the model bits
/// that make no difference to this kernel.
inline constexpr unsigned spirv_indifference_shift = 16;

constexpr bool spirv_image_serves(std::uint32_t target, std::uint32_t model) {
  const std::uint32_t relevant =
      ~(target >> spirv_indifference_shift) & ((1U << spirv_indifference_shift) - 1);
  return ((target ^ model) & relevant) == 0;
}

enum spirv_flag : std::uint32_t {
  /// Each work-group is launched as one row, because drivers cut sub-groups from rows.
  spirv_flat_groups = 1U << 0,
  /// The kernel prints or has an assertion, and needs `spirv_launch::failed`.
  spirv_may_fail = 1U << 1,
  /// The kernel calls `printf`, or has an assertion.
  spirv_prints = 1U << 2,
  /// The kernel reaches no allocation but those that its pointer arguments point into.
  spirv_follows_only_arguments = 1U << 3,
  /// The kernel asks an Intel GPU for 256 registers a thread, or for as many as suit it.
  spirv_large_registers = 1U << 4,
  spirv_automatic_registers = 1U << 5
};

struct spirv_header {
  std::uint32_t version;
  std::uint32_t flags;
  /// The size of the driver's sub-groups that the kernel relies on, or 0 if it relies on none.
  std::uint32_t sub_group_size;
  /// Local memory that the kernel needs besides its local accessors. It includes the group memory
  /// and at least `local_memory_alignment` bytes of padding, with which the kernel aligns the
  /// accessors. Zero if the kernel does not touch local memory.
  std::uint32_t own_local_bytes;
  /// More local memory for each work-item of a group. Emulated sub-groups talk through it.
  std::uint32_t local_bytes_per_item;
  /// A bit for each 64-bit word of `spirv_launch` that the entry does without. On a GPU, every
  /// thread starts by loading all the arguments.
  std::uint32_t omitted_launch_words;
};

/// Packed as in <sheaf/abi/lowering.hpp>.
enum spirv_field : std::uint32_t {
  /// An array of `spirv_pointer`.
  spirv_pointers_field,
  spirv_module_field,
  /// From here on, what `ocloc` made of the module for various Intel GPUs.
  spirv_first_binary_field
};

/// What Intel's compiler for GPUs is told, at run time or by `ocloc`. Without the first option it
/// may address memory with 32-bit offsets.
inline std::string intel_gpu_options(const spirv_header &header) {
  std::string options = "-cl-intel-greater-than-4GB-buffer-required";
  if (header.flags & spirv_large_registers) options += " -cl-intel-256-GRF-per-thread";
  if (header.flags & spirv_automatic_registers) options += " -cl-intel-enable-auto-large-GRF-mode";
  return options;
}

enum spirv_argument : std::uint32_t {
  /// A `spirv_launch` by value, less its omitted words.
  spirv_launch_argument,
  /// The closure's `closure_size` bytes by value, or its address if it is spilled.
  spirv_closure_argument,
  /// `spirv_local_bytes` of local memory. Exists only if `own_local_bytes` is not 0.
  spirv_local_argument
  // An argument for each `spirv_pointer` follows.
};

/// Work-items only ever store 1 in these flags.
struct spirv_failures {
  /// The work-item has also printed the message, and returned.
  std::uint32_t assertion;
  /// The driver has refused a `printf`, as it does when its buffer is full.
  std::uint32_t printing;
};

struct spirv_launch {
  launch_geometry geometry;
  /// The first work-group of this part of an nd_range, or the first work-item of a range.
  std::uint64_t first[3];
  void *launch_scratch;
  /// Memory that both host and device can reach.
  spirv_failures *failed;
};

inline constexpr unsigned spirv_launch_words = sizeof(spirv_launch) / sizeof(std::uint64_t);

/// A pointer in the launch or the closure that is also an argument of its own, so that the driver
/// sees which memory the kernel uses. The general model has none.
struct spirv_pointer {
  /// `spirv_launch_argument` or `spirv_closure_argument`.
  std::uint32_t argument;
  std::uint32_t offset;

  constexpr bool lies_within(std::uint64_t closure_size) const {
    return argument <= spirv_closure_argument &&
           offset + sizeof(void *) <=
               (argument == spirv_launch_argument ? sizeof(spirv_launch) : closure_size);
  }
};

/// What OpenCL promises for all arguments.
inline constexpr std::uint32_t spirv_argument_bytes = 1024;

/// A closure that does not fit among the arguments lies in device memory. Either way it needs no
/// more than `spirv_closure_alignment`, whatever its type asks for.
constexpr bool spirv_closure_is_spilled(std::uint32_t size) {
  return size > spirv_argument_bytes - 192;
}
inline constexpr std::uint32_t spirv_closure_alignment = 8;

inline constexpr std::uint64_t spirv_max_padding = 1U << 16;
/// The largest global size on an axis of a plain launch. With its padding, it fits an `int`.
inline constexpr std::uint64_t spirv_plain_limit = (1ULL << 31) - spirv_max_padding;

/// Whether the plain model, which has `header`, can run a launch. Sub-groups must be full.
constexpr bool spirv_is_plain(const spirv_header &header, const launch_geometry &shape) {
  for (unsigned axis = 0; axis < 3; ++axis)
    if (shape.global_offset[axis] != 0 || shape.global_size[axis] > spirv_plain_limit) return false;
  return header.sub_group_size == 0 || shape.local_size[0] % header.sub_group_size == 0;
}

/// The shape in which the driver must run an nd_range kernel's groups.
constexpr std::array<std::uint64_t, 3> spirv_group_shape(const spirv_header &header,
                                                         const launch_geometry &shape) {
  const auto &size = shape.local_size;
  if (header.flags & spirv_flat_groups) return {size[0] * size[1] * size[2], 1, 1};
  return {size[0], size[1], size[2]};
}

/// `is_aligned` if the driver starts the block at a multiple of `local_memory_alignment`.
constexpr std::uint64_t spirv_local_bytes(const spirv_header &header, const launch_geometry &shape,
                                          std::uint64_t accessor_bytes, bool is_aligned) {
  const auto &size = shape.local_size;
  const std::uint64_t padded =
      header.own_local_bytes + header.local_bytes_per_item * size[0] * size[1] * size[2];
  if (!is_aligned) return padded + accessor_bytes;
  const std::uint64_t bytes =
      (padded - 1) / local_memory_alignment * local_memory_alignment + accessor_bytes;
  return bytes != 0 ? bytes : 1;
}

} // namespace sheaf::abi
