// What each of these programs needs first: a queue on the first device, and a kernel called `run`.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
/// The kernel's first argument. It starts as zeros.
static cl_mem results;
enum { result_count = 64 };

static inline void require(cl_int status, const char *call) {
  if (status == CL_SUCCESS) return;
  printf("%s gave %d\n", call, status);
  exit(2);
}
#define REQUIRE(call) require(call, #call)

static inline void start(const char *source) {
  setbuf(stdout, NULL);
  cl_platform_id platform;
  REQUIRE(clGetPlatformIDs(1, &platform, NULL));
  REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  REQUIRE(clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL));
  kernel = clCreateKernel(program, "run", NULL);
  cl_long zeros[result_count] = {0};
  results = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
  REQUIRE(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&results));
}

static inline void launch(size_t items, size_t group) {
  REQUIRE(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
}

static inline long result(size_t index) {
  cl_long value = 0;
  REQUIRE(clEnqueueReadBuffer(queue, results, CL_TRUE, index * sizeof value, sizeof value, &value,
                              0, NULL, NULL));
  return value;
}
