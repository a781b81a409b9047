// Sheaf's levels of AArch64: 1 is scalar code, 2 is NEON, 3 is SVE of any width, and 4 is SVE of
// at least 256 bits.
#pragma once

#include <sys/auxv.h>
#include <sys/prctl.h>

namespace sheaf::abi {

/// Code for SVE also uses the atomic instructions of Armv8.1 and the half arithmetic of Armv8.2.
inline unsigned host_aarch64_level() {
  constexpr unsigned long with_sve = HWCAP_SVE | HWCAP_ATOMICS | HWCAP_FPHP | HWCAP_ASIMDHP;
  if ((getauxval(AT_HWCAP) & with_sve) != with_sve) return 2;
  const int state = prctl(PR_SVE_GET_VL);
  return state >= 0 && (state & PR_SVE_VL_LEN_MASK) >= 32 ? 4 : 3;
}

} // namespace sheaf::abi
