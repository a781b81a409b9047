// The steps of the SPIR-V lowering, in the order that target.cpp runs them. Each file says why its
// steps exist and what they rely on. A step reports what SPIR-V cannot do as an error of the
// context.
#pragma once

#include "compiler/targets/common/rewriting.hpp"

#include <sheaf/abi/spirv.hpp>

namespace sheaf::targets::spirv {

/// Until `assign_address_spaces`, space 0 still stands for generic.
enum address_space : unsigned {
  private_space = 0,
  global_space = 1,
  constant_space = 2,
  local_space = 3,
  generic_space = 4
};

/// Functions without arguments that earlier steps may call, and `build_entry` answers.
/// `failure_flag` yields `abi::spirv_launch::failed`.
inline constexpr llvm::StringLiteral failure_flag = "sheaf.failure_flag";
/// Local memory with a record for the group, and then a record for each work-item.
inline constexpr llvm::StringLiteral exchange_records = "sheaf.exchange_records";
inline constexpr unsigned exchange_record_bytes = 16;

/// Whether the work-items of a sub-group wait for each other anywhere.
bool has_sub_group_collectives(const llvm::Function &kernel);
bool adds_floats_atomically(const llvm::Function &kernel);

// On the neutral kernel.
void answer_target_questions(llvm::Function &kernel);
void lower_printing(llvm::Function &kernel);
void emulate_sub_groups(llvm::Function &kernel);
void emulate_float_atomics(llvm::Function &kernel);

/// Replaces the neutral kernel with the entry.
abi::spirv_header build_entry(llvm::Module &module, bool general);

void pass_by_value(llvm::Argument &parameter, std::uint64_t bytes, llvm::Align alignment);
/// Returns `abi::spirv_header::omitted_launch_words`.
std::uint32_t omit_launch_words(llvm::Function &entry);

// On the entry, before optimisation.
void lower_collectives(llvm::Function &entry);

/// Nothing may simplify the control flow afterwards.
void split_loop_exits(llvm::Function &entry);

/// After optimisation, if the driver's sub-groups may be short.
void keep_variables_private(llvm::Function &entry);

// After optimisation. These steps leave only what the back end and drivers are known to get right.
void lower_math(llvm::Function &entry);
void expand_atomics(llvm::Function &entry);
void expand_block_operations(llvm::Function &entry);
void split_composites(llvm::Function &entry);
void lay_out_constants(llvm::Function &entry);
void expand_intrinsics(llvm::Function &entry);
void simplify_memory_types(llvm::Function &entry);
void split_integers(llvm::Function &entry);
void narrow_indices(llvm::Function &entry);
void extend_indices_by_sign(llvm::Function &entry);
void hide_short_products(llvm::Function &entry);
void move_floats_as_integers(llvm::Function &entry);
void assign_address_spaces(llvm::Function &entry);
void select_atomics(llvm::Function &entry);
void narrow_barriers(llvm::Function &entry);
void merge_casts(llvm::Function &entry);
void settle_float_modes(llvm::Function &entry);
void check_legality(llvm::Function &entry);
void state_id_limits(llvm::Function &entry);

/// Replaces the entry, which is otherwise finished.
llvm::SmallVector<abi::spirv_pointer> pass_pointers_as_arguments(llvm::Module &module,
                                                                 std::uint32_t closure_size);
bool follows_only_arguments(llvm::Module &module);

} // namespace sheaf::targets::spirv
