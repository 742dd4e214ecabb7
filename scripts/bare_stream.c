// The device's own time for a float function on all 2^32 inputs at the six widths: no result is read.
//   cc -O2 bare_stream.c -lOpenCL -o bare_stream && ./bare_stream exp
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char* source =
    "kernel void fill(global uint* in, uint first) { in[get_global_id(0)] = first + get_global_id(0); }\n"
    "#define WIDTH(n, T) kernel void k##n(global const T* restrict in, global T* restrict out) { \\\n"
    "  out[get_global_id(0)] = F(in[get_global_id(0)]); }\n"
    "WIDTH(1, float) WIDTH(2, float2) WIDTH(4, float4) WIDTH(8, float8) WIDTH(16, float16)\n"
    "kernel void k3(global const float* restrict in, global float* restrict out) {\n"
    "  vstore3(F(vload3(get_global_id(0), in)), get_global_id(0), out); }\n";

static void require(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", status);
  exit(2);
}

static double launch(cl_command_queue queue, cl_kernel kernel, size_t items) {
  cl_event event;
  cl_ulong start, end;
  require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &event));
  require(clWaitForEvents(1, &event));
  require(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
  require(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
  clReleaseEvent(event);
  return (double)(end - start) * 1e-9;
}

int main(int argc, char** argv) {
  const size_t widths[] = {1, 2, 3, 4, 8, 16};
  const size_t tile = 3 << 20;
  char text[64];
  cl_platform_id platform;
  cl_device_id device;
  require(argc == 2 ? clGetPlatformIDs(1, &platform, NULL) : CL_INVALID_VALUE);
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  snprintf(text, sizeof text, "-DF=%s", argv[1]);
  require(clBuildProgram(program, 1, &device, text, NULL, NULL));
  cl_mem in = clCreateBuffer(context, CL_MEM_READ_WRITE, 4 * tile, NULL, NULL);
  cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, 4 * tile, NULL, NULL);
  cl_kernel fill = clCreateKernel(program, "fill", NULL);
  require(clSetKernelArg(fill, 0, sizeof in, &in));
  cl_kernel kernels[6];
  for (int k = 0; k < 6; ++k) {
    snprintf(text, sizeof text, "k%zu", widths[k]);
    kernels[k] = clCreateKernel(program, text, NULL);
    require(clSetKernelArg(kernels[k], 0, sizeof in, &in));
    require(clSetKernelArg(kernels[k], 1, sizeof out, &out));
  }
  double seconds = 0;
  for (cl_ulong done = 0; done >> 32 == 0; done += tile) {
    const cl_uint first = (cl_uint)done;
    require(clSetKernelArg(fill, 1, sizeof first, &first));
    launch(queue, fill, tile);
    for (int k = 0; k < 6; ++k) seconds += launch(queue, kernels[k], tile / widths[k]);
  }
  printf("%.1f s in the kernels\n", seconds);
  return 0;
}
