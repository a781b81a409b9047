// Fuses a product into the sum of a half, vec or marray, which <sycl/detail/fusible.hpp> has
// marked.
//   fmuladd(%a * %b, 1.0, %c)   =>   fmuladd(%a, %b, %c)
//   fmuladd(%x, 1.0, -%y)       =>   fsub %x, %y
// A product with another use stays apart, since code that measures its rounding error needs that.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

void fuse_operator_sums(llvm::Function &code);

} // namespace sheaf::extract
