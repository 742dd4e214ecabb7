// Pairs with the habits of Beignet's own. Those whose name starts with "bad_" must fail.
#include <atomic>
#include <thread>

#include "utest_file_map.hpp"
#include "utests/utest_helper.hpp"

namespace {

constexpr size_t n = 1024;

int* mapped() { return static_cast<int*>(buf_data[0]); }

void add_one(cl_mem buffer, size_t count) {
  OCL_SET_ARG(0, sizeof(cl_mem), &buffer);
  globals[0] = count;
  locals[0] = 16;
  OCL_NDRANGE(1);
}

void launch_while_mapped() {
  OCL_CREATE_KERNEL("classic");
  OCL_CREATE_BUFFER(buf[0], 0, n * sizeof(int), nullptr);
  OCL_MAP_BUFFER(0);
  std::fill_n(mapped(), n, 41);
  add_one(buf[0], n);
  OCL_ASSERT(mapped()[n - 1] == 42);
  OCL_UNMAP_BUFFER(5);
}
MAKE_UTEST_FROM_FUNCTION(launch_while_mapped)

void maps_mixed_with_calls() {
  OCL_CREATE_BUFFER(buf[0], 0, n, nullptr);
  OCL_CALL2(clEnqueueMapBuffer, buf_data[0], queue, buf[0], CL_TRUE, CL_MAP_READ, 0, n, 0, nullptr, nullptr);
  OCL_UNMAP_BUFFER(0);
  OCL_ASSERT(buf_data[0] == nullptr);
  OCL_MAP_BUFFER(0);
  OCL_CALL(clEnqueueUnmapMemObject, queue, buf[0], buf_data[0], 0, nullptr, nullptr);
}
MAKE_UTEST_FROM_FUNCTION(maps_mixed_with_calls)

void releases_by_hand() {
  OCL_CREATE_KERNEL("classic");
  OCL_CREATE_BUFFER(buf[0], 0, n, nullptr);
  cl_sampler sampler = nullptr;
  OCL_CREATE_SAMPLER(sampler, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST);
  OCL_CALL(clReleaseSampler, sampler);
  OCL_CALL(clReleaseMemObject, buf[0]);
  OCL_CALL(clReleaseKernel, kernel);
  OCL_CALL(clReleaseProgram, program);
}
MAKE_UTEST_FROM_FUNCTION_KEEP_PROGRAM(releases_by_hand, true)

/// Callbacks release events and buffers on the driver's threads while the test makes more.
void releases_in_callbacks() {
  static std::atomic<int> pending;
  const auto release = [](cl_event event, cl_int, void* buffer) {
    clReleaseMemObject(static_cast<cl_mem>(buffer));
    clReleaseEvent(event);
    --pending;
  };
  for (int i = 0; i < 500; ++i) {
    cl_mem buffer = nullptr;
    cl_event filled = nullptr;
    OCL_CREATE_BUFFER(buffer, 0, sizeof i, nullptr);
    OCL_CALL(clEnqueueFillBuffer, queue, buffer, &i, sizeof i, 0, sizeof i, 0, nullptr, &filled);
    OCL_CALL(clRetainEvent, filled);
    ++pending;
    OCL_CALL(clSetEventCallback, filled, CL_COMPLETE, release, buffer);
    OCL_CALL(clReleaseEvent, filled);
    OCL_FLUSH();
  }
  OCL_FINISH();
  while (pending > 0) std::this_thread::yield();
}
MAKE_UTEST_FROM_FUNCTION(releases_in_callbacks)

void own_array_named_buf() {
  static cl_mem buf[2 * MAX_BUFFER_N];
  OCL_CREATE_BUFFER(buf[MAX_BUFFER_N], 0, n, nullptr);
  OCL_ASSERT(buf[MAX_BUFFER_N] != nullptr);
  {
    static cl_mem buf[MAX_BUFFER_N];
    OCL_CREATE_BUFFER(buf[0], 0, n, nullptr);
    OCL_ASSERT(buf[0] != nullptr && ::buf[0] == nullptr);
  }
}
MAKE_UTEST_FROM_FUNCTION(own_array_named_buf)

/// The harness's queue is held up, so only work on the test's own can finish.
void macros_follow_the_queue() {
  OCL_CREATE_KERNEL("classic");
  OCL_CREATE_BUFFER_FROM(buf[0], std::vector<int>(n, 1));
  cl_event never = nullptr;
  OCL_CREATE_USER_EVENT(never);
  OCL_CALL(clEnqueueBarrierWithWaitList, queue, 1, &never, nullptr);
  OCL_CALL2(clCreateCommandQueue, queue, ctx, device, 0);
  add_one(buf[0], n);
  int last = 0;
  OCL_CALL(clEnqueueReadBuffer, queue, buf[0], CL_TRUE, (n - 1) * sizeof(int), sizeof last, &last, 0, nullptr,
           nullptr);
  OCL_ASSERT(last == 2);
  OCL_ASSERT_EQUAL(cruller::read_buffer<int>(buf[0]), std::vector<int>(n, 2));
  OCL_MAP_BUFFER(0);
  OCL_ASSERT(mapped()[0] == 2);
  OCL_CALL(clReleaseCommandQueue, queue);
}
MAKE_UTEST_FROM_FUNCTION(macros_follow_the_queue)

void image_map_is_packed() {
  constexpr size_t width = 17;
  constexpr size_t pitch = 32;
  static std::vector<uint32_t> padded(2 * pitch);
  padded[pitch] = 7;
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  const cl_image_desc desc{.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = width,
                           .image_height = 2,
                           .image_row_pitch = 4 * pitch};
  OCL_CREATE_IMAGE(buf[0], CL_MEM_USE_HOST_PTR, &format, &desc, padded.data());
  OCL_MAP_BUFFER_GTT(0);
  OCL_ASSERT(mapped()[width] == 7);
}
MAKE_UTEST_FROM_FUNCTION(image_map_is_packed)

void sub_buffer_of_a_macro_buffer() {
  OCL_CREATE_KERNEL("classic");
  OCL_CREATE_BUFFER_FROM(buf[0], std::vector<int>(2 * n, 1));
  const cl_buffer_region region{n * sizeof(int), n * sizeof(int)};
  OCL_CALL2(clCreateSubBuffer, buf[1], buf[0], 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  add_one(buf[1], n);
  OCL_MAP_BUFFER(0);
  OCL_ASSERT(mapped()[n - 1] == 1 && mapped()[n] == 2);
}
MAKE_UTEST_FROM_FUNCTION(sub_buffer_of_a_macro_buffer)

void bad_after_the_restart() {
  OCL_CREATE_BUFFER(buf[0], 0, n, nullptr);
  cl_mem parent = buf[0];
  OCL_CALL(clGetMemObjectInfo, buf[0], CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, nullptr);
  OCL_MAP_BUFFER(0);
  OCL_ASSERTM(parent != nullptr || mapped()[0] == 0, "plain and poisoned");
}
MAKE_UTEST_FROM_FUNCTION(bad_after_the_restart)

void compiles_and_links() {
  OCL_CALL(cl_kernel_compile, "classic.cl", "classic", nullptr);
  OCL_ASSERT(program != nullptr && kernel == nullptr);
  OCL_CALL(cl_kernel_link, "classic.cl", "classic", nullptr);
  OCL_CREATE_BUFFER_FROM(buf[0], std::vector<int>(n, 1));
  add_one(buf[0], n);
  OCL_ASSERT_EQUAL(cruller::read_buffer<int>(buf[0]), std::vector<int>(n, 2));
}
MAKE_UTEST_FROM_FUNCTION(compiles_and_links)

void reads_a_file() {
  char* path = cl_do_kiss_path("classic.cl", device);
  cl_file_map_t* file = cl_file_map_new();
  OCL_ASSERT(cl_file_map_open(file, "not there") != CL_FILE_MAP_SUCCESS);
  OCL_ASSERT(cl_file_map_open(file, path) == CL_FILE_MAP_SUCCESS);
  OCL_ASSERT(std::string(cl_file_map_begin(file), cl_file_map_size(file)).starts_with("kernel void classic"));
  cl_file_map_delete(file);
  free(path);
}
MAKE_UTEST_FROM_FUNCTION(reads_a_file)

/// Stores a picture in the first kernel folder, and checks it with one pixel changed.
void check_picture(const char* name, int change) {
  std::vector<int> pixels{0x0000c8, 0x00c800, 0xc80000, 0x102030, 0x405060, 0x708090};
  cl_write_bmp(pixels.data(), 3, 2, (std::string(getenv("OCL_KERNEL_PATH")) + '/' + name).c_str());
  pixels[0] += change;
  OCL_CHECK_IMAGE(pixels.data(), 3, 2, name);
}
void picture_is_close() { check_picture("close.bmp", 5); }
void bad_picture() { check_picture("far.bmp", 20); }
MAKE_UTEST_FROM_FUNCTION(picture_is_close)
MAKE_UTEST_FROM_FUNCTION(bad_picture)

void opencl_2_or_skip() {
  if (!cl_check_ocl20()) return;
  OCL_CREATE_KERNEL_FROM_FILE("classic", "language");
  OCL_CREATE_BUFFER(buf[0], 0, n * sizeof(int), nullptr);
  add_one(buf[0], n);
  OCL_ASSERT_EQUAL(cruller::read_buffer<int>(buf[0]), std::vector<int>(n, 200));
}
MAKE_UTEST_FROM_FUNCTION(opencl_2_or_skip)

void skips_without_a_check() {
  if (cl_check_device_side_avc_motion_estimation()) OCL_SKIP("the device has even this");
}
MAKE_UTEST_FROM_FUNCTION(skips_without_a_check)

void skips_an_optional_format() {
  const cl_image_format format{CL_RGBx, CL_UNORM_SHORT_555};
  const cl_image_desc desc{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
  OCL_CREATE_IMAGE(buf[0], 0, &format, &desc, nullptr);
  OCL_SKIP("the device has even this");
}
MAKE_UTEST_FROM_FUNCTION(skips_an_optional_format)

void float_helpers() {
  OCL_ASSERT(cl_FLT_ULP(-1.5F) == 0x1p-23F && cl_FLT_ULP(0) == 0x1p-149F);
  OCL_ASSERT(select_ulpsize(ULPSIZE_FAST_MATH, 4) == 4);
  OCL_ASSERT(SF{-2.0F}.spliter.exponent == 128);
}
MAKE_UTEST_FROM_FUNCTION(float_helpers)

}  // namespace
