#include "utest_helper.hpp"

static void example_add() {
  const size_t n = 1024;
  const auto x = cruller::random_bits<uint32_t>(n);
  const auto y = cruller::random_bits<uint32_t>(n);

  OCL_CREATE_KERNEL_FROM_FILE("example_add", "add");
  OCL_CREATE_BUFFER_FROM(buf[0], x);
  OCL_CREATE_BUFFER_FROM(buf[1], y);
  OCL_CREATE_BUFFER(buf[2], 0, n * sizeof(uint32_t), nullptr);
  OCL_SET_ARGS(buf[0], buf[1], buf[2]);
  globals[0] = n;
  OCL_NDRANGE(1);

  std::vector<uint32_t> expected(n);
  for (size_t i = 0; i < n; ++i) expected[i] = x[i] + y[i];
  OCL_ASSERT_EQUAL(cruller::read_buffer<uint32_t>(buf[2]), expected, x, y);
}

MAKE_UTEST_FROM_FUNCTION(example_add);
