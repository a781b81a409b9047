#include "libraries/math/blas/host_library.hpp"

#include "support/settings.hpp"
#include "support/system/environment.hpp"
#include "support/system/libraries.hpp"
#include "support/system/process_limits.hpp"
#include "support/system/threads.hpp"

#include <vector>

namespace sheaf::math {
namespace {

unsigned thread_count() {
  if (is_sequential()) return 1;
  if (const unsigned chosen = settings::current().cpu_threads) return chosen;
  return usable_cores();
}

std::vector<std::string> openblas_settings() {
  std::vector<std::string> missing;
  // An idle thread spins for 2 to this power of cycles, which spans the gap between two calls.
  // OpenBLAS's own default would take the cores from the kernels that follow a call.
  if (!environment_variable("OPENBLAS_THREAD_TIMEOUT"))
    missing.emplace_back("OPENBLAS_THREAD_TIMEOUT=21");
  if (!environment_variable("OPENBLAS_NUM_THREADS"))
    missing.push_back("OPENBLAS_NUM_THREADS=" + std::to_string(thread_count()));
  return missing;
}

} // namespace

// The driver defines this symbol.
bool is_sequential() { return process_exports("sheaf_mkl_sequential"); }

// A library that the program has loaded already does not start again, and so stays as it is.
const vendor_library &host_blas() {
  static const vendor_library &library = *[] {
    const signals_blocked guest;
    const unpinned everywhere;
    const added_variables tuned(openblas_settings());
    return new vendor_library(
        "The CPU's BLAS",
        {"libopenblas.so.0", "libcblas.so.3", "libblas.so.3", "libopenblas.dll", "openblas.dll"},
        "install OpenBLAS, as from Debian's libopenblas0-pthread");
  }();
  return library;
}

} // namespace sheaf::math
