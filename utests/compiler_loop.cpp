// Loops that neighbouring work-items leave at different turns.
#include <bit>
#include <numeric>

#include "compiler_support.hpp"

using namespace compiler_support;

/// The digest of the numbers from `first` up to, but without, `last`.
static Word fold_range(Word digest, Word first, Word last) {
  return first < last ? fold_range(fold(digest, first), first + 1, last) : digest;
}

static void compiler_loop_divergent_count() {
  create_kernel("compiler_loop", "divergent_count");
  check_each([](Word a, Word b) { return fold_range(b, 0, a % 37); });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_divergent_count);

static void compiler_loop_do_while() {
  create_kernel("compiler_loop", "do_while");
  check_each([](Word a, Word) {
    const std::string digits = std::to_string(a);
    const Word count = word(digits.size());
    return fold(count, word(std::accumulate(digits.begin(), digits.end(), 0)) - count * '0');
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_do_while);

static void compiler_loop_break_and_continue() {
  create_kernel("compiler_loop", "break_and_continue");
  check_each([](Word a, Word b) {
    const Word both = a & b;
    const Word below_first = ~both & (both - 1);
    return fold(word(std::countr_zero(both)), word(std::popcount(a & below_first)));
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_loop_break_and_continue);

static void compiler_loop_triangular_nest() {
  create_kernel("compiler_loop", "triangular_nest");
  check_each([](Word a, Word b) {
    Word turns = 0;
    for (Word i = 0; i < a % 9; ++i) {
      const Word rows = std::min(i, b % 8);
      turns += rows * (2 * i + 1 - rows) / 2;
    }
    return turns;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_triangular_nest);

static void compiler_loop_return_from_nest() {
  create_kernel("compiler_loop", "return_from_nest");
  check_each([](Word a, Word b) { return word(std::countr_zero(a & b)); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_loop_return_from_nest);

static void compiler_loop_rotating_variables() {
  create_kernel("compiler_loop", "rotating_variables");
  check_each([](Word a, Word b) {
    Words values{a, b, a ^ b};
    pass_round(values, (a + b) % 11);
    return fold_all(values[0], {values[1], values[2]});
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_rotating_variables);

static void compiler_loop_value_of_last_turn() {
  create_kernel("compiler_loop", "value_of_last_turn");
  check_each([](Word a, Word) {
    Word last = 4;
    while (last <= a / 4) last = 3 * last + 1;
    return fold(last / 3, last);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_value_of_last_turn);

static void compiler_loop_wrapping_counter() {
  create_kernel("compiler_loop", "wrapping_counter");
  check_each([](Word a, Word b) {
    const auto sum_below = [](Word n) { return n * (n - 1) / 2; };
    return sum_below(b % 256) - sum_below(a % 256) + (b % 256 < a % 256 ? sum_below(256) : 0);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_wrapping_counter);

static void compiler_loop_negative_step() {
  create_kernel("compiler_loop", "negative_step");
  check_each([](Word a, Word b) {
    const int first = as_signed(a % 64) - 20;
    const int step = as_signed(b % 5) + 1;
    const int turns = (first + 29) / step + 1;
    return word(turns * first - step * turns * (turns - 1) / 2);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_negative_step);

static void compiler_loop_wrapping_sum() {
  create_kernel("compiler_loop", "wrapping_sum");
  check_each([](Word a, Word b) {
    const Word n = b % 50;
    return n * a * a + a * n * (n - 1) + (n - 1) * n * (2 * n - 1) / 6;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_wrapping_sum);

static void compiler_loop_euclid() {
  create_kernel("compiler_loop", "euclid");
  check_each([](Word a, Word b) { return std::gcd(a, b); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_loop_euclid);

static void compiler_loop_unroll_remainder() {
  create_kernel("compiler_loop", "unroll_remainder");
  check_each([](Word a, Word b) { return fold_range(a, a % 5, b % 19); });
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_unroll_remainder);

static void compiler_loop_vector_accumulator() {
  create_kernel("compiler_loop", "vector_accumulator");
  check_each([](Word a, Word b) {
    Words lanes{a, b, ~a, ~b};
    for (Word turn = 0; turn < a % 7; ++turn) lanes[(turn + 1) % 4] += (b >> turn & 1) * turn;
    pass_round(lanes, a % 7);
    return fold_all(lanes[0], {lanes[1], lanes[2], lanes[3]});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_loop_vector_accumulator);

static void compiler_loop_carried_through_memory() {
  constexpr Word length = 41;
  create_kernel("compiler_loop", "carried_through_memory");
  Words distances(set_groups(2));
  for (std::size_t i = 0; i < distances.size(); ++i) distances[i] = word(i % (length + 1));
  const Words before = cruller::random_bits<Word>(distances.size() * length);
  Words expected = before;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Word distance = distances[i / length];
    if (i % length >= distance) expected[i] += expected[i - distance];
  }
  OCL_ASSERT_EQUAL(run_kernel(distances, before, length), expected);
}
MAKE_UTEST_FROM_FUNCTION(compiler_loop_carried_through_memory);

static void compiler_loop_in_uniform_switch() {
  create_kernel("compiler_loop", "in_uniform_switch");
  for (const Word width : {2U, 3U, 4U, 8U, 16U}) {
    const Words in = cruller::random_bits<Word>(width * set_groups(4, 16));
    check_kernel(in, opposite_of(in), width);
  }
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_loop_in_uniform_switch);
