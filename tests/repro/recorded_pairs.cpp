// Sound pairs, which fail under the faults of reproducer_test.cpp.
#include <numeric>
#include <span>

#include "repro/recorder.hpp"
#include "utest_helper.hpp"

namespace {

constexpr size_t n = 64;

std::vector<int> counting_from(int first) {
  std::vector<int> numbers(n);
  std::ranges::iota(numbers, first);
  return numbers;
}

void launch(const char* name, size_t work_items = n) {
  OCL_CREATE_KERNEL_FROM_FILE("recorded", name);
  OCL_CREATE_BUFFER_FROM(buf[0], counting_from(0));
  OCL_CREATE_BUFFER(buf[1], 0, n * sizeof(int), nullptr);
  OCL_SET_ARGS(buf[0], buf[1]);
  globals[0] = work_items;
  OCL_NDRANGE(1);
}

void compares() {
  launch("triple");
  OCL_FINISH();
  launch("increment");
  OCL_ASSERT_EQUAL(cruller::read_buffer<int>(buf[1]), counting_from(1));
}
MAKE_UTEST_FROM_FUNCTION(compares);

void builds_on_an_output() {
  launch("triple");
  std::vector<int> expected = cruller::read_buffer<int>(buf[1]);
  cruller::depends_on_output(cruller::Elements(expected));
  for (int& each : expected) ++each;
  OCL_CREATE_KERNEL_FROM_FILE("recorded", "increment");
  OCL_SET_ARGS(buf[1], buf[0]);
  OCL_NDRANGE(1);
  OCL_ASSERT_EQUAL(cruller::read_buffer<int>(buf[0]), expected);
}
MAKE_UTEST_FROM_FUNCTION(builds_on_an_output);

void bounds() {
  launch("third");
  std::vector<double> exact;
  for (const int number : counting_from(0)) exact.push_back(number / 3.0);
  OCL_ASSERT_ULP(cruller::read_buffer<float>(buf[1]), exact, 3);
}
MAKE_UTEST_FROM_FUNCTION(bounds);

/// As Beignet's tests are written.
void asserts_by_hand() {
  OCL_CREATE_KERNEL_FROM_FILE("recorded", "increment");
  for (int slot = 0; slot < 2; ++slot) OCL_CREATE_BUFFER(buf[slot], 0, n * sizeof(int), nullptr);
  OCL_MAP_BUFFER(0);
  std::ranges::copy(counting_from(5), static_cast<int*>(buf_data[0]));
  OCL_UNMAP_BUFFER(0);
  OCL_SET_ARGS(buf[0], buf[1]);
  globals[0] = n;
  OCL_NDRANGE(1);
  OCL_MAP_BUFFER(1);
  for (int i = 0; i < int{n}; ++i) OCL_ASSERT(static_cast<int*>(buf_data[1])[i] == i + 6);
}
MAKE_UTEST_FROM_FUNCTION(asserts_by_hand);

/// The launch gets its input from another queue, once a user event is set.
void waits_for_events() {
  launch("triple");
  OCL_FINISH();
  cl_command_queue other = nullptr;
  cl_event gate = nullptr;
  cl_event written = nullptr;
  const std::vector<int> in = counting_from(9);
  OCL_CALL2(clCreateCommandQueue, other, ctx, device, 0);
  OCL_CREATE_USER_EVENT(gate);
  OCL_CALL(clEnqueueWriteBuffer, other, buf[0], CL_FALSE, 0, n * sizeof(int), in.data(), 1, &gate, &written);
  OCL_CALL(clFlush, other);
  OCL_CALL(clEnqueueBarrierWithWaitList, queue, 1, &written, nullptr);
  OCL_CREATE_KERNEL_FROM_FILE("recorded", "increment");
  OCL_SET_ARGS(buf[0], buf[1]);
  OCL_NDRANGE(1);
  OCL_SET_USER_EVENT_STATUS(gate, CL_COMPLETE);
  std::vector<int> out(n);
  OCL_CALL(clEnqueueReadBuffer, queue, buf[1], CL_FALSE, 0, n * sizeof(int), out.data(), 0, nullptr, nullptr);
  OCL_FINISH();
  OCL_CALL(clReleaseEvent, written);
  OCL_CALL(clReleaseCommandQueue, other);
  OCL_ASSERT_EQUAL(out, counting_from(10));
}
MAKE_UTEST_FROM_FUNCTION(waits_for_events);

/// A map that blocked would wait for ever.
void maps_behind_an_event() {
  launch("increment");
  cl_event gate = nullptr;
  void* mapped = nullptr;
  OCL_CREATE_USER_EVENT(gate);
  OCL_CALL2(clEnqueueMapBuffer, mapped, queue, buf[1], CL_FALSE, CL_MAP_READ, 0, n * sizeof(int), 1, &gate,
            nullptr);
  OCL_SET_USER_EVENT_STATUS(gate, CL_COMPLETE);
  OCL_FINISH();
  const std::vector<int> out(std::from_range, std::span(static_cast<int*>(mapped), n));
  OCL_CALL(clEnqueueUnmapMemObject, queue, buf[1], mapped, 0, nullptr, nullptr);
  OCL_ASSERT_EQUAL(out, counting_from(1));
}
MAKE_UTEST_FROM_FUNCTION(maps_behind_an_event);

void copies_a_mapped_image() {
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  const cl_image_desc desc{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = n / 2};
  for (int slot = 0; slot < 2; ++slot) OCL_CREATE_IMAGE(buf[slot], 0, &format, &desc, nullptr);
  OCL_MAP_BUFFER(0);
  std::ranges::copy(counting_from(1), static_cast<int*>(buf_data[0]));
  OCL_UNMAP_BUFFER(0);
  const size_t origin[3]{};
  const size_t region[3]{2, n / 2, 1};
  OCL_CALL(clEnqueueCopyImage, queue, buf[0], buf[1], origin, origin, region, 0, nullptr, nullptr);
  OCL_MAP_BUFFER(1);
  OCL_ASSERT_EQUAL(std::span(static_cast<int*>(buf_data[1]), n), counting_from(1));
}
MAKE_UTEST_FROM_FUNCTION(copies_a_mapped_image);

void prints() {
  OCL_ASSERT_TEXT(cruller::printed_by([] { launch("greet", 1); }), "hello @0\n");
}
MAKE_UTEST_FROM_FUNCTION(prints);

void prints_a_table() {
  OCL_ASSERT_LINES(cruller::printed_by([] { launch("greet", 1); }), "hello @0\n",
                   [](size_t) { return "greeting"; });
}
MAKE_UTEST_FROM_FUNCTION(prints_a_table);

void prints_a_random_number() {
  const std::vector<int> number = cruller::random_bits<int>(1);
  OCL_CREATE_KERNEL_FROM_FILE("recorded", "greet");
  OCL_CREATE_BUFFER_FROM(buf[0], number);
  OCL_SET_ARGS(buf[0], buf[0]);
  globals[0] = 1;
  OCL_ASSERT_TEXT(cruller::printed_by([] { OCL_NDRANGE(1); }), "hello @" + std::to_string(number[0]) + '\n');
}
MAKE_UTEST_FROM_FUNCTION(prints_a_random_number);

/// With the right faults it fails now in one way and now in another, like a kernel that damages memory.
void differs_when_recorded() {
  launch(cruller::repro::recording() ? "third" : "increment");
  OCL_ASSERT_EQUAL(cruller::read_buffer<int>(buf[1]), counting_from(1));
}
MAKE_UTEST_FROM_FUNCTION(differs_when_recorded);

void uses_an_unrecorded_call() {
  OCL_CREATE_KERNEL_FROM_FILE("recorded", "increment");
  cl_uint kernels = 0;
  OCL_CALL(clCreateKernelsInProgram, program, 0, nullptr, &kernels);
  compares();
}
MAKE_UTEST_FROM_FUNCTION(uses_an_unrecorded_call);

void then_launches_third() { launch("third"); }
MAKE_UTEST_FROM_FUNCTION(then_launches_third);

}  // namespace
