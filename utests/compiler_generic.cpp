// The generic address space. A work-item's input, modulo 3, picks private, local or global memory.
#include <cstring>

#include "compiler_support.hpp"

using namespace compiler_support;

static void create_generic_kernel(const char* name) {
  OCL_REQUIRE("__opencl_c_generic_address_space");
  create_kernel("compiler_generic", name, modern_language());
}

/// What the word in the picked space holds at first.
static Word picked_word(Word value) { return value + 1 + value % 3; }

static void compiler_generic_load_and_store() {
  create_generic_kernel("load_and_store");
  check_each_group([](Words& values, Word) {
    for (Word& value : values) {
      Word words[3] = {value + 1, value + 2, value + 3};
      words[value % 3] *= 3;
      value = fold_all(words[0], {words[1], words[2]});
    }
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_generic_load_and_store);

static void compiler_generic_to_named_space() {
  create_generic_kernel("to_named_space");
  check_each_group(
      [](Words& values, Word) { std::transform(values.begin(), values.end(), values.begin(), picked_word); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_generic_to_named_space);

static void compiler_generic_fence_flags() {
  create_generic_kernel("fence_flags");
  const Words in = cruller::random_bits<Word>(set_groups(1));
  check_kernel(in, in, cruller::LocalBytes{in.size() * sizeof(Word)});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_generic_fence_flags);

static void compiler_generic_explicit_casts() {
  create_generic_kernel("explicit_casts");
  check_each_group([](Words& values, Word) {
    for (Word& value : values) value = picked_word(value) + (value % 3 == 2 ? 10 : 0);
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_generic_explicit_casts);

static void compiler_generic_comparisons() {
  create_generic_kernel("comparisons");
  check_each_group([](Words& values, Word) {
    for (Word& value : values) value = word(value % 3 == (value >> 4) % 3) + (value & 0x100 ? 2 : 4);
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_generic_comparisons);

static void compiler_generic_built_in_results() {
  create_generic_kernel("built_in_results");
  check_each_group([](Words& values, Word) {
    for (Word& value : values) {
      Word words[3] = {};
      words[value % 3] = word(std::bit_width(value >> (8 + value % 16) | 1));
      value = fold_all(words[0], {words[1], words[2]});
    }
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_generic_built_in_results);

static void compiler_generic_vector_loads() {
  create_generic_kernel("vector_loads");
  check_each_group([](Words& values, Word) {
    for (Word& value : values) {
      value = picked_word(value);
      std::memcpy(reinterpret_cast<cl_uchar*>(&value) + 2, &value, 2);
    }
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_generic_vector_loads);

static void compiler_generic_atomics() {
  create_generic_kernel("atomics");
  const Words in = cruller::random_bits<Word>(set_groups(1));
  Words sums(2);
  for (const Word value : in) sums[1 - value % 2] += value;
  OCL_ASSERT_EQUAL(run_kernel(in, Words(2)), sums);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_generic_atomics);
