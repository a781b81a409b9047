/* oneMKL's Fourier transforms for C, and the DFTI_ constants that older programs also pass to
   oneapi::mkl::dft::descriptor. The guard is Intel's, so only one such header counts. */
#ifndef _MKL_DFTI_H_
#define _MKL_DFTI_H_

#include <mkl_types.h>

#define DFTI_NO_ERROR 0
#define DFTI_MEMORY_ERROR 1
#define DFTI_INVALID_CONFIGURATION 2
#define DFTI_INCONSISTENT_CONFIGURATION 3
#define DFTI_MULTITHREADED_ERROR 4
#define DFTI_BAD_DESCRIPTOR 5
#define DFTI_UNIMPLEMENTED 6
#define DFTI_MKL_INTERNAL_ERROR 7
#define DFTI_MAX_MESSAGE_LENGTH 80

enum DFTI_CONFIG_PARAM {
  DFTI_FORWARD_DOMAIN = 0,
  DFTI_DIMENSION = 1,
  DFTI_LENGTHS = 2,
  DFTI_PRECISION = 3,
  DFTI_FORWARD_SCALE = 4,
  DFTI_BACKWARD_SCALE = 5,
  DFTI_NUMBER_OF_TRANSFORMS = 7,
  DFTI_COMPLEX_STORAGE = 8,
  DFTI_REAL_STORAGE = 9,
  DFTI_CONJUGATE_EVEN_STORAGE = 10,
  DFTI_PLACEMENT = 11,
  DFTI_INPUT_STRIDES = 12,
  DFTI_OUTPUT_STRIDES = 13,
  DFTI_INPUT_DISTANCE = 14,
  DFTI_OUTPUT_DISTANCE = 15,
  DFTI_WORKSPACE = 17,
  DFTI_ORDERING = 18,
  DFTI_TRANSPOSE = 19,
  DFTI_PACKED_FORMAT = 21,
  DFTI_COMMIT_STATUS = 22,
  DFTI_THREAD_LIMIT = 27,
  DFTI_DESTROY_INPUT = 28,
  DFTI_FWD_DISTANCE = 58,
  DFTI_BWD_DISTANCE = 59
};

enum DFTI_CONFIG_VALUE {
  DFTI_COMMITTED = 30,
  DFTI_UNCOMMITTED = 31,
  DFTI_COMPLEX = 32,
  DFTI_REAL = 33,
  DFTI_SINGLE = 35,
  DFTI_DOUBLE = 36,
  DFTI_COMPLEX_COMPLEX = 39,
  DFTI_COMPLEX_REAL = 40,
  DFTI_REAL_COMPLEX = 41,
  DFTI_REAL_REAL = 42,
  DFTI_INPLACE = 43,
  DFTI_NOT_INPLACE = 44,
  DFTI_ORDERED = 48,
  DFTI_BACKWARD_SCRAMBLED = 49,
  DFTI_ALLOW = 51,
  DFTI_AVOID = 52,
  DFTI_NONE = 53,
  DFTI_CCS_FORMAT = 54,
  DFTI_PACK_FORMAT = 55,
  DFTI_PERM_FORMAT = 56,
  DFTI_CCE_FORMAT = 57
};

// NOLINTBEGIN(modernize-*): this is also C
typedef struct DFTI_DESCRIPTOR DFTI_DESCRIPTOR, *DFTI_DESCRIPTOR_HANDLE;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
MKL_LONG DftiCreateDescriptor(DFTI_DESCRIPTOR_HANDLE *made, enum DFTI_CONFIG_VALUE precision,
                              enum DFTI_CONFIG_VALUE domain, MKL_LONG rank, ...);
MKL_LONG DftiCopyDescriptor(DFTI_DESCRIPTOR_HANDLE original, DFTI_DESCRIPTOR_HANDLE *copy);
MKL_LONG DftiSetValue(DFTI_DESCRIPTOR_HANDLE subject, enum DFTI_CONFIG_PARAM name, ...);
MKL_LONG DftiGetValue(DFTI_DESCRIPTOR_HANDLE subject, enum DFTI_CONFIG_PARAM name, ...);
MKL_LONG DftiCommitDescriptor(DFTI_DESCRIPTOR_HANDLE subject);
MKL_LONG DftiComputeForward(DFTI_DESCRIPTOR_HANDLE subject, void *input, ...);
MKL_LONG DftiComputeBackward(DFTI_DESCRIPTOR_HANDLE subject, void *input, ...);
MKL_LONG DftiFreeDescriptor(DFTI_DESCRIPTOR_HANDLE *subject);
MKL_LONG DftiErrorClass(MKL_LONG status, MKL_LONG wanted);
char *DftiErrorMessage(MKL_LONG status);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif
