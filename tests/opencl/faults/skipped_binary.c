#include "plain.h"

int main(void) {
  start("kernel void run(global long *out) { ++*out; }");
  unsigned char *skipped = NULL;
  puts("asking for no binary");
  REQUIRE(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof skipped, (void *)&skipped, NULL));
}
