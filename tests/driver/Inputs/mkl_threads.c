/* Prints the settings with which OpenBLAS runs, once Sheaf has used it. */
#include <mkl.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const int threads = mkl_get_max_threads();
  int (*timeout)(void) = dlsym(dlopen("libopenblas.so.0", RTLD_LAZY), "openblas_thread_timeout");
  printf("%d threads, timeout %d, %s\n", threads, timeout(),
         getenv("OPENBLAS_THREAD_TIMEOUT") ? "set" : "unset");
  return 0;
}
