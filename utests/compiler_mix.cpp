#include "utest_helper.hpp"

// The specification bounds mix by an absolute 1e-3, which only makes sense for operands near [-1, 1].
static void compiler_mix() {
  if (cruller::test_device().embedded) OCL_SKIP("the embedded profile does not bound mix");

  std::vector<float> x, y, a;
  const float ends[] = {-1.0f, -0.0f, 0x1p-20f, 1.0f};
  for (const float from : ends) {
    for (const float to : ends) {
      for (const float weight : {0.0f, 0x1p-24f, 0.5f, 0x1.fffffep-1f, 1.0f}) {
        x.push_back(from);
        y.push_back(to);
        a.push_back(weight);
      }
    }
  }
  const size_t n = 4096;
  while (x.size() < n) {
    x.push_back(static_cast<float>(cruller::test_random().uniform(-1, 1)));
    y.push_back(static_cast<float>(cruller::test_random().uniform(-1, 1)));
    a.push_back(static_cast<float>(cruller::test_random().uniform(0, 1)));
  }

  OCL_CREATE_KERNEL("compiler_mix");
  OCL_CREATE_BUFFER_FROM(buf[0], x);
  OCL_CREATE_BUFFER_FROM(buf[1], y);
  OCL_CREATE_BUFFER_FROM(buf[2], a);
  for (int i = 3; i < 6; ++i) OCL_CREATE_BUFFER(buf[i], 0, n * sizeof(float), nullptr);
  OCL_SET_ARGS(buf[0], buf[1], buf[2], buf[3], buf[4], buf[5]);
  globals[0] = n / 4;
  locals[0] = cruller::group_size_up_to(16);
  OCL_NDRANGE(1);

  std::vector<float> first_a(n);
  std::vector<double> exact(n), exact_one_weight(n);
  for (size_t i = 0; i < n; ++i) {
    first_a[i] = a[i / 4 * 4];
    exact[i] = std::lerp(double{x[i]}, double{y[i]}, double{a[i]});
    exact_one_weight[i] = std::lerp(double{x[i]}, double{y[i]}, double{first_a[i]});
  }
  OCL_ASSERT_NEAR(cruller::read_buffer<float>(buf[3]), exact, 1e-3, x, y, a);
  OCL_ASSERT_NEAR(cruller::read_buffer<float>(buf[4]), exact, 1e-3, x, y, a);
  OCL_ASSERT_NEAR(cruller::read_buffer<float>(buf[5]), exact_one_weight, 1e-3, x, y, first_a);
}

MAKE_UTEST_FROM_FUNCTION(compiler_mix);
