#pragma once

#define SYCL_IMPLEMENTATION_SHEAF 1

/// Programs compare this with a date to learn which of DPC++'s interfaces exist. It is that of
/// DPC++ 2025.3, whose interfaces Sheaf follows.
#define __SYCL_COMPILER_VERSION 20260112
