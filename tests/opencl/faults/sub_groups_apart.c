#include "plain.h"

int main(void) {
  start("__attribute__((intel_reqd_sub_group_size(8)))\n"
        "kernel void run(global long *out) {\n"
        "  int sum = 1;\n"
        "  for (uint i = 0; i <= get_sub_group_id(); ++i) sum = sub_group_reduce_add(sum);\n"
        "  out[get_global_id(0)] = sum;\n"
        "}");
  launch(16, 16);
  const long first = result(0), second = result(8);
  printf("the sums are %ld and %ld, and should be 8 and 64\n", first, second);
  return first != 8 || second != 64;
}
