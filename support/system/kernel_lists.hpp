// Finds the kernels of the program and of its libraries, in the lists that
// <sheaf/abi/kernel_list.hpp> describes.
#pragma once

#include <sheaf/abi/kernel.hpp>

#include <cstdint>
#include <functional>

namespace sheaf {

/// Never zero. Changes whenever a library with kernels is loaded or unloaded.
using library_generation = std::uint64_t;

library_generation current_library_generation();

/// Returns once the libraries of the current generation can be read. May take the loader's lock.
void await_loading_libraries();

/// Gets null for a list that a later Sheaf has made. `file` is empty for the program itself.
/// Returns whether to go on.
using listed_kernel_visitor = std::function<bool(abi::kernel_descriptor *kernel, const char *file)>;

/// No library is unloaded meanwhile. False, with no visit, if `expected` is no longer the
/// generation.
bool visit_listed_kernels(library_generation expected, const listed_kernel_visitor &visit);

} // namespace sheaf
