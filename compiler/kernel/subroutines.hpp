// Subroutines: the functions besides its entry that a neutral kernel defines and really calls,
// because inlining them everywhere would make the kernel explode.
//
// A subroutine computes, and reads and writes memory. It knows nothing of work-items, so most steps
// of a lowering treat it like any other code, or need not see it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace sheaf::kernel {

/// No function is inlined beyond this size.
inline constexpr std::size_t most_instructions = 1'000'000;

/// A call that takes a pointer keeps its caller's variables out of registers, so it is worth this
/// many instructions to avoid one.
inline constexpr std::size_t largest_inlined_kernel = 10'000;

/// Null unless `value` is a call to a function that its module defines.
llvm::Function *subroutine_called_by(const llvm::Value &value);

/// `function` and all the subroutines that it reaches, with callees before their callers.
llvm::SmallVector<llvm::Function *> with_subroutines(llvm::Function &function);
llvm::SmallVector<const llvm::Function *> with_subroutines(const llvm::Function &function);

/// A size in instructions, in which a call counts as many: it takes a code generator that long.
std::size_t weight_of(const llvm::Instruction &instruction);
std::size_t weight_of(const llvm::Function &function);

/// Whether a subroutine may hold all the instructions of `function`. `is_subroutine` judges the
/// callees that are neither intrinsics nor functions of the C library.
bool suits_a_subroutine(const llvm::Function &function,
                        llvm::function_ref<bool(const llvm::Function &)> is_subroutine);

/// Whether the instruction prints, or ends the kernel. A GPU's entry has the means for that.
bool reports_to_host(const llvm::Instruction &instruction);

enum class pointers { allowed, as_integers };

/// Whether the parameters and the result, if any, are all `i32`, `i64` or `ptr`.
bool passes_only_words(const llvm::Function &subroutine);

/// Replaces a subroutine by one that passes only words, and adapts its calls. Values that fit no
/// word go through the caller's private memory.
llvm::Function &pass_only_words(llvm::Function &subroutine, pointers how);

/// Inlines each subroutine that holds an unfit instruction, itself or through its calls. False if
/// that would exceed `most_instructions`; some such subroutines then remain.
[[nodiscard]] bool
inline_unfit_subroutines(llvm::Function &entry,
                         llvm::function_ref<bool(const llvm::Instruction &)> is_unfit);

/// Inlines the subroutines that have one call. Then inlines others, those that add least first,
/// while all the code together stays within `largest_inlined_kernel`, and unless they `stay`.
void inline_affordable_subroutines(
    llvm::Function &entry, llvm::function_ref<bool(const llvm::Function &)> stays = nullptr);

} // namespace sheaf::kernel
