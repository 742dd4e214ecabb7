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
  const char* message = "elements are wrong";
};

constexpr Miscompilation miscompilations[] = {
    {"compiler_branch_unordered_floats", "!(x < y)", "x >= y"},
    {"compiler_loop_value_of_last_turn", "current <= a >> 2", "current <= b >> 2"},
    {"compiler_call_narrow_types", "int widen(char c", "int widen(uchar c"},
    {"compiler_aggregate_write_member", "mine->lanes.y = value >> 24",
     "mine->lanes.yz = (uchar2)(value >> 24)"},
    {"compiler_swizzle_write_lanes_char", "v.s01 = v.s10;", "v.s0 = v.s1; v.s1 = v.s0;"},
    {"compiler_argument_narrow_scalars", "ushort us, uchar uc, int i", "ushort us, char uc, int i"},
    {"compiler_memory_stores_uchar", "if (in[i] & 3) out[i] = in[i];", "out[i] = in[i] & 3 ? in[i] : 0;"},
    {"compiler_work_item_offset_2d", "2, get_global_id(d)", "2, from_offset(d)", "get_global_id(0) gave"},
    {"compiler_barrier_straight", "pass_round(shared, in[get_global_id(0)], 33)",
     "(shared[get_local_id(0)] = in[get_global_id(0)], shared[(get_local_id(0) + 33) % get_local_size(0)])"},
    {"compiler_async_scatter_uchar", "shared, count, stride, 0)", "shared, count - 1, stride, 0)"},
    {"compiler_atomic_add_global_uint", "return FETCH(_add);", "return FETCH(_add) + operand;", "more often"},
    {"compiler_atomic_xchg_global_uint", "XCHG: return EXCHANGE(cell, operand);", "XCHG: return operand;",
     "never stored"},
    {"compiler_atomic_c11_cmpxchg_local_uint", "if (seen != comparand) return seen;", "return comparand;",
     "no order"},
    {"compiler_printf_integer_widths", "[%-5d]", "[%5d]", "printed:"},
    {"compiler_collective_work_group_scan_exclusive_int", "_scan_exclusive_max", "_scan_inclusive_max",
     "result 3"},
    {"compiler_collective_sub_group_broadcast_long", "(b, TEAM_SIZE - 1)", "((int)b, TEAM_SIZE - 1)",
     "result 2"},
    {"compiler_generic_load_and_store", "triple(spaces[value % 3])", "triple(spaces[value % 3 & 2])"},
    {"compiler_program_scope_static_in_function", "*running_sum() += *in", "*running_sum() = *in"},
};

TEST(CompilerPairs, EachTopicNoticesAMiscompilation) {
  Words pairs;
  std::string faults;
  for (const Miscompilation& each : miscompilations) {
    pairs.emplace_back(each.pair);
    faults += format("replace \"{}\" \"{}\"\n", each.right, each.wrong);
  }
  const Outcome sound = utest_run(pairs);
  const Outcome faulty = utest_run(pairs, planted(faults));
  for (const Miscompilation& each : miscompilations) {
    SCOPED_TRACE(each.pair);
    if (sound[each.pair].status == Status::skip) {
      EXPECT_THAT(sound[each.pair].message, StartsWith("needs"));
      continue;
    }
    EXPECT_EQ(sound[each.pair].status, Status::pass);
    EXPECT_EQ(faulty[each.pair].status, Status::fail);
    EXPECT_THAT(faulty[each.pair].message, HasSubstr(each.message));
  }
}

TEST(CompilerPairs, NonePassesWhenLaunchesAreLost) {
  Words topics;
  for (const char* topic :
       {"branch", "loop", "call", "aggregate", "swizzle", "argument", "memory", "work_item", "barrier",
        "async", "atomic", "printf", "collective", "generic", "program_scope"}) {
    topics.push_back(format("compiler_{}_*", topic));
  }
  const Outcome outcome = utest_run(topics, planted("lose"));
  EXPECT_THAT(outcome.with(Status::pass), IsEmpty());
  EXPECT_GT(outcome.with(Status::fail).size(), 400);
  for (const std::string& name : outcome.with(Status::skip))
    EXPECT_THAT(outcome[name].message, StartsWith("needs"));
}

TEST(CompilerPairs, SkipWithTheMissingCapability) {
  const Outcome outcome =
      utest_run({"compiler_atomic_min_global_long"}, planted("hide cl_khr_int64_extended_atomics"));
  EXPECT_THAT(outcome.with(Status::skip), Contains("compiler_atomic_min_global_long"));
  EXPECT_THAT(outcome["compiler_atomic_min_global_long"].message, HasSubstr("cl_khr_int64_extended_atomics"));
}

}  // namespace
}  // namespace cruller::testing
