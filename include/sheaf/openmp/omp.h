// Reached only if clang 22 has no omp.h. sheaf++ then names the one of another version of LLVM.
#include __SHEAF_OMP_HEADER
