// Program-scope and static variables in the global address space.
#include <numeric>

#include "compiler_support.hpp"

using namespace compiler_support;

static void create_program_scope_kernel(const char* name) {
  OCL_REQUIRE("__opencl_c_program_scope_global_variables");
  create_kernel("compiler_program_scope", name, modern_language());
}

static void compiler_program_scope_initial_values() {
  create_program_scope_kernel("initial_values");
  check_each([](Word, Word b) { return fold_all(0, {word(std::array{2, -3, 5, 0}[b % 4]), word(-7), 10}); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_program_scope_initial_values);

static void compiler_program_scope_initial_pointers() {
  create_program_scope_kernel("initial_pointers");
  check_each([](Word a, Word b) { return 33 - a % 2 * 22 + 11 * (b % 3 + 1); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_program_scope_initial_pointers);

static void compiler_program_scope_shared_by_kernels() {
  create_program_scope_kernel("keep");
  const Words in = cruller::random_bits<Word>(set_groups(2 * usual_group_size, 1));
  OCL_CREATE_BUFFER_FROM(buf[2], in);
  OCL_SET_ARGS(buf[2]);
  OCL_NDRANGE(1);
  create_program_scope_kernel("recall");
  check_kernel(Words(1), Words(in.rbegin(), in.rend()));
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_program_scope_shared_by_kernels);

static void compiler_program_scope_static_in_function() {
  create_program_scope_kernel("add_to_static");
  set_groups(1, 1);
  Words sums = cruller::random_bits<Word>(5);
  OCL_CREATE_BUFFER_FROM(buf[0], sums);
  for (Word turn = 0; turn < sums.size(); ++turn) {
    OCL_SET_ARGS(buf[0], turn);
    OCL_NDRANGE(1);
  }
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[0]), sums);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_program_scope_static_in_function);

static void compiler_program_scope_atomic_counter() {
  create_program_scope_kernel("take_ticket");
  Words tickets = run_kernel(Words(1), Words(set_groups(8)));
  std::sort(tickets.begin(), tickets.end());
  Words expected(tickets.size());
  std::iota(expected.begin(), expected.end(), tickets[0]);
  OCL_ASSERT_EQUAL(tickets, expected);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_program_scope_atomic_counter);
