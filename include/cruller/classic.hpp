// The globals, macros and functions of Beignet's utests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "cruller/detail/macros.hpp"
#include "cruller/opencl.hpp"

enum { MAX_BUFFER_N = 16 };
enum { SOURCE = 0 };

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context ctx;
extern cl_command_queue queue;
extern cl_program program;
extern cl_kernel kernel;
extern cl_mem buf[MAX_BUFFER_N];
extern void* buf_data[MAX_BUFFER_N];
extern size_t globals[3];
extern size_t locals[3];

/// Builds `file`, which includes its ".cl", and sets `program` and `kernel`. The options may be null.
int cl_kernel_init(const char* file, const char* kernel_name, int format, const char* options);

// A test that gets 0 from one of these, and then neither launches nor asserts, is a skip.
int cl_check_half();
int cl_check_double();

float as_float(uint32_t bits);
uint32_t as_uint(float value);
/// These two take and give a float as its bits. `sign` tells whether an infinity is the positive one.
uint32_t __half_to_float(uint16_t half_bits, bool* is_infinite = nullptr, bool* sign = nullptr);
uint16_t __float_to_half(uint32_t float_bits);

// Each is a whole declaration, so that the semicolon after it is optional.
#define MAKE_UTEST_FROM_FUNCTION(function)                     \
  [[maybe_unused]] static const bool cruller_test_##function = \
      ::cruller::pairs::register_test(#function, function, false);
#define MAKE_UTEST_FROM_FUNCTION_WITH_ISSUE(function)          \
  [[maybe_unused]] static const bool cruller_test_##function = \
      ::cruller::pairs::register_test(#function, function, true);
/// Programs are cached by file and options, so `keep` changes nothing.
#define MAKE_UTEST_FROM_FUNCTION_KEEP_PROGRAM(function, keep) MAKE_UTEST_FROM_FUNCTION(function)

#define OCL_ASSERT(...) \
  CRULLER_AT_LINE(::cruller::pairs::assert_true(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__))
#define OCL_ASSERTM(condition, message)                                                          \
  CRULLER_AT_LINE(static_cast<bool>(condition) ? ::cruller::pairs::assert_true(true, #condition) \
                                               : ::cruller::pairs::assert_true(false, #condition, message))
#define OCL_CALL(function, ...) \
  CRULLER_AT_LINE(::cruller::pairs::check_status(function(__VA_ARGS__), #function))
#define OCL_CALL2(function, result, ...)                                                                 \
  CRULLER_AT_LINE(cl_int cruller_status = CL_SUCCESS; (result) = function(__VA_ARGS__, &cruller_status); \
                  ::cruller::pairs::check_status(cruller_status, #function))
#define OCL_THROW_ERROR(what, status) CRULLER_AT_LINE(::cruller::pairs::throw_error(#what, status))

#define OCL_CREATE_KERNEL(name) OCL_CREATE_KERNEL_FROM_FILE(name, name)
#define OCL_CREATE_KERNEL_FROM_FILE(file, name) \
  CRULLER_AT_LINE(::cruller::pairs::create_kernel(::cruller::pairs::kernel_file(file), name))
#define OCL_DESTROY_KERNEL_KEEP_PROGRAM(keep) CRULLER_AT_LINE(::cruller::pairs::destroy_kernel(keep))
#define OCL_SET_ARG(index, bytes, value) CRULLER_AT_LINE(::cruller::pairs::set_argument(index, bytes, value))
#define OCL_NDRANGE(dimensions) CRULLER_AT_LINE(::cruller::pairs::launch(dimensions))
#define OCL_FINISH() OCL_CALL(clFinish, ::queue)
#define OCL_FLUSH() OCL_CALL(clFlush, ::queue)

#define OCL_CREATE_BUFFER(target, flags, bytes, host) \
  CRULLER_CREATE(target, #target, create_buffer(flags, bytes, host))
#define OCL_CREATE_IMAGE(target, flags, format, desc, host) \
  CRULLER_CREATE(target, #target, create_image(flags, format, desc, host))
#define OCL_CREATE_SAMPLER(target, addressing, filter) \
  CRULLER_AT_LINE((target) = ::cruller::pairs::create_sampler(addressing, filter))
#define OCL_CREATE_USER_EVENT(target) CRULLER_AT_LINE((target) = ::cruller::pairs::create_user_event())
#define OCL_SET_USER_EVENT_STATUS(event, status) OCL_CALL(clSetUserEventStatus, event, status)

#define OCL_MAP_BUFFER(slot) CRULLER_AT_LINE(::cruller::pairs::map_slot(static_cast<long>(slot)))
#define OCL_UNMAP_BUFFER(slot) CRULLER_AT_LINE(::cruller::pairs::unmap_slot(static_cast<long>(slot)))
#define OCL_MAP_BUFFER_GTT(slot) OCL_MAP_BUFFER(slot)
#define OCL_UNMAP_BUFFER_GTT(slot) OCL_UNMAP_BUFFER(slot)
#define OCL_READ_IMAGE(image, origin, region, host) \
  OCL_CALL(clEnqueueReadImage, ::queue, image, CL_TRUE, origin, region, 0, 0, host, 0, nullptr, nullptr)
#define OCL_WRITE_IMAGE(image, origin, region, host) \
  OCL_CALL(clEnqueueWriteImage, ::queue, image, CL_TRUE, origin, region, 0, 0, host, 0, nullptr, nullptr)
