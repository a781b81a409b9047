#include "plain.h"

int main(void) {
  start("kernel void run(global long *out) {\n"
        "  const size_t i = get_global_id(0);\n"
        "  const short a = ~((global short *)out)[i + 128], b = ((global short *)out)[i + 160] + 1;\n"
        "  out[i] = (ulong)((long)a * (long)b) >> 16;\n"
        "}");
  launch(32, 32);
  printf("the result is %lx, and should be ffffffffffff\n", result(0));
  return result(0) != 0xffffffffffff;
}
