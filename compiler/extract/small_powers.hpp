// Turns squares, cubes and fourth powers into products, which are within 3 ULP of the 16 that SYCL
// allows. It comes before the targets, so that all give one result.
//   call double @pow(double %x, double 3.0)   =>   fmul (fmul %x, %x), %x
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

void multiply_out_small_powers(llvm::Function &code);

} // namespace sheaf::extract
