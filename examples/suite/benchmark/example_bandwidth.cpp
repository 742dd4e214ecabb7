#include "utest_helper.hpp"

static double example_bandwidth() {
  const size_t n = cruller::slow_device() ? 1 << 14 : 1 << 24;
  const size_t bytes = n * sizeof(uint32_t);
  const auto input = cruller::random_bits<uint32_t>(n);

  OCL_CREATE_KERNEL_FROM_FILE("example_bandwidth", "copy");
  OCL_CREATE_BUFFER_FROM(buf[0], input);
  OCL_CREATE_BUFFER(buf[1], 0, bytes, nullptr);
  OCL_SET_ARGS(buf[0], buf[1]);
  globals[0] = n / 4;
  locals[0] = cruller::group_size_up_to(64);

  return cruller::measure(
      {.work = cruller::bytes_moved(2 * bytes, "bytes read + written"),
       .output = buf[1],
       .run = [] { OCL_NDRANGE(1); },
       .verify = [&] { OCL_ASSERT_EQUAL(cruller::read_buffer<uint32_t>(buf[1]), input); }});
}

MAKE_BENCHMARK_FROM_FUNCTION(example_bandwidth, "GB/s");
