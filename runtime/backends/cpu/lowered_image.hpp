// Code for a processor that the program was not compiled for.
#pragma once

#include <sheaf/abi/cpu.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace sheaf::backend::cpu {

/// Places an image from the lowering program in memory, for ever. Throws a `backend::error`.
abi::cpu_image load_image(std::string_view lowered, std::string_view kernel_name);

/// Lowers the kernel for an x86-64 level and loads the result, which stays for ever. Throws a
/// `backend::error` if that cannot be done. Thread-safe.
const abi::cpu_image &lowered_image(const abi::kernel_descriptor &kernel, unsigned level,
                                    std::vector<std::string> options = {});

} // namespace sheaf::backend::cpu
