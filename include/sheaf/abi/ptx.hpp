// How the runtime launches a kernel that was lowered to PTX.
//
// An image is a line of `ptx_header` and numbers, and then a complete PTX module for each entry.
// The driver compiles all of a module, and most kernels never need their second. The numbers are:
//   - the format's version;
//   - the bytes of dynamic shared memory that are the kernel's own, before the local accessors;
//   - the `ptx_flags`;
//   - the length of the first module;
//   - for each of up to `most_inputs` strides: its offset and size (4 or 8) in the closure, and the
//     start and length of its slot in the first module. Slots are in ascending order.
//
// A stride is the length of a row in local memory. Like a linker's relocation, its value may
// replace its slot, in decimal. Launches that have this value then get the same bits, sooner.
//
// The text ends in a zero byte. An appendix may follow, whose numbers have 64 bits:
//   - a count, which is zero or that of the strides, and a likely value for each stride;
//   - for each of any number of cards: a compute capability, a size, and that many bytes. They are
//     a cubin of the first module, with the likely values in its slots.
//
// There are up to two entries, which both take a `ptx_launch` and then the closure:
//   - the narrow entry, for nearly every launch, knows that ids are small and offsets zero;
//   - the wide entry runs any launch. A single_task has none.
//
// Block and thread indices are group and local ids, axis for axis. For a plain range the runtime
// picks any block, and the kernel ignores the threads beyond the range. A launch that exceeds
// CUDA's grid limits becomes several grids, which differ in `first_group`.
#pragma once

#include <sheaf/abi/kernel.hpp>
#include <sheaf/abi/print_ring.hpp>

#include <cstdint>

namespace sheaf::abi {

inline constexpr char ptx_header[] = "// sheaf-ptx ";
/// Version 1 has only the first two numbers, and one module for both entries. Its `printf` goes
/// through the driver's buffer. Version 3 adds the kernel's name to each entry's, for NVIDIA's
/// tools to show. An image whose entries have only the names below is still written as version 2.
inline constexpr std::uint32_t ptx_format_version = 3;
inline constexpr std::uint32_t ptx_nameless_version = 2;

inline constexpr char ptx_narrow_entry[] = "sheaf_kernel";
inline constexpr char ptx_wide_entry[] = "sheaf_kernel_wide";

enum ptx_flags : std::uint8_t {
  /// The narrow entry takes strides over the grid. It is right for any number of blocks, and
  /// fastest if each thread has `ptx_items_per_thread` work-items.
  ptx_is_coarse = 1,
  /// The entries take a `ptx_printing_launch` in place of the `ptx_launch`.
  ptx_prints = 2,
  /// If groups have size 1 on axis 2, a block of the narrow entry may hold several, stacked along
  /// that axis. They are neighbours on axis 0. Each must be a whole number of sub-groups.
  ptx_stacks_groups = 4,
  /// The narrow entry loses nothing if it waits for the kernel ahead by itself and has only
  /// coherent
  /// loads. Its cubins for sm_90 and later are made in that way.
  ptx_may_start_early = 8
};
inline constexpr std::uint32_t ptx_items_per_thread = 4;
/// The most threads that a block of stacked groups has.
inline constexpr std::uint32_t ptx_stacked_threads = 128;

inline constexpr std::uint32_t ptx_max_group_size = 1024;
inline constexpr std::uint32_t ptx_sub_group_size = 32;
/// A kernel that requires one of these sizes gets parts of a warp.
inline constexpr std::uint32_t ptx_narrow_sub_group_sizes[] = {8, 16};

/// The largest global size on an axis of a narrow launch. Rounded up to blocks, it fits an `int`.
inline constexpr std::uint64_t ptx_narrow_limit = (1ULL << 31) - 2ULL * ptx_max_group_size;

struct ptx_launch {
  std::uint64_t global_size[3];
  std::uint64_t group_count[3];
  /// Added to the block index. Zero on axis 0 of a narrow launch.
  std::uint64_t first_group[3];
  std::uint64_t global_offset[3];
  void *launch_scratch;
};

struct ptx_printing_launch {
  ptx_launch launch;
  print_channel channel;
};

/// Parameters have 4 KiB in all. A closure that does not fit lies in device memory, and the second
/// parameter is its address.
constexpr bool ptx_closure_is_spilled(std::uint32_t size, std::uint32_t alignment) {
  return size > 4096 - 128 || alignment > 128;
}

} // namespace sheaf::abi
