// The bfloat16 builtins, for a target that has no instructions for them.
#pragma once

namespace llvm {
class Function;
}

namespace sheaf::targets {

/// Replaces them with arithmetic on floats and integers.
void expand_bfloat16(llvm::Function &kernel);

} // namespace sheaf::targets
