#include "plain.h"

int main(void) {
  start("global long table[3] = {1, 2, 3};\n"
        "kernel void run(global long *out) { out[0] = table[1]++; }");
  size_t bytes = 0;
  REQUIRE(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
  launch(1, 1);
  printf("the variable is %ld, and should be 2\n", result(0));
  return result(0) != 2;
}
