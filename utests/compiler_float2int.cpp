#include "utest_helper.hpp"

// A cast rounds toward zero. Every input is in range, since the result is open for any other.
static void compiler_float2int() {
  std::vector<float> in{-0x1p31f};
  for (const float edge :
       {0.0f, 0x1p-149f, 0.5f, 0x1.fffffep-1f, 1.0f, 1.5f, 2.5f, 0x1.fffffep22f, 0x1p23f, 0x1.fffffep30f}) {
    in.push_back(edge);
    in.push_back(-edge);
  }
  // Of every magnitude, so that most have a fraction.
  const size_t n = 4096;
  while (in.size() < n) {
    const auto exponent = static_cast<int>(cruller::test_random().below(31));
    in.push_back(static_cast<float>(std::ldexp(cruller::test_random().uniform(-1.99, 1.99), exponent)));
  }

  OCL_CREATE_KERNEL("compiler_float2int");
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER(buf[1], 0, n * sizeof(int32_t), nullptr);
  OCL_SET_ARGS(buf[0], buf[1]);
  globals[0] = n;
  locals[0] = cruller::group_size_up_to(16);
  OCL_NDRANGE(1);

  std::vector<int32_t> expected(n);
  for (size_t i = 0; i < n; ++i) expected[i] = static_cast<int32_t>(in[i]);
  OCL_ASSERT_EQUAL(cruller::read_buffer<int32_t>(buf[1]), expected, in);
}

MAKE_UTEST_FROM_FUNCTION(compiler_float2int);
