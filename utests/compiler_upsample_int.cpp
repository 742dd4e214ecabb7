#include "utest_helper.hpp"

static void compiler_upsample_int() {
  const size_t n = 4096;
  auto hi = cruller::random_bits<int16_t>(n);
  auto lo = cruller::random_bits<uint16_t>(n);
  // Every pair of boundaries comes first: a set top bit shows a wrong sign extension.
  const uint16_t edges[] = {0, 1, 0xff, 0x100, 0x7fff, 0x8000, 0x8001, 0xffff};
  for (size_t i = 0; i < 64; ++i) {
    hi[i] = static_cast<int16_t>(edges[i / 8]);
    lo[i] = edges[i % 8];
  }

  OCL_CREATE_KERNEL("compiler_upsample_int");
  OCL_CREATE_BUFFER_FROM(buf[0], hi);
  OCL_CREATE_BUFFER_FROM(buf[1], lo);
  OCL_CREATE_BUFFER(buf[2], 0, n * sizeof(int32_t), nullptr);
  OCL_SET_ARGS(buf[0], buf[1], buf[2]);
  globals[0] = n;
  locals[0] = cruller::group_size_up_to(16);
  OCL_NDRANGE(1);

  std::vector<int32_t> expected(n);
  for (size_t i = 0; i < n; ++i) expected[i] = hi[i] * 0x10000 + lo[i];
  OCL_ASSERT_EQUAL(cruller::read_buffer<int32_t>(buf[2]), expected, hi, lo);
}

MAKE_UTEST_FROM_FUNCTION(compiler_upsample_int);
