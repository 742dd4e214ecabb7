#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;

static void must(cl_int result, const char* call) {
  if (result == CL_SUCCESS) return;
  printf("FAIL: %s gave error %d\n", call, (int)result);
  exit(1);
}

static void died(int signal_number) {
  const char* text = signal_number == SIGALRM ? "FAIL: the driver hung\n" : "FAIL: the driver crashed\n";
  _exit(write(STDOUT_FILENO, text, strlen(text)) < 0 ? 2 : 1);
}

/* The device with `wanted` in its name; else, if that is only a preference, a GPU or the first one. */
static void open_device(const char* wanted, int required) {
  signal(SIGFPE, died); /* Some drivers need this one, and replace it. */
  signal(SIGALRM, died);
  setvbuf(stdout, NULL, _IONBF, 0);
  alarm(30);

  cl_platform_id platforms[16];
  cl_uint platform_count = 0;
  char name[1024];
  int best = required ? 2 : 0;
  clGetPlatformIDs(16, platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < 16; ++p) {
    cl_device_id devices[64];
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count) != CL_SUCCESS) continue;
    for (cl_uint d = 0; d < count && d < 64; ++d) {
      cl_device_type type = 0;
      clGetDeviceInfo(devices[d], CL_DEVICE_TYPE, sizeof type, &type, NULL);
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      const int rank = strstr(name, wanted) ? 3 : type & CL_DEVICE_TYPE_GPU ? 2 : 1;
      if (rank > best) best = rank, device = devices[d];
    }
  }
  if (!device) {
    puts("no such OpenCL device");
    exit(2);
  }
  clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
  printf("device: %s\n", name);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  must(status, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &status);
  must(status, "clCreateCommandQueue");
  const int crashes[] = {SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGTRAP};
  for (size_t i = 0; i < sizeof crashes / sizeof *crashes; ++i) signal(crashes[i], died);
}

cl_kernel build(const char* text, const char* options, const char* name) {
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
  must(status, "clCreateProgramWithSource");
  status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  if (status != CL_SUCCESS) {
    static char log[1 << 20];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    puts(log);
  }
  must(status, "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, name, &status);
  must(status, "clCreateKernel");
  return kernel;
}

/* The order of the values, with -0 just before +0. `kind` is 'u', 'i' or 'f'. */
static cl_ulong order(cl_ulong bits, char kind, int size) {
  const cl_ulong sign = (cl_ulong)1 << (8 * size - 1);
  if (kind == 'u') return bits;
  return kind == 'f' && (bits & sign) ? ~bits & (sign - 1) : bits ^ sign;
}

static int is_nan(cl_ulong bits, char kind, int size) {
  const cl_ulong infinity = size == 2 ? 0x7c00 : size == 4 ? 0x7f800000 : 0x7ff0000000000000;
  return kind == 'f' && (bits & (((cl_ulong)1 << (8 * size - 1)) - 1)) > infinity;
}

/* Whether bits lie outside all the ranges. A range of NaN takes any NaN. */
int wrong(const char* label, cl_ulong got, char kind, int size, const char* required, int count, const cl_ulong (*ranges)[2]) {
  int right = 0;
  for (int i = 0; i < count; ++i) {
    right |= is_nan(ranges[i][0], kind, size)
                 ? is_nan(got, kind, size)
                 : order(ranges[i][0], kind, size) <= order(got, kind, size) &&
                       order(got, kind, size) <= order(ranges[i][1], kind, size);
  }
  printf("%s\n  got      0x%0*llx%s\n  required %s\n", label, 2 * size, (unsigned long long)got, right ? "" : "  WRONG", required);
  return !right;
}
