// What the driver costs before any work is done.
#include <random>

#include "support.hpp"

namespace {

/// Sets up a launch of one work-item, which stores STAMP in buf[0].
void prepare_stamp(cl_uint stamp) {
  OCL_CREATE_KERNEL_WITH_OPTIONS("benchmark/overhead", "store_stamp",
                                 "-DSTAMP=" + std::to_string(stamp) + "u");
  OCL_SET_ARGS(buf[0], cruller::launch_counter());
  globals[0] = locals[0] = 1;
}

void assert_stamp(cl_uint stamp) {
  OCL_ASSERT_EQUAL(cruller::read_buffer<cl_uint>(buf[0]), std::vector{stamp});
}

double measure_launches(const char* counts, const std::function<void()>& run) {
  buf[0] = support::plain_buffer(CL_MEM_WRITE_ONLY, sizeof(cl_uint));
  prepare_stamp(1);
  // On a CPU device the figure depends on where the scheduler happens to put the driver's threads.
  const double drift = support::on_cpu() ? 3 : 1.25;
  return cruller::measure({.work = {.unit = "us", .counts = counts},
                           .output = buf[0],
                           .run = run,
                           .verify = [] { assert_stamp(1); },
                           .drift = drift});
}

double benchmark_launch_latency() {
  return measure_launches("one launch and the wait for it", [] {
    OCL_NDRANGE(1);
    OCL_FINISH();
  });
}

double benchmark_launch_queued() {
  return measure_launches("one launch of many in a queue", [] { OCL_NDRANGE(1); });
}

/// From source to a first result, since some drivers put off most of the compiling until the launch.
double benchmark_build_program() {
  buf[0] = support::plain_buffer(CL_MEM_WRITE_ONLY, sizeof(cl_uint));
  // Not from the run's seed: a program that the driver has ever seen would come from its cache.
  cl_uint stamp = std::random_device()();
  return cruller::measure({.work = {.unit = "ms", .counts = "a new small program and its first launch"},
                           .output = buf[0],
                           .run =
                               [&] {
                                 prepare_stamp(++stamp);
                                 OCL_NDRANGE(1);
                               },
                           .verify = [&] { assert_stamp(stamp); }});
}

}  // namespace

MAKE_BENCHMARK_FROM_FUNCTION(benchmark_launch_latency, "us");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_launch_queued, "us");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_build_program, "ms");
