// The types of oneMKL's C interface. A program may define any of them first, as a macro.
#pragma once

// NOLINTBEGIN(modernize-*): this is also C
#include <stddef.h>

#define MKL_INT8 char
#define MKL_UINT8 unsigned char
#define MKL_INT16 short
#define MKL_INT32 int
#define MKL_INT64 long long int
#define MKL_UINT64 unsigned long long int
#define MKL_BF16 unsigned short
#define MKL_F16 unsigned short
#define MKL_LONG long int

#ifndef MKL_INT
#ifdef MKL_ILP64
#define MKL_INT MKL_INT64
#else
#define MKL_INT int
#endif
#endif

#ifndef MKL_UINT
#ifdef MKL_ILP64
#define MKL_UINT MKL_UINT64
#else
#define MKL_UINT unsigned int
#endif
#endif

typedef enum { MKL_ROW_MAJOR = 101, MKL_COL_MAJOR = 102 } MKL_LAYOUT;

#ifndef MKL_Complex8
typedef struct {
  float real, imag;
} MKL_Complex8;
#endif

#ifndef MKL_Complex16
typedef struct {
  double real, imag;
} MKL_Complex16;
#endif

typedef struct {
  int MajorVersion, MinorVersion, UpdateVersion, PatchVersion;
  const char *ProductStatus, *Build, *Processor, *Platform;
} MKLVersion;
// NOLINTEND(modernize-*)
