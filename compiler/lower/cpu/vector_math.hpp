// Finds the form of a math function in glibc's libmvec, which every target machine already has.
#pragma once

#include "compiler/spmd/target.hpp"

namespace sheaf::lower::cpu {

std::optional<spmd::vector_function> find_vector_math(const llvm::CallInst &call, unsigned lanes,
                                                      unsigned register_bits);

} // namespace sheaf::lower::cpu
