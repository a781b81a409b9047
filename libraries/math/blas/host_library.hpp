// The CPU's BLAS, opened so that its threads and Sheaf's workers do not fight for cores.
#pragma once

#include "libraries/math/common/vendor_library.hpp"

namespace sheaf::math {

/// Throws `oneapi::mkl::library_not_found` if there is none. Call it before opening a library that
/// needs a BLAS, such as LAPACKE, since OpenBLAS reads its settings only when it is first loaded.
const vendor_library &host_blas();

/// Whether the program was linked with -qmkl=sequential.
bool is_sequential();

} // namespace sheaf::math
