// oneMKL's functions for memory, time, threads and its version.
#pragma once

#include <mkl_version.h>
#include <oneapi/mkl/detail/host_functions.h>

// NOLINTBEGIN(modernize-*): this is also C
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
void *sheaf_mkl_calloc(size_t count, size_t size, int alignment);
void *sheaf_mkl_malloc(size_t size, int alignment);
void *sheaf_mkl_realloc(void *block, size_t size);
void sheaf_mkl_free(void *block);
double sheaf_mkl_dsecnd(void);
int sheaf_mkl_get_max_threads(void);
void sheaf_mkl_set_num_threads(int threads);
void sheaf_mkl_get_version(MKLVersion *version);
void sheaf_mkl_get_version_string(char *text, int size);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#define mkl_calloc sheaf_mkl_calloc
#define mkl_malloc sheaf_mkl_malloc
#define mkl_realloc sheaf_mkl_realloc
#define mkl_free sheaf_mkl_free
#define dsecnd sheaf_mkl_dsecnd
#define mkl_get_max_threads sheaf_mkl_get_max_threads
#define mkl_set_num_threads sheaf_mkl_set_num_threads
#define mkl_get_version sheaf_mkl_get_version
#define mkl_get_version_string sheaf_mkl_get_version_string

#define MKL_calloc mkl_calloc
#define MKL_malloc mkl_malloc
#define MKL_realloc mkl_realloc
#define MKL_free mkl_free
#define MKL_Get_Max_Threads mkl_get_max_threads
#define MKL_Set_Num_Threads mkl_set_num_threads
#define MKL_Get_Version mkl_get_version
#define MKL_Get_Version_String mkl_get_version_string

/// These functions keep no memory between calls, so there is none to give back.
SHEAF_MKL_INLINE void mkl_free_buffers(void) {}
// NOLINTEND(modernize-*)
