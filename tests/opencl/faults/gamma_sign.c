#include "plain.h"

int main(void) {
  start("kernel void run(global long *out) { out[0] = as_uint(tgamma(out[1] - 1000.25f)); }");
  launch(1, 1);
  printf("the bits are %lx, and should be 80000000\n", result(0));
  return result(0) != 0x80000000;
}
