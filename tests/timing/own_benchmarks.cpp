// Benchmarks as a user would write them.
#include "utest_helper.hpp"

namespace {

double own_double() {
  std::vector<uint32_t> values = cruller::random_bits<uint32_t>(1024);
  OCL_CREATE_KERNEL("own_double");
  OCL_CREATE_BUFFER_FROM(buf[0], values);
  OCL_CREATE_BUFFER(buf[1], 0, 4 * values.size(), nullptr);
  OCL_SET_ARGS(buf[0], buf[1]);
  globals[0] = values.size();
  for (uint32_t& value : values) value *= 2;
  return cruller::measure(
      {.work = {1024, "Gelem/s", "doublings"},
       .output = buf[1],
       .run = [] { OCL_NDRANGE(1); },
       .verify = [&] { OCL_ASSERT_EQUAL(cruller::read_buffer<uint32_t>(buf[1]), values); }});
}

/// Leaves the edge of a 64 by 64 grid alone, and counts its launches, which have three dimensions.
double own_stencil() {
  OCL_CREATE_KERNEL("own_stencil");
  OCL_CREATE_BUFFER(buf[0], 0, sizeof(cl_uint4) * 64 * 64, nullptr);
  OCL_SET_ARGS(buf[0], cruller::launch_counter());
  globals[0] = globals[1] = 62;
  globals[2] = 4;
  locals[0] = locals[1] = locals[2] = 2;
  return cruller::measure({.work = {.unit = "us"}, .output = buf[0], .run = [] { OCL_NDRANGE(3); }});
}

double own_volume() {
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  const cl_image_desc desc{
      .image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 2, .image_height = 2, .image_depth = 2};
  OCL_CREATE_IMAGE(buf[0], CL_MEM_READ_ONLY, &format, &desc, nullptr);
  cruller::upload(buf[0], cruller::noise_from(1));
  cruller::assert_content(buf[0], cruller::noise_from(1));
  return 1;
}

/// Gives 1000 for the warm-up, then 99, 100 and 101 in turn, times OWN_SCALE.
double classic() {
  static int calls = 0;
  OCL_ASSERT(buf[0] == nullptr);
  OCL_CREATE_BUFFER(buf[0], 0, 16, nullptr);
  const char* scale = std::getenv("OWN_SCALE");
  return calls++ == 0 ? 1000 : (99 + calls % 3) * (scale != nullptr ? std::atof(scale) : 1);
}

double classic_bandwidth() {
  const timeval start{1, 900000};
  const timeval stop{2, 150000};
  OCL_ASSERT(time_subtract(&start, &stop, nullptr) == -1);
  return BANDWIDTH(500000000, time_subtract(&stop, &start, nullptr));
}

double classic_without_half() { return cl_check_half() != 0 ? 1 : 0; }

}  // namespace

MAKE_BENCHMARK_FROM_FUNCTION(own_double);
MAKE_BENCHMARK_FROM_FUNCTION(own_stencil);
MAKE_BENCHMARK_FROM_FUNCTION(own_volume, "FPS");
MAKE_BENCHMARK_FROM_FUNCTION_KEEP_PROGRAM(classic, true, "FPS")
MAKE_BENCHMARK_FROM_FUNCTION_KEEP_PROGRAM(classic_bandwidth, true);
MAKE_BENCHMARK_FROM_FUNCTION(classic_without_half, "FPS");
