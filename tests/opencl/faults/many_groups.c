#include "plain.h"

int main(int n, char **a) {
  start("kernel void run(global long *out) { if (get_global_id(0) == get_global_size(0) - 1) *out = get_global_id(0); }");
  const size_t group = atoi(a[1]), items = (1UL << 32) + 2 * group;
  launch(items, group);
  printf("%ld should be %zu\n", result(0), items - 1);
}
