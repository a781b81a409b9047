// SYCL_EXTERNAL. The kernel attributes need no header: the compiler knows them.
#pragma once

#ifndef SYCL_EXTERNAL
#ifdef __SYCL_SINGLE_SOURCE__
/// Lets kernels in other files call a function. Both its declaration and its definition need it.
#define SYCL_EXTERNAL __attribute__((annotate("sheaf.external")))
#else
#define SYCL_EXTERNAL
#endif
#endif
