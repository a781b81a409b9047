// The steps of the PTX lowering, in the order that lower.cpp runs them. Each file says why its
// steps exist and what they rely on.
#pragma once

#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/ptx/lower.hpp"

#include <llvm/Support/Alignment.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>

namespace sheaf::targets::ptx {

enum address_space : unsigned {
  generic_space = 0,
  global_space = 1,
  shared_space = 3,
  private_space = 5
};

/// The first architecture with bfloat16, and with tensor cores for every `abi::tile_kind`.
inline constexpr unsigned ampere = 80;

/// Whether the kernel needs `movmatrix`, which came with PTX 7.8.
bool transposes_blocks(const llvm::Module &kernel);

// On the neutral kernel.
void lower_tensor_cores(llvm::Function &kernel, unsigned architecture);
void lower_bfloat16(llvm::Function &kernel, unsigned architecture);
/// From `ampere` on. Comes before `decline_group_sums`.
void accept_word_folds(llvm::Function &kernel);
void lower_printing(llvm::Function &kernel);
void lower_images(llvm::Function &kernel);
void cut_table_cycles(llvm::Function &kernel);
void prepare_atomics(llvm::Function &kernel);
void lower_collectives(llvm::Function &kernel);
/// Runs again after optimisation, for loops over bytes that have been unrolled.
void select_dot_products(llvm::Function &kernel);
void prefer_math_intrinsics(llvm::Function &kernel);

/// Whether the narrow entry should take strides over the grid.
bool gains_by_coarsening(llvm::Function &kernel);
/// Makes a range kernel's entry take strides over the grid, with several work-items in each stride.
/// `body` is all the rest of the entry, and runs the work-item `id`, which is below `size`.
void coarsen(llvm::BasicBlock &body, llvm::Instruction &id, llvm::Value *size);

/// Marks an entry whose blocks may hold several work-groups.
inline constexpr char stacks_groups_attribute[] = "sheaf-stacks-groups";
/// Whether several of the kernel's work-groups should be able to share a block.
bool gains_by_stacking(llvm::Function &kernel);

/// Replaces the neutral kernel with the entries, as the `abi::ptx_flags` ask. Returns the bytes of
/// dynamic shared memory that come before the local accessors.
std::uint64_t build_entries(llvm::Module &module, unsigned flags);

/// Gives the entries the parameter that `printf` needs. Returns false if the entries do not print.
bool connect_printing(llvm::Module &module);

// On each entry, once it has been simplified.
void lower_math(llvm::Function &entry);
inline constexpr std::uint64_t widest_word = 16;
std::uint64_t longest_wide_copy(llvm::Align word);
/// Runs again after optimisation, and then includes private variables.
void widen_copies(llvm::Function &entry, bool includes_private);
void mark_closure_pointers(llvm::Function &entry);
void hide_private_memory(llvm::Function &entry);
void lower_alignment_tests(llvm::Function &entry);
void mark_read_only_loads(llvm::Function &entry);
void pin_guarded_math(llvm::Function &entry);
void separate_fixed_offsets(llvm::Function &entry);
void join_latches(llvm::Function &code);

/// Defines the math and printing functions that the module calls, if there are any.
llvm::Error link_libdevice(llvm::Module &module, const options &how);

// On each entry, after optimisation.
void unpin_guarded_math(llvm::Function &entry);
void hoist_alignment_tests(llvm::Function &entry);
void cut_long_copies(llvm::Function &entry);
void flatten_switches(llvm::Function &entry);
void write_out_remainders(llvm::Function &entry);
void unroll_stepped_loops(llvm::Function &entry);
void mark_local_strides(llvm::Function &entry);
void select_shuffles(llvm::Function &entry);
void pair_bfloat16(llvm::Function &entry);
void select_atomics(llvm::Function &entry);
void drop_latch_markers(llvm::Function &code);
void select_differences(llvm::Function &entry);
void narrow_conversions(llvm::Function &entry);
void protect_wrapping_indices(llvm::Function &entry);
bool may_start_early(const llvm::Function &entry);
/// Only from `first_with_wide_fetches` on, whose oldest PTX has them.
void widen_fetches(llvm::Function &entry);
inline constexpr unsigned first_with_wide_fetches = 87;

} // namespace sheaf::targets::ptx
