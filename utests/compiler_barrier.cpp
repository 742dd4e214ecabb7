// Barriers in loops and under uniform conditions. Each reference works on one whole group at a time.
#include <numeric>

#include "compiler_support.hpp"

using namespace compiler_support;

static void compiler_barrier_straight() {
  create_kernel("compiler_barrier", "straight");
  check_each_group([](Words& values, Word) { pass_round(values, 33); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_barrier_straight);

static void compiler_barrier_largest_group() {
  create_kernel("compiler_barrier", "straight");
  check_each_group([](Words& values, Word) { pass_round(values, 33); },
                   cruller::test_device().max_work_group_size);
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_largest_group);

static void compiler_barrier_global_fence() {
  create_kernel("compiler_barrier", "global_fence");
  check_each_group([](Words& values, Word) {
    std::reverse(values.begin(), values.end());
    for (Word& value : values) ++value;
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_barrier_global_fence);

static void compiler_barrier_both_fences() {
  create_kernel("compiler_barrier", "both_fences");
  check_each_group([](Words& values, Word) {
    pass_round(values, 1);
    for (Word& value : values) value = fold(value, ~value);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_both_fences);

static void compiler_barrier_tree_sum() {
  create_kernel("compiler_barrier", "tree_sum");
  check_each_group([](Words& values, Word) {
    values.assign(values.size(), std::accumulate(values.begin(), values.end(), 0U));
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_barrier_tree_sum);

static void compiler_barrier_prefix_sum() {
  create_kernel("compiler_barrier", "prefix_sum");
  check_each_group(
      [](Words& values, Word) { std::partial_sum(values.begin(), values.end(), values.begin()); });
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_prefix_sum);

static void compiler_barrier_nested_loops() {
  create_kernel("compiler_barrier", "nested_loops");
  check_each_group([](Words& values, Word group) {
    for (Word outer = 0; outer < group; ++outer) {
      pass_round(values, outer);
      for (Word i = 0; i < values.size(); ++i) values[i] = fold(values[i], i);
    }
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_nested_loops);

static void compiler_barrier_break_and_continue() {
  create_kernel("compiler_barrier", "break_and_continue");
  check_each_group([](Words& values, Word group) {
    pass_round(values, 1);
    for (Word turn = 0; turn < group; ++turn) {
      for (Word i = 0; i < values.size() && turn % 2 == 0; ++i) values[i] += i;
      pass_round(values, turn % 2 == 0 ? 8 : 1);
    }
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_break_and_continue);

static void compiler_barrier_uniform_branches() {
  create_kernel("compiler_barrier", "uniform_branches");
  check_each_group([](Words& values, Word group) {
    pass_round(values, std::array{1U, 40U, 0U}[group % 3]);
    for (Word& value : values) value = std::array{value + 1, ~value, value}[group % 3];
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_barrier_uniform_branches);

static void compiler_barrier_uniform_switch() {
  create_kernel("compiler_barrier", "uniform_switch");
  check_each_group(
      [](Words& values, Word group) { pass_round(values, std::array{3U, 50U, 2U, 0U, 50U, 50U}.at(group)); });
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_uniform_switch);

static void compiler_barrier_uniform_return() {
  create_kernel("compiler_barrier", "uniform_return");
  check_each_group([](Words& values, Word group) {
    if (group % 3 == 0) return;
    pass_round(values, 1);
    if (group % 3 == 1) return;
    const Words next = values;
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += next[(i + 1) % next.size()];
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_uniform_return);

static void compiler_barrier_condition_from_memory() {
  create_kernel("compiler_barrier", "condition_from_memory");
  check_each_group(
      [](Words& values, Word group) { pass_round(values, 3 * (values.back() % 4 + group % 2)); });
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_condition_from_memory);

static void compiler_barrier_after_divergence() {
  create_kernel("compiler_barrier", "after_divergence");
  check_each_group([](Words& values, Word) {
    pass_round(values, 3 * 45);
    for (Word& value : values) {
      for (int turn = 0; turn < 3; ++turn) {
        for (Word step = value % 16; step != 0;) value = fold(value, step--);
      }
      if (value % 2 == 0) value = ~value;
    }
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_barrier_after_divergence);

static void compiler_barrier_private_data_survives() {
  create_kernel("compiler_barrier", "private_data_survives");
  check_each_group([](Words& values, Word) {
    const Words own = values;
    pass_round(values, 1);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Word element = values[i] % 5 == own[i] % 5 ? values[i] : own[i] * (values[i] % 5 + 1);
      values[i] = fold_all(element, {byte_of(own[i], 2), own[i] & 1});
    }
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_barrier_private_data_survives);

static void compiler_barrier_three_dimensions() {
  create_kernel("compiler_barrier", "three_dimensions");
  const Words in = cruller::random_bits<Word>(set_range({1, 1, 2}, {7, 3, 5}));
  Words expected(in.rbegin(), in.rend());
  pass_round(expected, in.size() / 2);  // Each of the two groups reverses its own half.
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER_FROM(buf[1], opposite_of(expected));
  OCL_SET_ARGS(buf[0], buf[1], cruller::LocalBytes{in.size() / 2 * sizeof(Word)});
  OCL_NDRANGE(3);
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[1]), expected);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_barrier_three_dimensions);

static void compiler_barrier_with_scope() {
  create_kernel("compiler_barrier", "with_scope", modern_language());
  check_each_group([](Words& values, Word) {
    std::reverse(values.begin(), values.end());
    pass_round(values, 1);
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_barrier_with_scope);

static void check_barriers_in(const GroupShape& shape) {
  create_kernel("compiler_barrier", "any_shape");
  const Words in = cruller::random_bits<Word>(shape.set_pair());
  const std::size_t size = in.size() / 2;
  require_local_memory(size * sizeof(Word) + kernel_info<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE));
  Words expected;
  for (const Word* group : {in.data(), in.data() + size}) {
    Words sums(size);
    std::partial_sum(group, group + size, sums.begin());
    for (std::size_t i = 0; i < size; ++i) expected.push_back(fold(group[i], sums[size - 1 - i]));
  }
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER_FROM(buf[1], opposite_of(expected));
  OCL_SET_ARGS(buf[0], buf[1], cruller::LocalBytes{size * sizeof(Word)});
  OCL_NDRANGE(shape.dimensions);
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[1]), expected);
}

static const bool barrier_shapes_added = [] {
  for (const GroupShape& shape : group_shapes)
    cruller::add_test(test_name({"compiler_barrier", shape.name}), [&shape] { check_barriers_in(shape); });
  return true;
}();
