// The steps of the CPU lowering, in the order that lower.cpp runs them. Each file says why its
// steps exist and what they rely on.
#pragma once

#include "compiler/spmd/barriers.hpp"
#include "compiler/spmd/target.hpp"
#include "compiler/targets/cpu/item_function.hpp"
#include "compiler/targets/cpu/processor.hpp"

namespace sheaf::targets::cpu {

/// Gives each variable a place on the stack again, and stores every value of the variable there. A
/// variable that cannot be followed in this way is shown as optimised out.
void keep_variables_in_memory(llvm::Function &kernel);

/// For a debugger, once collectives have become barriers. Gives each statement an instruction, and
/// the kernel a variable from which the gdb script learns about the work-item.
void describe_work_item(llvm::Function &kernel);

/// For a debugger, once barriers are returns. Stepping out of a work-item stops there.
void mark_ends_of_turns(llvm::Function &item);

void expand_collectives(llvm::Function &kernel);

/// Before vectorising: atomics on local memory concern one thread, and other atomics concern all
/// threads. Fences within a group order nothing that program order does not, and a barrier gets a
/// fence only if its scope reaches beyond the group.
void narrow_scopes(llvm::Function &item);

/// Before the optimiser: takes apart the integers that hold small structures.
void unpack_integers(llvm::Function &item);

/// After the group's loops are built: single-thread atomics become plain loads and stores.
void make_private_atomics_plain(llvm::Function &entry);
/// After that. Before vectorising, its branches would look like waiting.
void skip_idle_atomics(llvm::Function &entry);

/// Calls a library function that only computes, just before `original`.
llvm::CallInst &call_pure(llvm::Instruction &original, const llvm::Twine &name, llvm::Type *result,
                          llvm::ArrayRef<llvm::Value *> arguments);

// The stages of sealed_math.cpp, in order. The first returns whether there was anything to seal.
bool seal_math(llvm::Function &code);
void open_math(llvm::Function &code);
void pin_math(llvm::Function &code);
void widen_pinned_math(llvm::Function &code, const processor &cpu);

void split_wide_products(llvm::Function &code);

void inline_math(llvm::Function &item, const processor &cpu);
/// Puts the bodies of Sheaf's own functions in place of the calls, which must have vector forms.
void inline_own_math(llvm::ArrayRef<llvm::CallInst *> calls, const processor &cpu);

/// After widening. Where `1 / sqrt(x)` may be off by 2 ULP on AVX-512, or by `quick_root_ulps` on
/// AVX2, an estimate and one Newton step take the place of two slow instructions.
void estimate_reciprocal_roots(llvm::Function &item, const processor &cpu);

bool is_very_long(const llvm::Function &function);
void cut_into_pieces(llvm::Function &function);

/// Whether the entry should call the item function, whose copies and loops would take too long to
/// compile as one function.
bool is_too_large_to_inline(const llvm::Function &item, const spmd::resumable &split);

/// Consumes the item function, unless that is too large to inline.
llvm::Function &build_entry(const item_function &item, unsigned lanes, const spmd::resumable &split,
                            llvm::StringRef name);

void limit_unrolling(llvm::Function &item);
void unroll_crowded_loops(llvm::Function &entry, const spmd::target &processor);

void shape_masked_accesses(llvm::Function &entry, const processor &cpu);
void fence_masked_loads(llvm::Function &entry, const processor &cpu);
void fence_wide_shuffles(llvm::Function &entry, const processor &cpu);
void shape_gathers(llvm::Function &entry, const spmd::target &processor);

void widen_masks(llvm::Function &entry, const processor &cpu);
void bound_expressions(llvm::Function &function);
void guard_divisions(llvm::Function &function, const processor &cpu);

/// Flushes standard output before each failed assertion and each trap. Both end the process at
/// once, and text that kernels have printed would be lost if it was going to a file or a pipe.
void flush_before_failures(llvm::Function &entry, const processor &cpu);

/// For Windows, whose C library lacks some math functions, and is outside SYCL's limits in others.
void call_own_math(llvm::Function &entry, const processor &cpu);
/// For Windows. Neutral kernels know `printf` and failed assertions by glibc's names.
void use_windows_names(llvm::Module &image);

} // namespace sheaf::targets::cpu
