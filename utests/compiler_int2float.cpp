#include "utest_helper.hpp"

static void compiler_int2float() {
  // Around each power of two, with the ties on both sides of an even and of an odd last bit.
  std::vector<int32_t> in{0, INT32_MIN, INT32_MAX};
  for (int bit = 0; bit < 31; ++bit) {
    const int32_t half_ulp = bit < 24 ? 0 : 1 << (bit - 24);
    for (const int32_t tie : {0, half_ulp, 3 * half_ulp}) {
      for (const int32_t step : {-1, 0, 1}) {
        in.push_back((1 << bit) + tie + step);
        in.push_back(-in.back());
      }
    }
  }
  const size_t n = 4096;
  while (in.size() < n) {
    in.push_back(static_cast<int32_t>(cruller::test_random().bits()) >> cruller::test_random().below(12));
  }

  OCL_CREATE_KERNEL("compiler_int2float");
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER(buf[1], 0, n * sizeof(float), nullptr);
  OCL_SET_ARGS(buf[0], buf[1]);
  globals[0] = n;
  locals[0] = cruller::group_size_up_to(16);
  OCL_NDRANGE(1);

  // Only an embedded device may round toward zero by default.
  const bool to_nearest = (cruller::test_device().float_config & CL_FP_ROUND_TO_NEAREST) != 0;
  std::vector<float> expected(n);
  for (size_t i = 0; i < n; ++i) {
    expected[i] = static_cast<float>(in[i]);
    if (!to_nearest && std::fabs(double{expected[i]}) > std::fabs(static_cast<double>(in[i]))) {
      expected[i] = std::nextafter(expected[i], 0.0f);
    }
  }
  OCL_ASSERT_EQUAL(cruller::read_buffer<float>(buf[1]), expected, in);
}

MAKE_UTEST_FROM_FUNCTION(compiler_int2float);
