#include "utest_helper.hpp"

// Half arithmetic is optional, so on many devices this test is a skip.
static void example_half() {
  OCL_REQUIRE("cl_khr_fp16");
  std::vector<cruller::Half> values, expected;
  for (int i = -32; i < 32; ++i) {
    values.push_back(cruller::to_half(i));
    expected.push_back(cruller::to_half(i * i));
  }

  OCL_CREATE_KERNEL("example_half");
  OCL_CREATE_BUFFER_FROM(buf[0], values);
  OCL_SET_ARGS(buf[0]);
  globals[0] = values.size();
  OCL_NDRANGE(1);

  OCL_ASSERT_EQUAL(cruller::read_buffer<cruller::Half>(buf[0]), expected, values);
}

MAKE_UTEST_FROM_FUNCTION(example_half);
