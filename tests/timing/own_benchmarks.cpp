// Benchmarks as a user would write them.
#include <thread>

#include "utest_helper.hpp"

namespace {

cruller::Workload doubling() {
  std::vector<uint32_t> values = cruller::random_bits<uint32_t>(1024);
  OCL_CREATE_KERNEL("own_double");
  OCL_CREATE_BUFFER_FROM(buf[0], values);
  OCL_CREATE_BUFFER(buf[1], 0, 4 * values.size(), nullptr);
  OCL_SET_ARGS(buf[0], buf[1]);
  globals[0] = values.size();
  locals[0] = 16;
  for (uint32_t& value : values) value *= 2;
  const char* unit = std::getenv("OWN_UNIT");
  return {.work = {1024, unit != nullptr ? unit : "Gelem/s", "doublings"},
          .output = buf[1],
          .run = [] { OCL_NDRANGE(1); },
          .verify = [=] { OCL_ASSERT_EQUAL(cruller::read_buffer<uint32_t>(buf[1]), values); }};
}

double own_double() { return cruller::measure(doubling()); }
double own_halved() { return own_double() / 2; }

/// Measures the same work, done by another `run`.
double measure_with(std::function<void()> run) {
  cruller::Workload workload = doubling();
  workload.run = std::move(run);
  return cruller::measure(workload);
}

double own_waiting() {
  return measure_with([] {
    OCL_NDRANGE(1);
    OCL_FINISH();
  });
}

double own_kept_queue() {
  return measure_with([kept = queue] {
    OCL_CALL(clEnqueueNDRangeKernel, kept, kernel, 1, nullptr, globals, nullptr, 0, nullptr, nullptr);
  });
}

double own_host_work() {
  return cruller::measure(
      {.work = {1, "runs/s"}, .run = [] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }});
}

/// Sets up 2^23 dependent multiplies, which take every processor over a millisecond.
void prepare_long_launch() {
  OCL_CREATE_KERNEL_FROM_FILE("benchmark/busy", "keep_busy");
  OCL_CREATE_BUFFER(buf[0], 0, sizeof(cl_uint), nullptr);
  OCL_SET_ARGS(buf[0], cl_uint{1 << 23});
  globals[0] = locals[0] = 1;
}

double own_long(const char* unit) {
  prepare_long_launch();
  return cruller::measure({.work = {1, unit}, .run = [] { OCL_NDRANGE(1); }});
}
double own_long_rate() { return own_long("runs/s"); }
double own_long_time() { return own_long("ms"); }

double self_timed_long() {
  prepare_long_launch();
  timeval start{};
  timeval stop{};
  gettimeofday(&start, nullptr);
  OCL_NDRANGE(1);
  OCL_FINISH();
  gettimeofday(&stop, nullptr);
  return time_subtract(&stop, &start, nullptr);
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
  return calls++ == 0 ? 1000 : (99 + calls % 3) * (scale != nullptr ? std::stod(scale) : 1);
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
MAKE_BENCHMARK_FROM_FUNCTION(own_halved);
MAKE_BENCHMARK_FROM_FUNCTION(own_waiting);
MAKE_BENCHMARK_FROM_FUNCTION(own_kept_queue);
MAKE_BENCHMARK_FROM_FUNCTION(own_host_work);
MAKE_BENCHMARK_FROM_FUNCTION(own_long_rate);
MAKE_BENCHMARK_FROM_FUNCTION(own_long_time);
MAKE_BENCHMARK_FROM_FUNCTION(own_stencil);
MAKE_BENCHMARK_FROM_FUNCTION(self_timed_long, "ms");
MAKE_BENCHMARK_FROM_FUNCTION(own_volume, "FPS");
MAKE_BENCHMARK_FROM_FUNCTION_KEEP_PROGRAM(classic, true, "FPS")
MAKE_BENCHMARK_FROM_FUNCTION_KEEP_PROGRAM(classic_bandwidth, true);
MAKE_BENCHMARK_FROM_FUNCTION(classic_without_half, "FPS");
