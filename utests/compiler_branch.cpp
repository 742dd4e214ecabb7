// Branches, `switch`, `goto` and early returns, with neighbouring work-items on different paths.
#include "compiler_support.hpp"

using namespace compiler_support;

static void compiler_branch_if_chain() {
  create_kernel("compiler_branch", "if_chain");
  check_each([](Word a, Word b) -> Word {
    const bool less = as_signed(a) < as_signed(b);
    if (a < b) return less ? fold(a, 1) : a ^ b;
    if (a > b) return less ? fold(b, 2) : a - b;
    return 3;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_if_chain);

static void compiler_branch_nested_ifs() {
  create_kernel("compiler_branch", "nested_ifs");
  check_each([](Word a, Word b) {
    static const Words paths[8] = {{}, {1, 5}, {7, 8}, {1, 3, 5}, {}, {1, 4, 5}, {6}, {1, 2, 3, 5}};
    return fold(fold_all(b, paths[a & 7]), 9);
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_branch_nested_ifs);

static void compiler_branch_short_circuit() {
  create_kernel("compiler_branch", "short_circuit");
  check_each([](Word a, Word b) {
    const Word last = (a & 4) == 0;
    if ((a & 1) == 0) return fold_all(b, {1, 3, last});
    return a & 2 ? fold_all(b, {1, 2, 1}) : fold_all(b, {1, 2, 3, last});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_branch_short_circuit);

static void compiler_branch_conditional_operator() {
  create_kernel("compiler_branch", "conditional_operator");
  check_each([](Word a, Word b) {
    if (a & 1) return fold_all(a, {a + 1, b});
    return b & 1 ? fold_all(a, {a, b + 5}) : fold_all(b - 1, {a, b - 1});
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_conditional_operator);

static void compiler_branch_bool_across_blocks() {
  create_kernel("compiler_branch", "bool_across_blocks");
  check_each([](Word a, Word b) {
    constexpr Word next[2][4] = {{1, 1, 2, 2}, {1, 1, 0, 2}};
    Word state = word(a < b) | (a >> 7 & 2);
    for (Word turn = 0; turn < b % 4; ++turn) state = next[a >> turn & 1][state];
    return state;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_bool_across_blocks);

static void compiler_branch_guarded_division() {
  create_kernel("compiler_branch", "guarded_division");
  check_each([](Word a, Word b) {
    if (b == 0 || (a == 0x80000000 && b == 0xffffffff)) return a;
    return fold(word(as_signed(a) / as_signed(b)), word(as_signed(a) % as_signed(b)));
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_guarded_division);

static void compiler_branch_unordered_floats() {
  create_kernel("compiler_branch", "unordered_floats");
  require_infinity_and_nan();
  check_each([](Word a, Word b) {
    const Word x = a & 3;  // The kernel's values rise with their index, and the last is NaN.
    const Word y = b & 3;
    if (x == 3 || y == 3) return fold_all(0, {1, 3});
    if (x == y) return fold_all(0, {1, 2});
    return x < y ? fold_all(0, {3, 4}) : fold_all(0, {1, 2, 3, 4});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_branch_unordered_floats);

static void compiler_branch_dense_switch() {
  create_kernel("compiler_branch", "dense_switch");
  check_each([](Word a, Word b) {
    return std::array{b + 17, b * 3, ~b, b >> 3, b ^ a, b ^ a, b, b << 9, 0 - b, b}[a % 10];
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_dense_switch);

static void compiler_branch_sparse_switch() {
  create_kernel("compiler_branch", "sparse_switch");
  check_each([](Word a, Word b) {
    constexpr std::array labels{CL_INT_MIN, -128, -2, -1, 0, 128, 0xffff, CL_INT_MAX};
    const auto* found =
        std::find(labels.begin(), labels.end(), b & 1 ? as_signed(a) : static_cast<cl_char>(a));
    return found == labels.end() ? 0 : word(found - labels.begin() + 1);
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_branch_sparse_switch);

static void compiler_branch_long_switch() {
  OCL_REQUIRE(cruller::Scalar::i64);
  create_kernel("compiler_branch", "long_switch");
  check_each([](Word a, Word b) {
    constexpr Word halves[7][2] = {{0, 0},     {0, 1},          {1, 0},           {0, ~0U},
                                   {~0U, ~0U}, {0x80000000, 0}, {0x7fffffff, ~0U}};
    for (Word label = 0; label < 7; ++label) {
      if (a == halves[label][0] && b == halves[label][1]) return label + 1;
    }
    return 0U;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_long_switch);

static void compiler_branch_fall_through() {
  create_kernel("compiler_branch", "fall_through");
  check_each([](Word a, Word b) {
    static const Words paths[8] = {{2, 3, 4}, {6}, {4}, {3, 4}, {3, 4}, {1, 2, 3, 4}, {3, 4}, {5, 6}};
    return fold_all(b, paths[a & 7]);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_fall_through);

static void compiler_branch_switch_in_loop() {
  create_kernel("compiler_branch", "switch_in_loop");
  check_each([](Word a, Word b) {
    for (Word digit = 0; digit < 16; ++digit, a /= 4) {
      if (a % 4 == 3 && digit >= 8) return b;
      if (a % 4 == 2 && b % 2 == 0) b = fold((b + 3) * 5, 2 * digit);
      if (a % 2 == 1) b = fold(b, 2 * digit);
    }
    return ~b;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_switch_in_loop);

static void compiler_branch_crossed_gotos() {
  create_kernel("compiler_branch", "crossed_gotos");
  check_each([](Word a, Word b) {
    return a & 1 ? fold_all(b, {3, a & 4 ? 2U : 4U}) : fold_all(b, {1, a & 2 ? 4U : 2U});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_branch_crossed_gotos);

static void compiler_branch_backward_goto() {
  create_kernel("compiler_branch", "backward_goto");
  check_each([](Word a, Word b) {
    b = fold(b, a % 4);
    for (a /= 4; a % 4 != 0; a /= 4) b = fold(a % 4 == 2 ? ~b : b, a % 4);
    return b;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_backward_goto);

static void compiler_branch_goto_out_of_loops() {
  create_kernel("compiler_branch", "goto_out_of_loops");
  check_each([](Word a, Word b) {
    Word pair = 0;
    while (pair < 64 && (a >> pair / 8 * 4 ^ b >> pair % 8 * 4) % 16 != 0) ++pair;
    return pair;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_goto_out_of_loops);

static void compiler_branch_early_return() {
  create_kernel("compiler_branch", "early_return");
  const WordInputs in;
  const Words before = cruller::random_bits<Word>(in.a.size());
  Words expected = before;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Word sum = before[i] + in.b[i];
    if (in.a[i] % 4 == 0) expected[i] = sum ^ in.a[i];
    if (in.a[i] % 4 == 2) expected[i] = in.b[i] & 1 ? sum : sum * 3 ^ in.a[i];
  }
  in.check(before, expected);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_branch_early_return);

static void compiler_branch_guarded_store() {
  create_kernel("compiler_branch", "guarded_store");
  const WordInputs in;
  const Words before = cruller::random_bits<Word>(in.a.size());
  Words expected = before;
  for (std::size_t even = 0; even < expected.size(); even += 2) {
    const std::size_t writer = even + in.a[even] % 2;
    if (writer < expected.size()) expected[even] = in.b[writer];
  }
  in.check(before, expected);
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_guarded_store);

static void compiler_branch_uniform_and_divergent() {
  create_kernel("compiler_branch", "uniform_and_divergent");
  WordInputs in;
  Words expected;
  for (std::size_t i = 0; i < in.a.size(); ++i) {
    const std::size_t group = i / locals[0];
    const Word start = in.b[group] = word(group / 2);
    const Word other_arm = in.a[i] & 2 ? word(13 - group % 2 * 2) : start;
    expected.push_back(start & 1 ? start + in.a[i] % 2 * 7 : other_arm);
  }
  in.check(opposite_of(expected), expected);
}
MAKE_UTEST_FROM_FUNCTION(compiler_branch_uniform_and_divergent);
