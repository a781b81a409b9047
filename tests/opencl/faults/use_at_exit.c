#include "plain.h"

static void run_again(void) {
  puts("exiting");
  launch(1, 1);
  printf("the kernel ran %ld times\n", result(0));
}

int main(void) {
  atexit(run_again);
  start("kernel void run(global long *out) { ++*out; }");
  launch(1, 1);
  clFinish(queue);
}
