#include "utest_helper.hpp"

using cruller::Half;

// Only the embedded profile may flush denormal halves here, so on it they are left out.
static bool is_judged(Half value) { return !cruller::test_device().embedded || (value.bits & 0x7c00) != 0; }

template <class Out, class In>
static std::vector<Out> run_half_kernel(const char* name, const std::vector<In>& in) {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_half_load_store", name);
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER(buf[1], 0, in.size() * sizeof(Out), nullptr);
  OCL_SET_ARGS(buf[0], buf[1]);
  globals[0] = in.size();
  locals[0] = cruller::group_size_up_to(16);
  OCL_NDRANGE(1);
  return cruller::read_buffer<Out>(buf[1]);
}

static void compiler_vload_half() {
  std::vector<Half> in;
  std::vector<float> expected;
  for (uint32_t bits = 0; bits <= 0xffff; ++bits) {
    const Half value{static_cast<uint16_t>(bits)};
    in.push_back(is_judged(value) ? value : Half{});
    expected.push_back(to_float(in.back()));
  }
  OCL_ASSERT_EQUAL(run_half_kernel<float>("compiler_vload_half", in), expected, in);
}

// Every half, the tie with its successor, and the floats on either side of that tie.
static void compiler_vstore_half() {
  std::vector<float> in{INFINITY, -INFINITY, NAN, 0x1p16f, -0x1p16f, 0x1.fffffep127f, 0.0f, -0.0f};
  for (uint16_t bits = 0; bits < 0x7c00; ++bits) {
    if (!is_judged({bits})) continue;
    const float value = to_float(Half{bits});
    const float successor = bits == 0x7bff ? 0x1p16f : to_float(Half{static_cast<uint16_t>(bits + 1)});
    const float tie = (value + successor) / 2;
    for (const float near : {value, std::nextafter(tie, 0.0f), tie, std::nextafter(tie, INFINITY)}) {
      in.push_back(near);
      in.push_back(-near);
    }
  }
  in.resize((in.size() + 15) / 16 * 16);

  const bool to_nearest = (cruller::test_device().float_config & CL_FP_ROUND_TO_NEAREST) != 0;
  std::vector<Half> expected;
  expected.reserve(in.size());
  for (const float value : in) {
    expected.push_back(cruller::to_half(
        value, to_nearest ? cruller::Rounding::nearest_even : cruller::Rounding::toward_zero));
  }
  OCL_ASSERT_EQUAL(run_half_kernel<Half>("compiler_vstore_half", in), expected, in);
}

MAKE_UTEST_FROM_FUNCTION(compiler_vload_half);
MAKE_UTEST_FROM_FUNCTION(compiler_vstore_half);
