// Calls: how parameters and results travel, also where only some work-items make the call.
#include "compiler_support.hpp"

using namespace compiler_support;

static void compiler_call_divergent_chain() {
  create_kernel("compiler_call", "divergent_chain");
  check_each([](Word a, Word b) {
    if (a % 2 == 0) return (fold_all(a, {1, 1}) + fold(b, 1)) ^ a;
    return (b & 1 ? fold(a, 1) : fold_all(b, {1, 1})) ^ a;
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_call_divergent_chain);

static void compiler_call_aliased_pointers() {
  create_kernel("compiler_call", "aliased_pointers");
  check_each([](Word a, Word b) { return fold(b & 1 ? 4 * a : a + 2 * b, b); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_call_aliased_pointers);

static void compiler_call_narrow_types() {
  create_kernel("compiler_call", "narrow_types");
  check_each([](Word a, Word b) {
    const int signed_part = static_cast<cl_char>(a) + 5 * static_cast<cl_short>(a) + static_cast<cl_char>(b);
    return word(signed_part) + 3 * (b & 0xff) + 7 * (b & 0xffff) + (a >> 8 & 1);
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_call_narrow_types);

static void compiler_call_many_parameters() {
  create_kernel("compiler_call", "many_parameters");
  check_each([](Word a, Word b) {
    return fold_all(
        0, {a, b & 0xff, b, a & 0xffff, a + b, b >> 8, a & 0xff, ~a, ~b, byte_of(a, 1), b & 0xffff, a - b});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_call_many_parameters);

static void compiler_call_struct_by_value() {
  create_kernel("compiler_call", "struct_by_value");
  check_each([](Word a, Word b) {
    Word digest = (a & 0xff) << 8 | ((a + 2) & 0xff);
    for (Word i = 0; i < 5; ++i) digest = fold_all(digest, {a + i, i == b % 5 ? ~b : i == a % 5 ? b : a + i});
    return digest;
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_call_struct_by_value);

static void compiler_call_three_lane_result() {
  create_kernel("compiler_call", "three_lane_result");
  check_each([](Word a, Word b) {
    return a & 1 ? fold_all(b + 4, {a * b + 3, a + 5}) : fold_all(a * b + 1, {a + 2, b + 3});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_call_three_lane_result);

static void compiler_call_work_item_functions() {
  create_kernel("compiler_call", "work_item_functions");
  const Words in = cruller::random_bits<Word>(set_groups(3));
  Words expected = in;
  for (std::size_t i = 0; i < in.size(); ++i) expected[i] += word(i + i % locals[0] * 1000);
  check_kernel(in, expected);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_call_work_item_functions);

static void compiler_call_kernel_from_kernel() {
  create_kernel("compiler_call", "kernel_from_kernel");
  check_each([](Word a, Word b) {
    const Word first = b & 1 ? 5 : fold(5, a);
    return (a & 1 ? first : fold(first, b)) + 1;
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_call_kernel_from_kernel);
