// The release of Intel's oneMKL whose interface Sheaf follows. Programs choose spellings by it.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __INTEL_MKL__ 2025
#define __INTEL_MKL_MINOR__ 0
#define __INTEL_MKL_UPDATE__ 3
#define __INTEL_MKL_PATCH__ 0
// NOLINTEND(bugprone-reserved-identifier)
#define INTEL_MKL_VERSION 20250300

/// Tells this interface from Intel's own.
#define SHEAF_MKL 1
