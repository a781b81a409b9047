// What the compiler stores in an object file about each kernel, and the runtime reads.
// Users keep these in their binaries: fields are only ever added, under a new version.
#pragma once

#include <cstdint>

namespace sheaf::abi {

inline constexpr std::uint32_t descriptor_version = 1;

inline constexpr std::uint32_t local_memory_alignment = 256;
inline constexpr std::uint32_t launch_scratch_zeroed = 256;
inline constexpr std::uint32_t default_sub_group_size = 32;

enum class kernel_kind : std::uint32_t { single_task, range, nd_range };

/// Optional device features, as bits of `kernel_descriptor::features`.
enum kernel_feature : std::uint32_t {
  feature_fp16 = 1U << 0,
  feature_fp64 = 1U << 1,
  feature_atomic64 = 1U << 2
};

enum class image_format : std::uint32_t {
  neutral, ///< `data` is bitcode that keeps the contract in docs/internals/kernel-ir.md
  cpu,     ///< `data` is a `cpu_image`
  ptx,     ///< `data` is as <sheaf/abi/ptx.hpp> says
  spirv,   ///< `data` is as <sheaf/abi/spirv.hpp> says
  /// `data` is the descriptor of what a device pass for NVIDIA made of the kernel. It replaces this
  /// descriptor on cards of at least the image's `target`. These images come in rising order.
  nvidia_edition,
  /// `data` is a `cpu_image` for ranges whose rows hold one work-item: see `cpu_row_option`.
  cpu_column
};

struct kernel_image {
  image_format format;
  /// cpu and cpu_column: the level, 1 to 4. ptx: the compute capability, such as 75.
  std::uint32_t target;
  const void *data;
  std::uint64_t size;
  /// Names the content. A descriptor's address does not, since libraries are unloaded.
  std::uint64_t hash[2];
};

/// Tells a kernel's name or a specialisation constant from all others, in every library.
struct identity {
  /// A hash of the symbol.
  std::uint64_t name;
  /// A hash that stands for the translation unit. Zero if the symbol has external linkage.
  std::uint64_t file;
};

/// A specialisation constant that a kernel reads. The runtime writes its value into the closure.
struct constant_slot {
  identity id;
  const void *default_value;
  std::uint32_t offset;
  std::uint32_t size;
};

/// The identity of a slot that holds no specialisation constant, but a `std::uint64_t`: the size of
/// the block that the launch's local accessors share.
inline constexpr identity local_bytes_slot{0, 0};

constexpr bool holds_local_bytes(const constant_slot &slot) {
  return slot.id.name == local_bytes_slot.name && slot.id.file == local_bytes_slot.file;
}

/// The start of every `device_global`.
struct global_header {
  /// Starts as zero, and belongs to the runtime, which numbers the variables. Their addresses would
  /// not do, since libraries are unloaded.
  std::uint64_t number;
};

/// A `device_global` that a kernel uses. The runtime copies the host's variable to the device once,
/// and writes that copy's address into the closure.
struct global_slot {
  global_header *variable;
  std::uint64_t size;
  std::uint32_t alignment;
  std::uint32_t offset;
};

enum kernel_flag : std::uint32_t {
  /// Other files may define the same kernel, and the linker keeps any one of them.
  kernel_is_inline = 1U << 0,
  /// No device pass has the kernel, so it has no images.
  kernel_is_host_only = 1U << 1,
  /// The kernel's only images are editions for NVIDIA.
  kernel_is_nvidia_only = 1U << 2,
  /// A second string follows `name`: the descriptor's own symbol, which holds the mangled name.
  kernel_has_symbol = 1U << 3
};

struct kernel_descriptor {
  std::uint32_t version;
  kernel_kind kind;
  std::uint32_t dimensions;
  /// The kernel object, and behind it the constants' and globals' slots.
  std::uint32_t closure_size;
  std::uint32_t closure_alignment;
  std::uint32_t features;
  /// Bit i is set if the kernel's `device_has` attribute names the `sycl::aspect` with value i.
  std::uint64_t declared_aspects;
  /// By axis. All zero if the kernel requires no work-group size.
  std::uint32_t required_group_size[3];
  /// Zero if the kernel requires no sub-group size.
  std::uint32_t required_sub_group_size;
  /// Local memory that the kernel uses besides its local accessors.
  std::uint32_t group_memory_bytes;
  /// Zero if the kernel waited for a device link that never happened.
  std::uint32_t image_count;
  const kernel_image *images;
  /// The name that messages show.
  const char *name;
  /// Starts as null, and belongs to the runtime. Descriptors are therefore writable.
  void *runtime_state;
  /// The identity of the kernel's name. All the ways of launching one function object share it.
  identity id;
  const constant_slot *constants;
  std::uint32_t constant_count;
  /// The size of one work-item's variables that do not fit in registers.
  std::uint32_t private_bytes;
  /// By axis. All zero if the kernel gives no hint.
  std::uint32_t group_size_hint[3];
  std::uint32_t flags;
  const global_slot *globals;
  std::uint64_t global_count;
};

/// The shape of one launch, by axis. Unused axes have size 1 and offset 0.
/// Only nd_range kernels have a meaningful `local_size` and `group_count`.
struct launch_geometry {
  std::uint64_t global_size[3];
  std::uint64_t global_offset[3];
  std::uint64_t local_size[3];
  std::uint64_t group_count[3];
};

} // namespace sheaf::abi

/// Makes `entry` a kernel and yields its descriptor. All arguments are constants.
/// `entry` runs one work-item; the compiler removes it from the host code. The kernel has the
/// identity of the variable `name`.
extern "C" sheaf::abi::kernel_descriptor *
__sheaf_describe_kernel(void (*entry)(const void *closure), sheaf::abi::kernel_kind kind,
                        std::uint32_t dimensions, std::uint32_t closure_size,
                        std::uint32_t closure_alignment, const void *name) noexcept;

/// The compiler replaces the call. The argument is the address of a variable, and constant.
extern "C" sheaf::abi::identity __sheaf_identify(const void *variable) noexcept;

/// In a kernel, the address of a specialisation constant's value. All arguments are constants.
extern "C" const void *__sheaf_specialization_constant(std::uint64_t name, std::uint64_t file,
                                                       const void *default_value,
                                                       std::uint32_t size,
                                                       std::uint32_t alignment) noexcept;

/// In a kernel, returns the device's copy of a `device_global`. `size` is constant.
extern "C" void *__sheaf_device_global(const void *variable, std::uint64_t size) noexcept;
