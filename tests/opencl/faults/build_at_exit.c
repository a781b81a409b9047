#include "plain.h"

static void run_again(void) {
  puts("exiting");
  start("kernel void run(global long *out) { *out = 7 * sin((float)*out) + 3; }");
  launch(1, 1);
  printf("the kernel gave %ld\n", result(0));
}

int main(void) {
  cl_platform_id platform;
  REQUIRE(clGetPlatformIDs(1, &platform, NULL));
  REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  atexit(run_again);
  start("kernel void run(global long *out) { ++*out; }");
  launch(1, 1);
  clFinish(queue);
}
