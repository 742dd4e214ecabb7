// The pairs on the compiler and the work-item machinery must notice a faulty driver.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/command.hpp"

namespace cruller::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

/// A miscompilation, imitated by an edit of the kernel's source.
struct Miscompilation {
  const char* pair;
  const char* right;
  const char* wrong;
  const char* message = "elements are wrong";  ///< Or a part of the cause.
};

/// Miscompilations that are planted together, and whose pairs need much the same of the device.
struct Topics {
  const char* name;
  std::vector<Miscompilation> miscompilations;
};

void PrintTo(const Topics& topics, std::ostream* out) { *out << topics.name; }

const Topics all_topics[] = {
    {"Core",
     {{"compiler_branch_unordered_floats", "!(x < y)", "x >= y"},
      {"compiler_loop_value_of_last_turn", "current <= a >> 2", "current <= b >> 2"},
      {"compiler_call_narrow_types", "int widen(char c", "int widen(uchar c"},
      {"compiler_aggregate_write_member", "mine->lanes.y = value >> 24",
       "mine->lanes.yz = (uchar2)(value >> 24)"},
      {"compiler_swizzle_write_lanes_char", "v.s01 = v.s10;", "v.s0 = v.s1; v.s1 = v.s0;"},
      {"compiler_argument_narrow_scalars", "ushort us, uchar uc, int i", "ushort us, char uc, int i"},
      {"compiler_memory_stores_uchar", "if (in[i] & 3) out[i] = in[i];", "out[i] = in[i] & 3 ? in[i] : 0;"},
      {"compiler_work_item_offset_2d", "2, get_global_id(d)", "2, from_offset(d)", "wrong"},
      {"compiler_barrier_straight", "pass_round(shared, in[get_global_id(0)], 33)",
       "(shared[get_local_id(0)] = in[get_global_id(0)], shared[(get_local_id(0) + 33) % "
       "get_local_size(0)])"},
      {"compiler_async_scatter_uchar", "near, n, stride, 0)", "near, n - 1, stride, 0)"},
      {"compiler_atomic_add_global_uint", "return FETCH(_add);", "return FETCH(_add) + operand;",
       "more often"},
      {"compiler_atomic_xchg_global_uint", "XCHG: return EXCHANGE(cell, operand);", "XCHG: return operand;",
       "never stored"},
      {"compiler_atomic_c11_cmpxchg_local_uint", "if (seen != comparand) return seen;", "return comparand;",
       "no order"},
      {"compiler_atomic_atom_inc_local_int", "JOIN(LEGACY, _inc)(cell)", "JOIN(LEGACY, _add)(cell, (T)2)",
       "no order"},
      {"compiler_atomic_c11_xchg_global_double", "JOIN(as_, FLOAT)(operand))",
       "(float)JOIN(as_, FLOAT)(operand))", "no order"},
      {"compiler_atomic_c11_device_or_local_uint", "STORE(cells + i,",
       "if (operation != OR) STORE(cells + i,", "no order"},
      {"compiler_atomic_c11_seq_cst_flag", "if (!was_set)", "if (!was_set && round != 1)"},
      {"compiler_macro_float", "= values[i];", "= i == 13 ? 0.693147f : values[i];", "M_LN2_F is"},
      {"compiler_macro_ilogb", "= FP_ILOGB0;", "= FP_ILOGB0 ^ 1;", "ilogb(0) is not"},
      {"compiler_printf_integer_widths", "[%-5d]", "[%5d]", "missing"},
      {"operator/add_assign/char4_char", "r += b", "r.xyz += b", "wrong"},
      {"operator/shift_left_assign/uchar_uchar", "r <<= b", "r <<= b & 7", "wrong"},
      {"operator/post_increment/long3_private", "(*p)++", "++*p", "wrong"},
      {"operator/pre_decrement/ushort_private", "--*p", "*p - 1", "wrong"},
      {"operator/plus/float2", "= +(a)", "= a + 0", "wrong"},
      {"compiler_argument_small_structs",
       "*(global Type*)out =", "if (sizeof(Type) != 7) *(global Type*)out =", "size 7"},
      {"compiler_argument_narrow_members", "address % __alignof__", "(address + 2) % __alignof__",
       "alignment"},
      {"compiler_memory_cast_through_struct_local", "(space uint*)pointer)[index]",
       "(space uint*)pointer)[index / 2]"},
      {"compiler_barrier_group_largest", "fold(value, shared[size - 1 - mine])",
       "fold(value, shared[(uchar)(size - 1 - mine)])"},
      {"compiler_untaken_barrier_in_switch", "case 1: value = ~value;", "case 1: value = -value;"},
      {"compiler_idiom_shifts_uint", "b >> (BITS - 5)", "a >> (BITS - 5)", "parts: funnel shift;"},
      {"compiler_limit_local_argument", "shared[i] = in[i]; ", "shared[i] = in[i % 4096]; "},
      {"compiler_limit_constant_buffer", "table[indices[get_global_id(0)]]",
       "table[indices[get_global_id(0)] % 8192]"},
      {"compiler_limit_private_512", "mine[j] = in[i] + j", "mine[j] = in[i % 256] + j"},
      {"compiler_limit_argument_count", "out[n] = VALUE_OF", "out[n % 64] = VALUE_OF"},
      {"compiler_printf_rules_float2", "case number: printf(",
       "case number: if (number == 12) value *= 2; printf(", "parts: all digits, extremes, hexadecimal"},
      {"compiler_macro_language_1_2", "EXPANDED(NAMES)", "EXPANDED(0 * NAMES)", "__OPENCL_VERSION__"}}},
    {"FloatAtomics",
     {{"compiler_atomic_c11_sub_local_float", "SUB: return FETCH(_sub)", "SUB: return FETCH(_add)",
       "no order"}}},
    {"OptionalAddressSpaces",
     {{"compiler_atomic_c11_initial_values", "ATOMIC_VAR_INIT(0x12345678u)", "ATOMIC_VAR_INIT(0)"},
      {"compiler_generic_fence_flags", "get_fence(spaces[value % 3])", "CLK_IMAGE_MEM_FENCE"},
      {"compiler_generic_load_and_store", "triple(spaces[value % 3])", "triple(spaces[value % 3 & 2])"},
      {"compiler_program_scope_static_in_function", "*running_sum() += *in", "*running_sum() = *in"}}},
    {"WorkGroupFunctions",
     {{"compiler_collective_work_group_scan_exclusive_int", "_scan_exclusive_max", "_scan_inclusive_max",
       "result 3"}}},
    {"SubGroupFunctions",
     {{"compiler_collective_sub_group_broadcast_long", "_broadcast)(b,", "_broadcast)((int)b,", "result 2"},
      {"compiler_collective_sub_group_shuffles_ulong", "sub_group_shuffle(a,", "sub_group_shuffle((uint)a,",
       "result 1"},
      {"compiler_collective_sub_group_relative_shuffles_char", "sub_group_shuffle_down",
       "sub_group_shuffle_up", "result 2"},
      {"compiler_collective_sub_group_rotations_float", "(c, (int)WORK_GROUP, CLUSTER)",
       "(c, (int)WORK_GROUP, 2)", "result 3"},
      {"compiler_collective_sub_group_broadcast_vectors_int", "GROUP_SIZE).sf", "GROUP_SIZE).se", "result 3"},
      {"compiler_collective_sub_group_non_uniform_reduce_mul_uint", "CALL(form, _mul, b)",
       "CALL(form, _max, b)", "result 2"},
      {"compiler_collective_sub_group_clustered_reduce_bitwise_uint", "CALL(form, _xor, c)",
       "CALL(form, _or, c)", "result 3"},
      {"compiler_collective_sub_group_clustered_reduce_logical_int", "_logical_and, a", "_and, a",
       "result 1"},
      {"compiler_collective_sub_group_all_equal_ulong", "all_equal(c)", "all_equal((uint)c)", "result 3"},
      {"compiler_collective_sub_group_non_uniform_vote", "sub_group_elect() != 0", "MEMBER == 0",
       "result 3"}}},
};

class EachTopic : public ::testing::TestWithParam<Topics> {};

TEST_P(EachTopic, NoticesAMiscompilation) {
  Words pairs;
  std::string faults;
  for (const Miscompilation& each : GetParam().miscompilations) {
    pairs.emplace_back(each.pair);
    faults += format("replace \"{}\" \"{}\"\n", each.right, each.wrong);
  }
  pairs.emplace_back("--in-process");
  const Outcome sound = utest_run(pairs);
  const Outcome faulty = utest_run(pairs, planted(faults));
  std::string untried;
  for (const Miscompilation& each : GetParam().miscompilations) {
    SCOPED_TRACE(each.pair);
    if (sound[each.pair].status == Status::skip) {
      untried += format("{} {}\n", each.pair, sound[each.pair].message);
      continue;
    }
    const Result& result = faulty[each.pair];
    EXPECT_EQ(sound[each.pair].status, Status::pass);
    EXPECT_EQ(result.status, Status::fail);
    EXPECT_THAT(result.message + result.cause.value_or(Cause()).text(), HasSubstr(each.message));
  }
  if (!untried.empty()) GTEST_SKIP() << untried;
}

INSTANTIATE_TEST_SUITE_P(CompilerPairs, EachTopic, ::testing::ValuesIn(all_topics),
                         [](const auto& each) { return each.param.name; });

TEST(CompilerPairs, OnlyTheUnoptimisedOnesAreBuiltSo) {
  const Words names{"compiler_loop_euclid", "compiler_loop_euclid_unoptimised",
                    "compiler_loop_negative_step"};
  Words arguments = names;
  arguments.emplace_back("-j1");
  // A build error names the options.
  const Outcome outcome = utest_run(arguments, planted("error -11 at=clBuildProgram"));
  for (const std::string& name : names)
    EXPECT_EQ(outcome[name].message.contains("-cl-opt-disable"), name.ends_with("_unoptimised")) << name;
}

TEST(CompilerPairs, NonePassesWhenLaunchesAreLost) {
  Words topics;
  for (const char* topic : {"branch", "loop", "call", "aggregate", "swizzle", "argument", "memory",
                            "work_item", "barrier", "async", "atomic", "printf", "collective", "macro",
                            "generic", "program_scope", "idiom", "limit", "untaken"}) {
    topics.push_back(format("compiler_{}_*", topic));
  }
  // A worker would be replaced after each of the failures.
  topics.emplace_back("--in-process");
  const Outcome outcome = utest_run(topics, planted("lose"));
  EXPECT_THAT(outcome.with(Status::pass), IsEmpty());
  EXPECT_GT(outcome.with(Status::fail).size(), 400);
  for (const std::string& name : outcome.with(Status::skip))
    EXPECT_THAT(outcome[name].message, StartsWith("needs"));
}

TEST(GeometricRows, PrescribeTheSignOfZeroOnlyForNormalize) {
  const Words names{"geometric/normalize/float2", "geometric/fast_normalize/float2"};
  const Outcome outcome = utest_run(names, planted(R"fault(replace "normalize(a)" "normalize(a) + 0")fault"));
  EXPECT_EQ(outcome[names[0]].status, Status::fail);
  EXPECT_EQ(outcome[names[1]].status, Status::pass);
}

TEST(CompilerPairs, SkipWithTheMissingCapability) {
  const Outcome outcome =
      utest_run({"compiler_atomic_min_global_long"}, planted("hide cl_khr_int64_extended_atomics"));
  EXPECT_THAT(outcome.with(Status::skip), Contains("compiler_atomic_min_global_long"));
  EXPECT_THAT(outcome["compiler_atomic_min_global_long"].message, HasSubstr("cl_khr_int64_extended_atomics"));
}

}  // namespace
}  // namespace cruller::testing
