// SHEAF_VERIFY: a copy or fill takes its usual way through the back end, and is then read back. A
// wrong byte is printed at once and fails the command.
#pragma once

#include "runtime/core/operation.hpp"

#include <memory>
#include <vector>

namespace sheaf::core {

std::unique_ptr<operation> verified(std::unique_ptr<operation> copy,
                                    std::vector<backend::strided_copy> parts);
/// The pattern must last as long as `fill`.
std::unique_ptr<operation> verified(std::unique_ptr<operation> fill,
                                    const backend::pattern_fill &description);

} // namespace sheaf::core
