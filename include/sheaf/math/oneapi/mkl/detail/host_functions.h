// How the C functions of mkl.h reach the system's libraries. They are inline, so that their names
// never clash with a library that the program links itself.
#pragma once

#include <mkl_types.h>

#ifdef __cplusplus
#define SHEAF_MKL_INLINE inline
extern "C" {
#else
#define SHEAF_MKL_INLINE static inline
#endif

// C has no exceptions, so these end the program with a message where the others would throw.
#pragma GCC visibility push(default)
/// The address of a function of CBLAS or LAPACKE.
void *sheaf_mkl_function(const char *name);
/// Those libraries count in 32 bits.
int sheaf_mkl_narrow(long long value);
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

/// An integer takes a whole register or stack slot, so a narrowed one may be passed as an MKL_INT.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHEAF_MKL_CALL(result, name, parameters)                                                   \
  static void *known;                                                                              \
  void *address = __atomic_load_n(&known, __ATOMIC_ACQUIRE);                                       \
  if (!address) __atomic_store_n(&known, address = sheaf_mkl_function(#name), __ATOMIC_RELEASE);   \
  result(*function) parameters = __extension__(result(*) parameters) address;
#define SHEAF_MKL_FUNCTION(result, name, parameters, arguments)                                    \
  SHEAF_MKL_INLINE result name parameters {                                                        \
    SHEAF_MKL_CALL(result, name, parameters)                                                       \
    return function arguments;                                                                     \
  }
#define SHEAF_MKL_PROCEDURE(name, parameters, arguments)                                           \
  SHEAF_MKL_INLINE void name parameters {                                                          \
    SHEAF_MKL_CALL(void, name, parameters)                                                         \
    function arguments;                                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define SHEAF_FIT(value) sheaf_mkl_narrow(value)
