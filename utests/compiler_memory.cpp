// Constant and local memory, narrow stores, pointers and their casts.
#include "compiler_support.hpp"

using namespace compiler_support;

static void compiler_memory_constant_tables() {
  create_kernel("compiler_memory", "constant_tables");
  check_each([](Word a, Word b) {
    const Word byte = word(std::array{-128, -1, 0, 1, 127}[a % 5]);
    const Word cell = std::array<Word, 6>{1, 0x8000, 3, 0xffff, 0, 0}[a % 2 * 3 + b % 3];
    const Word letter = std::array<Word, 7>{97, 9, 98, 127, 0, 99, 0}[b % 7];
    return fold_all(byte, {cell, b % 2 * 30 + 30, letter});
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_constant_tables);

static void compiler_memory_constant_structs() {
  create_kernel("compiler_memory", "constant_structs");
  check_each([](Word a, Word b) {
    constexpr int members[3][3] = {{-1, 3, -4}, {5, 6, 7}, {8, 0, 0}};
    return fold_all(word(members[a % 3][0]), {word(members[a % 3][1]), word(members[b % 3][2])});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_memory_constant_structs);

static void compiler_memory_constant_choice() {
  // The two arguments, and the file's own constant variables, may each count as one.
  if (device_info<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS) < 8) OCL_SKIP("needs 8 constant arguments");
  create_kernel("compiler_memory", "constant_choice");
  const Words in = cruller::random_bits<Word>(set_groups(4, 50));
  const Words tables[3] = {{11, 22, 33, 44}, cruller::random_bits<Word>(4), in};
  Words expected;
  for (const Word mine : in) expected.push_back(tables[mine % 3][mine >> 30]);
  OCL_CREATE_BUFFER_FROM(buf[2], tables[1]);
  check_kernel(in, expected, buf[2]);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_memory_constant_choice);

static void compiler_memory_constant_buffer() {
  create_kernel("compiler_memory", "constant_buffer");
  // Half of the limit leaves room for the file's own constant variables.
  const cl_ulong bytes = std::min<cl_ulong>(cruller::test_device().constant_memory / 2, 1 << 20);
  const Words table = cruller::random_bits<Word>(bytes / sizeof(Word));
  Words indices = cruller::random_bits<Word>(set_groups(4));
  indices.front() = 0;
  indices.back() = word(table.size() - 1);
  Words expected;
  for (Word& index : indices) expected.push_back(table[index %= word(table.size())]);
  OCL_CREATE_BUFFER_FROM(buf[2], table);
  check_kernel(indices, expected, buf[2]);
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_constant_buffer);

static void compiler_memory_local_variables() {
  create_kernel("compiler_memory", "local_variables");
  check_each_group([](Words& values, Word) {
    const Word first = values[0];
    std::reverse(values.begin(), values.end());
    for (Word& value : values) value = fold_all(first, {value >> 24, value & 0xffff, ~value});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_memory_local_variables);

static void compiler_memory_local_arguments() {
  create_kernel("compiler_memory", "local_arguments");
  // With an odd size, the driver has to pad the first argument to align the second.
  const Words in = cruller::random_bits<Word>(set_groups(1, 37));
  Words expected = in;
  pass_round(expected, 1);
  for (Word& value : expected) value = fold_all(value & 0xff, {value + 3, value >> 16});
  using cruller::LocalBytes;
  check_kernel(in, expected, LocalBytes{in.size()}, LocalBytes{16 * in.size()}, LocalBytes{2 * in.size()});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_memory_local_arguments);

static void compiler_memory_local_choice() {
  create_kernel("compiler_memory", "local_choice");
  check_each_group([](Words& values, Word) {
    pass_round(values, 1);
    for (Word& value : values) value = value & 1 ? fold(value, ~value) : fold(~value, value);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_local_choice);

static void compiler_memory_local_large() {
  create_kernel("compiler_memory", "local_large");
  set_groups(1);
  // An eighth is left for the driver's own use; a work-item makes at most 1000 turns.
  const Word count =
      word(std::min<cl_ulong>(cruller::test_device().local_memory / 8 * 7 / 4, 1000 * locals[0]));
  const Words in = cruller::random_bits<Word>(count);
  check_kernel(in, Words(in.rbegin(), in.rend()), cruller::LocalBytes{count * sizeof(Word)}, count);
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_local_large);

template <class T>
static void check_narrow_stores() {
  const auto in = cruller::random_bits<T>(set_groups(10));
  const std::vector<T> before = opposite_of(in);
  std::vector<T> expected;
  for (std::size_t i = 0; i < in.size(); ++i) expected.push_back(in[i] & 3 ? in[i] : before[i]);
  OCL_ASSERT_EQUAL(run_kernel(in, before), expected, in);
}

static void compiler_memory_stores_uchar() {
  create_kernel("compiler_memory", "stores_uchar");
  check_narrow_stores<cl_uchar>();
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_memory_stores_uchar);

static void compiler_memory_stores_ushort() {
  create_kernel("compiler_memory", "stores_ushort");
  check_narrow_stores<cl_ushort>();
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_stores_ushort);

static void compiler_memory_cast_to_bytes() {
  create_kernel("compiler_memory", "cast_to_bytes");
  check_each([](Word a, Word b) {
    const Word added = reinterpret_cast<cl_uchar*>(&b)[a % 4];
    reinterpret_cast<cl_uchar*>(&a)[b % 4] = 0;
    return a + added;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_cast_to_bytes);

static void compiler_memory_cast_to_vectors() {
  create_kernel("compiler_memory", "cast_to_vectors");
  const Words in = cruller::random_bits<Word>(4 * set_groups(2));
  Words expected;
  for (std::size_t i = 0; i < in.size(); ++i) expected.push_back(in[i ^ 3]);
  check_kernel(in, expected);
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_cast_to_vectors);

static void compiler_memory_pointer_arithmetic() {
  create_kernel("compiler_memory", "pointer_arithmetic");
  const WordInputs in;
  const auto from_end = [count = word(in.a.size())](Word value) { return count - 1 - value % count; };
  Words expected;
  for (Word i = 0; i < in.a.size(); ++i) {
    const Word there = from_end(in.b[i]);
    expected.push_back(fold_all(in.a[there], {in.a[from_end(in.a[i])], there - i, word(there < i)}));
  }
  in.check(opposite_of(expected), expected);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_memory_pointer_arithmetic);

static void compiler_memory_pointer_as_integer() {
  create_kernel("compiler_memory", "pointer_as_integer");
  check_each([](Word a, Word b) { return a & 1 ? a : b; });
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_pointer_as_integer);

static void compiler_memory_pointer_choice() {
  create_kernel("compiler_memory", "pointer_choice");
  check_each([](Word a, Word b) { return a & 1 ? b - a : a - b; });
}
MAKE_UTEST_FROM_FUNCTION(compiler_memory_pointer_choice);

/// `pointee` is a case of the kernel's switch, whose type holds `size` words.
static void check_cast(const char* space, Word pointee, Word size) {
  create_kernel("compiler_memory", test_name({"cast_in", space}));
  const Words in = cruller::random_bits<Word>(set_groups(2));
  const Words table = cruller::random_bits<Word>(16);
  Words expected;
  for (const Word a : in) expected.push_back(table[(a % 2 + a / 2 % 3) * size + (a >> 8) % size]);
  OCL_CREATE_BUFFER_FROM(buf[2], table);
  check_kernel(in, expected, buf[2], pointee);
}

static const bool casts_added = [] {
  constexpr std::pair<const char*, Word> pointees[] = {{"struct", 3},
                                                       {"struct_of_array", 3},
                                                       {"struct_of_struct", 3},
                                                       {"union", 3},
                                                       {"array", 3},
                                                       {"uint2", 2},
                                                       {"uint3", 4},
                                                       {"uint4", 4}};
  for (const char* space : {"global", "constant", "local", "private"}) {
    for (Word pointee = 0; pointee < std::size(pointees); ++pointee) {
      const auto [name, size] = pointees[pointee];
      cruller::add_test(test_name({"compiler_memory_cast_through", name, space}),
                        [=] { check_cast(space, pointee, size); });
    }
  }
  return true;
}();
