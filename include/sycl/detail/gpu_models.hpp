// The GPUs that `architecture` names, for that enumeration and for the runtime that picks from it.
#pragma once

// clang-format off
/// X(name, major, minor, revision), with the parts of the IP version.
#define SHEAF_INTEL_GPUS(X)                                                                        \
  X(bdw, 8, 0, 0) X(skl, 9, 0, 9) X(kbl, 9, 1, 9) X(cfl, 9, 2, 9) X(apl, 9, 3, 0) X(glk, 9, 4, 0)  \
  X(whl, 9, 5, 0) X(aml, 9, 6, 0) X(cml, 9, 7, 0) X(icllp, 11, 0, 0) X(ehl, 11, 2, 0)              \
  X(tgllp, 12, 0, 0) X(rkl, 12, 1, 0) X(adl_s, 12, 2, 0) X(adl_p, 12, 3, 0) X(adl_n, 12, 4, 0)     \
  X(dg1, 12, 10, 0) X(acm_g10, 12, 55, 8) X(acm_g11, 12, 56, 5) X(acm_g12, 12, 57, 0)              \
  X(pvc, 12, 60, 7) X(pvc_vg, 12, 61, 7) X(mtl_u, 12, 70, 4) X(mtl_h, 12, 71, 4)                   \
  X(arl_h, 12, 74, 4) X(bmg_g21, 20, 1, 4) X(bmg_g31, 20, 2, 0) X(lnl_m, 20, 4, 4)                 \
  X(ptl_h, 30, 0, 4) X(ptl_u, 30, 1, 1) X(wcl, 30, 3, 0)

/// X(compute capability)
#define SHEAF_NVIDIA_GPUS(X)                                                                       \
  X(50) X(52) X(53) X(60) X(61) X(62) X(70) X(72) X(75) X(80) X(86) X(87) X(89) X(90)

/// X(the hexadecimal digits after "gfx")
#define SHEAF_AMD_GPUS(X)                                                                          \
  X(700) X(701) X(702) X(703) X(704) X(705) X(801) X(802) X(803) X(805) X(810) X(900) X(902)       \
  X(904) X(906) X(908) X(909) X(90a) X(90c) X(940) X(941) X(942) X(1010) X(1011) X(1012) X(1013)   \
  X(1030) X(1031) X(1032) X(1033) X(1034) X(1035) X(1036) X(1100) X(1101) X(1102) X(1103) X(1150)  \
  X(1151) X(1200) X(1201)
// clang-format on
