/* The functions of mkl.h, from C. With an argument it passes a size that no int holds. */
#include <mkl.h>

#include <assert.h>
#include <stdint.h>
#include <string.h>

int main(int argc, char **argv) {
  const double start = dsecnd(), b[] = {1, 2, 3, 4};
  double *a = mkl_calloc(4, sizeof *a, 4096), c[4], x[] = {5, 2};
  const MKL_Complex8 z[] = {{1, 2}, {3, -4}};
  MKL_Complex8 product;
  MKL_INT seed[] = {1, 2, 3, 5};
  char version[99];
  (void)argv;
  if (argc > 1) cblas_dscal((MKL_INT)(1LL << 32), 2, a, 1);

  assert(a[3] == 0);
  cblas_dcopy(4, b, -1, a, 1);
  a = mkl_realloc(a, 99 * sizeof *a);
  assert((uintptr_t)a % 4096 == 0 && !mkl_malloc(SIZE_MAX, 64));
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, 2, 2, 2, 2, a, 2, b, 2, 0, c, 2);
  assert(c[0] == 20 && c[1] == 48 && c[2] == 8 && c[3] == 20);
  cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasUnit, 2, b, 2, x, 1);
  assert(x[0] == -1 && x[1] == 2);
  cblas_cdotc_sub(2, z, 1, z, 1, &product);
  assert(product.real == 30 && cblas_icamax(2, z, 1) == 1 && cblas_scasum(2, z, 1) == 10);

  assert(LAPACKE_dlange(LAPACK_COL_MAJOR, '1', 2, 2, b, 2) == 7);
  assert(LAPACKE_dlarnv(1, seed, 4, c) == 0 && c[3] > 0 && c[3] < 1 && seed[3] != 5);
  mkl_set_num_threads(1);
  mkl_get_version_string(version, sizeof version);
  assert(mkl_get_max_threads() == 1 && strstr(version, "Sheaf") && dsecnd() > start);
  mkl_free(a);
  return 0;
}
