#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-variable"
#define ALIGNED __attribute__((aligned(4096)))
enum { GONE = 0, THERE = 1, CANNOT_TELL = 125 };
enum { NO_NAN, ANY_NAN, FROM_IMAGE, TO_IMAGE };
cl_device_id device;
cl_int status, bug_status, *allowed;
int verdict_pipe[2] = {-1, -1};

/* Gives the verdict. An exit without one, as a driver may make, counts as a crash. */
static void conclude(unsigned char verdict, const char* text) {
  fprintf(stderr, "%s: %s\n", verdict == THERE ? "FAIL" : verdict == GONE ? "PASS" : "CANNOT TELL", text);
  if (verdict_pipe[1] >= 0 && write(verdict_pipe[1], &verdict, 1) != 1) verdict = CANNOT_TELL;
  if (verdict == GONE && (BUG_IS_A_CRASH || BUG_IS_A_HANG)) exit(verdict); /* It may yet come at the exit. */
  _exit(verdict);
}

/* Makes new memory of the C library's heap hold something other than zeros. */
static void dirty_heap(void) {
#ifdef M_PERTURB
  mallopt(M_PERTURB, 0x5a);
#endif
}

static void must(cl_int result, const char* call) {
  if (result == CL_SUCCESS) return;
  fprintf(stderr, "%s gave error %d\n", call, (int)result);
  conclude(CANNOT_TELL, "a call failed that did not before");
}

/* The calls that follow exceed a limit only if it is no higher than it was. */
static void assume_limit(cl_device_info name, cl_ulong most) {
  cl_ulong limit[8] = {0};
  must(clGetDeviceInfo(device, name, sizeof limit, limit, NULL), "clGetDeviceInfo");
  if (limit[0] > most) conclude(CANNOT_TELL, "this device has a higher limit");
}

static void in_question(cl_int result, const char* call) {
  if (result == bug_status) {
    fprintf(stderr, "%s gave error %d\n", call, (int)result);
    conclude(THERE, "a valid call failed");
  }
  must(result, call);
}

/* For the call that the case is about. The list of `allowed` codes ends with a 1. */
static void judge(cl_int result, const char* call) {
  fprintf(stderr, "%s gave %d; required is %d\n", call, (int)result, (int)*allowed);
  while (*allowed != 1 && *allowed != result) ++allowed;
  if (*allowed == 1) conclude(THERE, "the call gave a wrong status");
  conclude(GONE, "the call gave the right status");
}

static void may_fail(cl_int result, const char* call) { printf("%s gave %d\n", call, (int)result); }

/* For a pointer that only has to be there. */
static void* any_memory(void) { return (char*)calloc(1, 1 << 20) + (1 << 19); }

/* A copy that starts so many bytes into a page. */
static void* shifted(const void* data, size_t size, size_t shift) {
  void* page = NULL;
  if (posix_memalign(&page, 4096, shift + size) != 0) conclude(CANNOT_TELL, "out of memory");
  return memcpy((char*)page + shift, data, size);
}

static cl_platform_id platform(void) {
  cl_platform_id own = NULL;
  must(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof own, &own, NULL), "clGetDeviceInfo");
  return own;
}

static void* any_callback(void);
static void do_nothing(void) {}
static void* any_callback(void) { return (void*)do_nothing; }

static void* event_callback(void);
static void count_call(cl_event event, cl_int reached, void* calls) {
  ((volatile cl_int*)calls)[1] = reached;
  ++((volatile cl_int*)calls)[0];
}
static void* event_callback(void) { return (void*)count_call; }

static int is_wrong_callback(const volatile cl_int* calls, cl_int required) {
  printf("the callback came %d times, last with status %d\n", (int)calls[0], (int)calls[1]);
  return calls[0] != 1 || (required < 0 ? calls[1] >= 0 : calls[1] != required);
}

static void complete_later(cl_event event);
static void* sleep_and_complete(void* event) {
  sleep(1);
  clSetUserEventStatus(event, CL_COMPLETE);
  return NULL;
}
static void complete_later(cl_event event) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, sleep_and_complete, event) != 0) conclude(CANNOT_TELL, "no thread");
}

static int is_outside(const void* answer, size_t size, cl_ulong least, cl_ulong most) {
  cl_ulong got = 0;
  memcpy(&got, answer, size);
  printf("got %llu; required is %llu to %llu\n", (unsigned long long)got, (unsigned long long)least, (unsigned long long)most);
  return got < least || got > most;
}

static cl_int with_log(cl_program program, cl_int result) {
  static char log[1 << 20];
  if (result != CL_SUCCESS && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
    fprintf(stderr, "%s\n", log);
  return result;
}

/* Between a mapped image and an array without gaps. */
static void copy_rows(int direction, void* array, cl_uchar* mapped, size_t bytes, size_t rows, size_t slices,
                      size_t row_pitch, size_t slice_pitch) {
  if (row_pitch < bytes || row_pitch >> 24) row_pitch = bytes;
  if (slice_pitch < rows * row_pitch || slice_pitch >> 24) slice_pitch = rows * row_pitch;
  for (size_t i = 0; i < rows * slices; ++i) {
    cl_uchar *ours = (cl_uchar*)array + i * bytes, *theirs = mapped + i / rows * slice_pitch + i % rows * row_pitch;
    memcpy(direction == TO_IMAGE ? theirs : ours, direction == TO_IMAGE ? ours : theirs, bytes);
  }
}

/* Sends a stream to a file until it is restored, and keeps it meanwhile under a high number. */
static void redirect(int stream) {
  FILE* file = tmpfile();
  if (!file || fcntl(fileno(file), F_SETFL, O_APPEND) || dup2(stream, 100 + stream) < 0 || dup2(fileno(file), stream) < 0)
    conclude(CANNOT_TELL, "cannot capture the output");
}

static const char* restore(int stream) {
  char* text = calloc(1, 65537);
  fflush(NULL);
  if (pread(stream, text, 65536, 0) < 0 || dup2(100 + stream, stream) < 0) conclude(CANNOT_TELL, "the output is lost");
  return text;
}

/* The order of the values, with -0 just before +0. `kind` is 'u', 'i' or 'f'. */
static cl_ulong order(cl_ulong bits, char kind, int size) {
  const cl_ulong sign = (cl_ulong)1 << (8 * size - 1);
  if (kind == 'u') return bits;
  return kind == 'f' && (bits & sign) ? ~bits & (sign - 1) : bits ^ sign;
}

/* Whether an element lies outside all the ranges. */
static int is_wrong(const char* label, const void* element, char kind, int size, const char* required, int nans,
                    int count, const cl_ulong (*ranges)[2]) {
  cl_ulong got = 0;
  memcpy(&got, element, size);
  const cl_ulong infinity = size == 2 ? 0x7c00 : size == 4 ? 0x7f800000 : 0x7ff0000000000000;
  int right = nans == ANY_NAN && (got & (((cl_ulong)1 << (8 * size - 1)) - 1)) > infinity;
  for (int i = 0; i < count; ++i)
    right |= order(ranges[i][0], kind, size) <= order(got, kind, size) && order(got, kind, size) <= order(ranges[i][1], kind, size);
  printf("%s\n  got      0x%0*llx%s\n  required %s\n", label, 2 * size, (unsigned long long)got, right ? "" : "  WRONG", required);
  return !right;
}

static int is_wrong_offset(long got, long required) {
  printf("the mapped pointer is host_ptr + %ld, required host_ptr + %ld\n", got, required);
  return got != required;
}

static int is_wrong_text(const char* got, const char* required) {
  printf("printed:\n%s\nrequired:\n%s\n", got, required);
  return strcmp(got, required) != 0;
}

static int is_wrong_line(const char* text, size_t index, const char* required) {
  for (; index > 0 && *text != 0; ++text) index -= *text == '\n';
  const size_t length = strcspn(text, "\n");
  printf("printed:  %.*s\nrequired: %s\n", (int)length, text, required);
  return length != strlen(required) || strncmp(text, required, length) != 0;
}

static int is_same_text(const char* got, const char* seen) {
  printf("printed:\n%s\n", got);
  return strcmp(got, seen) == 0;
}

/* Shows the start of an output, and compares all of it by its FNV-1a digest. */
static int is_same(const char* name, const void* output, size_t size, cl_ulong seen) {
  cl_ulong digest = 0xcbf29ce484222325;
  printf("%s:", name);
  for (size_t i = 0; i < size; ++i) {
    digest = (digest ^ ((const cl_uchar*)output)[i]) * 0x100000001b3;
    if (i < 32) printf("%s%02x", i % 4 ? "" : " ", ((const cl_uchar*)output)[i]);
  }
  printf("%s (%s)\n", size > 32 ? " ..." : "", digest == seen ? "as seen" : "changed");
  return digest == seen;
}

/* The device with `wanted` in its name; else, if that is only a preference, a GPU or the first one. */
static void find_device(const char* wanted, int required) {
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
  if (!device) conclude(CANNOT_TELL, "no such OpenCL device");
  must(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "clGetDeviceInfo");
  printf("device: %s\n", name);
}

int run(void);

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
#ifndef IN_PROCESS
  /* A child makes the calls, since drivers replace signal handlers. It sends one byte when it has a device. */
  const pid_t child = pipe(verdict_pipe) == 0 ? fork() : -1;
  if (child != 0) {
    int ending = 0, hung = 0;
    for (long waited = 0; child > 0 && !hung && waitpid(child, &ending, WNOHANG) == 0; usleep(10000))
      if ((hung = ++waited > 100L * SECONDS)) kill(child, SIGKILL);
    unsigned char sent[2] = {0, 0};
    fcntl(verdict_pipe[0], F_SETFL, O_NONBLOCK);
    const long count = child > 0 ? read(verdict_pipe[0], sent, 2) : 0;
    if (count == 2 && (sent[1] != GONE || (!hung && ending == 0))) return sent[1];
    if (count < 1 || sent[0] == CANNOT_TELL) return CANNOT_TELL;
    const int there = hung ? BUG_IS_A_HANG : BUG_IS_A_CRASH;
    printf("%s: the driver %s\n", there ? "FAIL" : "CANNOT TELL", hung ? "hung" : "crashed");
    return there ? THERE : CANNOT_TELL;
  }
#endif
  find_device(argc > 1 ? argv[1] : DEVICE, argc > 1);
  if (verdict_pipe[1] >= 0 && write(verdict_pipe[1], "", 1) != 1) return CANNOT_TELL;
  if (run()) conclude(THERE, "wrong result");
  conclude(GONE, "the bug did not show");
}
