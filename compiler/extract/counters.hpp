// The counters that clang's coverage and gcov's have put into a kernel's functions. They are the
// host's variables, so only the CPU's own code can keep them.
#pragma once

namespace llvm {
class Function;
class Module;
class Value;
} // namespace llvm

namespace sheaf::extract {

/// Whether clang is going to give `host` counters for a report of coverage.
bool measures_coverage(const llvm::Module &host);

bool is_counter(const llvm::Value &variable);

// These two are for a function that has just been copied, and has not been simplified.
void drop_counters(llvm::Function &function);
/// Many threads run a kernel, so the updates become atomic. A function of a device pass gets the
/// counters of its namesake in `host`, if both have the same branches.
void keep_counters(llvm::Function &function, const llvm::Module &host);

} // namespace sheaf::extract
