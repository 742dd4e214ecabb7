// The rest of Beignet's interface, which existing test files call and new ones have little use for.
#pragma once

#include <cstdint>

#include "cruller/classic.hpp"

/// Compiles `file` and sets `program`.
int cl_kernel_compile(const char* file, const char* kernel_name, const char* options);
/// Compiles `file`, links it with the options, and sets `program` and `kernel`.
int cl_kernel_link(const char* file, const char* kernel_name, const char* options);
void cl_kernel_destroy(bool with_program = true);

/// The path of a file in the kernel folders, from `malloc`.
char* cl_do_kiss_path(const char* file, cl_device_id unused);

// For a program with a `main` of its own. It gets the default device and the folders of OCL_KERNEL_PATH.
int cl_ocl_init();
int cl_test_init(const char* file, const char* kernel_name, int format);
void cl_test_destroy();

/// From the kernel folders: the bottom row first, red in the low byte, from `malloc`.
int* cl_read_bmp(const char* file, int* width, int* height);
void cl_write_bmp(const int* pixels, int width, int height, const char* path);
/// Whether at most 0.1 % of the pixels differ by more than 5 % from a BMP in the kernel folders.
int cl_check_image(const int* pixels, int width, int height, const char* file);
#define OCL_CHECK_IMAGE(pixels, width, height, file) \
  CRULLER_AT_LINE(::cruller::pairs::assert_image(pixels, width, height, file))

// Like `cl_check_half`, these turn a test that then returns into a skip.
/// Once it has given 1, the test's builds use OpenCL C 2.0 unless they name a language.
int cl_check_ocl20(bool or_beignet = true);
int cl_check_subgroups();
int cl_check_subgroups_short();
int cl_check_reqd_subgroup();
int cl_check_media_block_io();
int cl_check_motion_estimation();
int cl_check_device_side_avc_motion_estimation();
int cl_check_beignet();

/// Null until `cl_check_subgroups` has given 1.
extern cl_int (*utestclGetKernelSubGroupInfoKHR)(cl_kernel, cl_device_id, cl_kernel_sub_group_info, size_t,
                                                 const void*, size_t, void*, size_t*);

extern float ULPSIZE_FAST_MATH;
/// The first bound only if OCL_STRICT_CONFORMANCE is 0.
float select_ulpsize(float fast, float strict);
/// The spacing of the floats around a value.
float cl_FLT_ULP(float value);
inline int cl_INT_ULP(int /*value*/) { return 0; }

/// The fields of a float, which Beignet's generated maths tests use.
union SF {
  float f;
  unsigned i;
  struct {
    unsigned mantissa : 23;
    unsigned exponent : 8;
    unsigned sign : 1;
  } spliter;
};
