/* What compiler_upsample_int does, with no harness: the floor for the time of one test. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { n = 4096 };

int main(int argc, char** argv) {
  static char text[4096];
  FILE* file = argc > 1 ? fopen(argv[1], "r") : NULL;
  if (!file || fread(text, 1, sizeof text - 1, file) == 0) return 2;
  static cl_short hi[n];
  static cl_ushort lo[n];
  static cl_int out[n];
  for (int i = 0; i < n; ++i) hi[i] = (cl_short)rand(), lo[i] = (cl_ushort)rand();

  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 2;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  const char* source = text;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "compiler_upsample_int", NULL);
  cl_mem buffers[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof hi, hi, NULL),
                      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof lo, lo, NULL),
                      clCreateBuffer(context, 0, sizeof out, NULL, NULL)};
  for (cl_uint i = 0; i < 3; ++i) clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
  const size_t global = n, local = 16;
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof out, out, 0, NULL, NULL);

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong |= out[i] != hi[i] * 0x10000 + lo[i];
  for (int i = 0; i < 3; ++i) clReleaseMemObject(buffers[i]);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return wrong;
}
