// Where vector code gets the math functions that have no formula in inline_math.cpp.
#pragma once

#include "compiler/targets/cpu/processor.hpp"

namespace sheaf::targets::cpu {

/// Debian 12's glibc has vector functions only for x86-64. Elsewhere, Sheaf's own are inlined.
inline bool has_libmvec(const processor &cpu) { return !cpu.is_arm() && !cpu.host.isOSWindows(); }

/// Whether vector code has a quicker way for the call than to make it for each lane.
bool has_vector_form(const llvm::CallInst &call);

std::optional<spmd::vector_function> find_vector_math(const llvm::CallInst &call,
                                                      const processor &cpu);

} // namespace sheaf::targets::cpu
