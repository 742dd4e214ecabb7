// What the driver costs before any work is done.
#include <array>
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
  return cruller::measure({.work = {.unit = "us", .counts = counts},
                           .output = buf[0],
                           .run = run,
                           .verify = [] { assert_stamp(1); },
                           .drift = support::host_drift()});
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

/// The driver may well know the binary from its cache, as it does on an application's second start.
double benchmark_load_binary() {
  buf[0] = support::plain_buffer(CL_MEM_WRITE_ONLY, sizeof(cl_uint));
  prepare_stamp(1);
  std::size_t bytes = 0;
  OCL_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr);
  if (bytes == 0) OCL_SKIP("the driver gives no binaries");
  std::vector<unsigned char> binary(bytes);
  const unsigned char* data = binary.data();
  OCL_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof data, &data, nullptr);

  const auto load_and_launch = [&] {
    OCL_DESTROY_KERNEL_KEEP_PROGRAM(false);
    OCL_CALL2(clCreateProgramWithBinary, program, ctx, 1, &device, &bytes, &data, nullptr);
    OCL_CALL(clBuildProgram, program, 1, &device, "", nullptr, nullptr);
    OCL_CALL2(clCreateKernel, kernel, program, "store_stamp");
    OCL_SET_ARGS(buf[0], cruller::launch_counter());
    OCL_NDRANGE(1);
    OCL_FINISH();
  };
  return cruller::measure(
      {.work = {.unit = "ms", .counts = "a small program from its binary, and its first launch"},
       .output = buf[0],
       .run = load_and_launch,
       .verify = [] { assert_stamp(1); },
       .drift = support::host_drift()});
}

/// Most drivers find the memory only when a command needs it, so the buffer is also used.
double benchmark_allocate_buffer() {
  return measure_launches("a new buffer of 1 MiB, a launch on it, a copy from it and its release", [] {
    support::replace_buffer(buf[1], CL_MEM_READ_WRITE, 1 << 20);
    OCL_SET_ARG(0, sizeof(cl_mem), &buf[1]);
    OCL_NDRANGE(1);
    OCL_CALL(clEnqueueCopyBuffer, queue, buf[1], buf[0], 0, 0, sizeof(cl_uint), 0, nullptr, nullptr);
    OCL_FINISH();
  });
}

double benchmark_set_argument() {
  constexpr int turns = 64;
  OCL_CREATE_KERNEL_WITH_OPTIONS("benchmark/overhead", "store_arguments", "-DSTAMP=1u");
  globals[0] = locals[0] = 1;
  OCL_CREATE_BUFFER(buf[0], 0, 3 * sizeof(cl_uint), nullptr);
  OCL_CREATE_BUFFER_FROM(buf[1], std::vector<cl_uint>{0});
  OCL_CREATE_BUFFER_FROM(buf[2], std::vector<cl_uint>{1});
  cl_uint count = 0;
  const auto set_often = [&] {
    for (int turn = 0; turn < turns; ++turn) {
      const cl_uint before = count++;
      // The macros would note their line at each call, which takes as long as the driver does.
      const cl_int status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &buf[0]) |
                            clSetKernelArg(kernel, 1, sizeof(cl_mem), &buf[1 + count % 2]) |
                            clSetKernelArg(kernel, 2, sizeof before, &before) |
                            clSetKernelArg(kernel, 3, sizeof count, &count);
      if (status != CL_SUCCESS) OCL_THROW_ERROR(clSetKernelArg, status);
    }
  };
  const auto verify = [&] {
    OCL_NDRANGE(1);
    OCL_ASSERT_EQUAL(cruller::read_buffer<cl_uint>(buf[0]), (std::vector{count % 2, count - 1, count}));
  };
  return cruller::measure({.work = {.unit = "ns", .counts = "one clSetKernelArg", .parts = 4 * turns},
                           .run = set_often,
                           .verify = verify,
                           .drift = support::host_drift()});
}

/// The launches go to two queues in turn, so that nothing but its event holds each one back.
double benchmark_event_chain() {
  constexpr cl_uint links = 32;
  const support::SecondQueue second;
  OCL_CREATE_KERNEL_WITH_OPTIONS("benchmark/overhead", "chain_link", "-DSTAMP=1u");
  globals[0] = locals[0] = 1;
  std::vector<cl_uint> expected{0};
  OCL_CREATE_BUFFER_FROM(buf[0], expected);
  const auto run_chain = [&] {
    std::array<cl_event, links> events{};
    for (cl_uint link = 0; link < links; ++link) {
      cl_command_queue commands = link % 2 == 0 ? second.get() : queue;
      OCL_SET_ARGS(buf[0], link);
      OCL_CALL(clEnqueueNDRangeKernel, commands, kernel, 1, nullptr, globals, locals, link == 0 ? 0 : 1,
               link == 0 ? nullptr : &events[link - 1], &events[link]);
      OCL_CALL(clFlush, commands);
      expected[0] = expected[0] * 3 + link;
    }
    OCL_FINISH();
    for (cl_event event : events) OCL_CALL(clReleaseEvent, event);
  };
  return cruller::measure(
      {.work = {.unit = "us", .counts = "one launch that waits for one in another queue", .parts = links},
       .run = run_chain,
       .verify = [&] { OCL_ASSERT_EQUAL(cruller::read_buffer<cl_uint>(buf[0]), expected); },
       .drift = support::host_drift()});
}

}  // namespace

MAKE_BENCHMARK_FROM_FUNCTION(benchmark_launch_latency, "us");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_launch_queued, "us");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_build_program, "ms");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_load_binary, "ms");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_allocate_buffer, "us");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_set_argument, "ns");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_event_chain, "us");
