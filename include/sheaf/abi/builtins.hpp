// The functions through which a kernel talks to its device. No library defines them: the compiler
// replaces each call. They take only scalars and pointers, so the host's calling convention cannot
// disguise an argument.
//
// An `axis` counts from the fastest-moving dimension: axis 0 is SYCL's last dimension. Axes, and
// the other arguments marked "constant", must be constants once the kernel has been inlined.
#pragma once

#include <sheaf/abi/images.hpp>

#include <cstdint>

namespace sheaf::abi {

enum class memory_order : std::uint32_t { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope : std::uint32_t { work_item, sub_group, work_group, device, system };

/// Floating-point operands allow exchange, add, sub, min and max. On integers, min and max are
/// signed.
enum class atomic_op : std::uint32_t {
  exchange,
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  min,
  max,
  unsigned_min,
  unsigned_max
};

/// Numbered as SPIR-V's group operations are.
enum class group_sum : std::uint32_t { total, inclusive, exclusive };

/// What tensor cores multiply. The sums are `float`, `int32_t` or `double` unless named.
enum class tile_kind : std::uint32_t {
  f16,
  f16_into_f16,
  bf16,
  tf32,
  f64,
  s8_s8,
  s8_u8,
  u8_s8,
  u8_u8
};

} // namespace sheaf::abi

extern "C" {

/// True in a kernel and false in host code. Only the live side of a branch on it is compiled.
bool __sheaf_on_device() noexcept;

/// True where one thread runs a whole work-group. There, the work-items of a group execute any one
/// atomic operation that lies between two barriers, outside other loops, in order of linear id.
bool __sheaf_items_run_in_order() noexcept;

// Every kernel may ask for these. The id includes the offset.
std::uint64_t __sheaf_global_id(std::uint32_t axis) noexcept;
std::uint64_t __sheaf_global_size(std::uint32_t axis) noexcept;
std::uint64_t __sheaf_global_offset(std::uint32_t axis) noexcept;

/// Device memory shared by all work-items of this launch and by nothing else, aligned to 256 bytes.
/// Its first `launch_scratch_zeroed` bytes start as zero, and the kernel must leave them so.
void *__sheaf_launch_scratch() noexcept;

// The rest of the queries, the barriers and the collectives are for nd_range kernels only.
std::uint64_t __sheaf_local_id(std::uint32_t axis) noexcept;
std::uint64_t __sheaf_local_size(std::uint32_t axis) noexcept;
std::uint64_t __sheaf_group_id(std::uint32_t axis) noexcept;
std::uint64_t __sheaf_group_count(std::uint32_t axis) noexcept;
std::uint64_t __sheaf_local_linear_id() noexcept;

// A sub-group is a run of consecutive linear local ids. Only the last of a group may be short.
std::uint32_t __sheaf_sub_group_max_size() noexcept;
std::uint32_t __sheaf_sub_group_id() noexcept;
std::uint32_t __sheaf_sub_group_local_id() noexcept;

/// The block that this group's local accessors share, aligned to `local_memory_alignment`.
void *__sheaf_local_memory() noexcept;

/// Uninitialised local memory that belongs to this call site. All arguments are constant. Pass 0
/// for `site`: the compiler numbers the sites after inlining.
void *__sheaf_group_memory(std::uint64_t bytes, std::uint64_t alignment,
                           std::uint32_t site) noexcept;

void __sheaf_group_barrier(sheaf::abi::memory_scope fence) noexcept;
void __sheaf_sub_group_barrier(sheaf::abi::memory_scope fence) noexcept;

/// The `value` of the work-item whose sub-group local id is `lane` modulo the maximum size.
/// The result is an arbitrary value if the sub-group has no such work-item.
std::uint32_t __sheaf_shuffle_u32(std::uint32_t value, std::uint32_t lane) noexcept;
std::uint64_t __sheaf_shuffle_u64(std::uint64_t value, std::uint32_t lane) noexcept;

/// A shuffle for only the work-items whose bits are set in `members`, the caller among them. Those
/// that exist and have not returned must reach the same call, with the same `members`.
std::uint32_t __sheaf_shuffle_among(std::uint32_t value, std::uint32_t lane,
                                    std::uint32_t members) noexcept;

/// Bit i is set if the sub-group has a work-item i and that work-item passed true.
std::uint32_t __sheaf_ballot(bool vote) noexcept;

/// Bit i is set if work-item i of the sub-group happens to make this call at the same moment. It
/// waits for nobody, so the caller may be alone.
std::uint32_t __sheaf_active_lanes() noexcept;

/// Bit i is set if work-item i of the sub-group comes to this call by the caller's path.
std::uint32_t __sheaf_tangle() noexcept;

/// Whether the sums and folds below may be called. All of a work-group calls a sum together.
bool __sheaf_has_group_sums() noexcept;
std::uint32_t __sheaf_group_sum_u32(std::uint32_t value, sheaf::abi::group_sum kind) noexcept;
std::uint64_t __sheaf_group_sum_u64(std::uint64_t value, sheaf::abi::group_sum kind) noexcept;
float __sheaf_group_sum_f32(float value, sheaf::abi::group_sum kind) noexcept;
double __sheaf_group_sum_f64(double value, sheaf::abi::group_sum kind) noexcept;
/// Whether the `total` of `__sheaf_sub_group_fold_u32` may be called, even if the others may not.
bool __sheaf_has_word_folds() noexcept;
/// Likewise for a sub-group. `op` is `add`, or a minimum or a maximum.
std::uint32_t __sheaf_sub_group_fold_u32(std::uint32_t value, sheaf::abi::group_sum kind,
                                         sheaf::abi::atomic_op op) noexcept;
std::uint64_t __sheaf_sub_group_fold_u64(std::uint64_t value, sheaf::abi::group_sum kind,
                                         sheaf::abi::atomic_op op) noexcept;
float __sheaf_sub_group_fold_f32(float value, sheaf::abi::group_sum kind,
                                 sheaf::abi::atomic_op op) noexcept;
double __sheaf_sub_group_fold_f64(double value, sheaf::abi::group_sum kind,
                                  sheaf::abi::atomic_op op) noexcept;

/// 1 / sqrt(x) within 2 ULP. Other math uses the C library's names and clang's builtins.
float __sheaf_rsqrt_f32(float x) noexcept;
double __sheaf_rsqrt_f64(double x) noexcept;

/// The bits of the nearest bfloat16, with ties to even. A NaN becomes some quiet NaN.
std::uint32_t __sheaf_round_to_bf16(float x) noexcept;
/// a * b + c on the bits of bfloat16s. It may round to float first.
std::uint32_t __sheaf_fma_bf16(std::uint32_t a, std::uint32_t b, std::uint32_t c) noexcept;

// Tensor cores work on *blocks* of 8 lines of 4 words, held by a sub-group of 32: work-item i has
// word i % 4 of line i / 4. A word is 32 bits of neighbouring elements, or one double. The whole
// sub-group makes each call. Kinds, counts, `bytes` and flags are constant.

/// A target that has any kind has `f16`. The four calls below need a branch on this call.
bool __sheaf_has_tensor_cores(sheaf::abi::tile_kind) noexcept;
/// Adds A * B to 16 x 8 sums, where A and B are `depth` (1 or 2) blocks deep. For each depth, `a`
/// has the caller's words of rows 0-7 and 8-15, and `b` its word of a block whose lines are
/// columns. `sums` has the caller's two neighbours in rows 0-7, then those in rows 8-15.
void __sheaf_multiply_tiles(const void *a, const void *b, void *sums, sheaf::abi::tile_kind,
                            std::uint32_t depth) noexcept;
/// True only if the address and the stride are multiples of `bytes`, a power of two. It may be
/// false though they are, where the address is a sum of parts that are not.
bool __sheaf_is_aligned(const void *first, std::uint64_t stride_bytes,
                        std::uint32_t bytes) noexcept;
/// Loads 1, 2 or 4 blocks. Work-item i points to line i % 8 of block i / 8, in local memory and
/// aligned to 16 bytes. If `transposed`, each is then transposed as by the next call.
void __sheaf_load_blocks(std::uint32_t *words, const void *line, std::uint32_t count,
                         std::uint32_t transposed) noexcept;
/// Transposes a block of 8 x 8 elements of 16 bits.
std::uint32_t __sheaf_transpose_block(std::uint32_t word) noexcept;

/// Whether the target has texture units. The three calls below need a branch on this call, and
/// their arguments after the pointers are constant. <sheaf/abi/images.hpp> is built on them.
bool __sheaf_has_textures() noexcept;
void __sheaf_texture_read(std::uint64_t texture, const sheaf::abi::image_position *,
                          std::uint32_t *channels, sheaf::abi::image_geometry,
                          sheaf::abi::image_read, std::uint32_t floating,
                          std::uint32_t gathered_channel) noexcept;
// These move 1, 2, 4, 8 or 16 bytes unconverted. Outside the image they read zero or do nothing.
void __sheaf_surface_read(std::uint64_t surface, const sheaf::abi::image_position *,
                          std::uint32_t *words, sheaf::abi::image_geometry,
                          std::uint32_t bytes) noexcept;
void __sheaf_surface_write(std::uint64_t surface, const sheaf::abi::image_position *,
                           const std::uint32_t *words, sheaf::abi::image_geometry,
                           std::uint32_t bytes) noexcept;

// Atomics return the old value. `op` is constant. An order or scope that is not constant is taken
// as the strongest.
void __sheaf_fence(sheaf::abi::memory_order, sheaf::abi::memory_scope) noexcept;

#define SHEAF_DECLARE_ATOMIC_UPDATE(suffix, T)                                                     \
  T __sheaf_atomic_update_##suffix(void *object, sheaf::abi::atomic_op op, T operand,              \
                                   sheaf::abi::memory_order, sheaf::abi::memory_scope) noexcept;
#define SHEAF_DECLARE_ATOMICS(suffix, T)                                                           \
  SHEAF_DECLARE_ATOMIC_UPDATE(suffix, T)                                                           \
  T __sheaf_atomic_load_##suffix(const void *object, sheaf::abi::memory_order,                     \
                                 sheaf::abi::memory_scope) noexcept;                               \
  void __sheaf_atomic_store_##suffix(void *object, T value, sheaf::abi::memory_order,              \
                                     sheaf::abi::memory_scope) noexcept;                           \
  T __sheaf_atomic_compare_exchange_##suffix(                                                      \
      void *object, T expected, T desired, sheaf::abi::memory_order success,                       \
      sheaf::abi::memory_order failure, sheaf::abi::memory_scope) noexcept;

SHEAF_DECLARE_ATOMICS(u32, std::uint32_t)
SHEAF_DECLARE_ATOMICS(u64, std::uint64_t)
SHEAF_DECLARE_ATOMIC_UPDATE(f32, float)
SHEAF_DECLARE_ATOMIC_UPDATE(f64, double)

#undef SHEAF_DECLARE_ATOMICS
#undef SHEAF_DECLARE_ATOMIC_UPDATE

} // extern "C"

namespace sheaf {

/// Whether the caller is running in a kernel. The source is compiled once, so this stands where
/// other implementations test a device macro.
[[gnu::always_inline]] inline bool on_device() noexcept {
#ifdef __SYCL_SINGLE_SOURCE__
  return __sheaf_on_device();
#else
  return false;
#endif
}

} // namespace sheaf
