// Runs the table rows on a driver, sound or with a planted fault.
#include <gmock/gmock.h>

#include <filesystem>

#include "base/text.hpp"
#include "functions.hpp"
#include "opencl/discovery.hpp"
#include "platform/files.hpp"
#include "suites/rows/pack.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// A fault that adds a statement after a case's call. Its arguments are a, b and c, and its result is r.
std::string after(const std::string& name, const std::string& statement, const std::string& conditions = {}) {
  return format("replace \"/* {0} */\" \"{1} /* {0} */\" {2}\n", name, statement, conditions);
}

Outcome run_rows(Words names, const std::string& faults) {
  names.emplace_back("-j1");
  return utest_run(names, planted(faults));
}

TEST(Rows, AMutationSampleIsCaught) {
  const Outcome outcome =
      run_command({source_path("scripts/mutate-builtins.sh"), "4", "1", binary_path(".")});
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  for (const char* kind : {"corner", "literal", "window"})
    EXPECT_THAT(outcome.out, HasSubstr(format("caught 4 of 4 {} faults", kind)));
}

TEST(Rows, EachKindOfCheckFindsItsFault) {
  const Words guilty{
      "math/modf/float3_local",        "geometric/cross/float4_float4",     "literal/abs/int4",
      "memory/vstore3/short3_private", "memory/vstore_half2/float2_global", "memory/vload4/int4_constant",
      "math/native_exp/float",         "common/mix/float2_float2_float"};
  Words names = guilty;
  names.insert(names.end(), {"memory/vstorea_half3/float3_global", "integer/abs/int4"});
  const Outcome outcome = run_rows(
      names, after(guilty[0], "*p = fabs(*p);") + after(guilty[1], "r.w = 1e-30f;") +
                 after(guilty[2], "r.z += 1;") +
                 after(guilty[3], "if (i % 4 == 0) base[3 * offset + 3] = 0;") +
                 after(guilty[4], "if (a.y == 65520) vstore_half_rtz(a.y, 2 * offset + 1, base);") +
                 after(guilty[5], "r = vload4(offset, base - i % 5 % 4);") +
                 after(guilty[6], "r = as_float(0xcdcdcdcd);") + after(guilty[7], "if (c == 1) r.y = NAN;") +
                 after(names[8], "vstore_half(0.0f, 4 * offset + 3, base);"));
  EXPECT_THAT(outcome.with(Status::fail), ::testing::UnorderedElementsAreArray(guilty));
  EXPECT_THAT(outcome[guilty[0]].message, HasSubstr("stored"));
  EXPECT_THAT(outcome[guilty[3]].message, HasSubstr("belongs to no result"));
  EXPECT_THAT(outcome[guilty[6]].message, HasSubstr("which was there before"));
  EXPECT_THAT(outcome[names[9]].accuracy->bound, 0);
}

TEST(Rows, AFaultForOneLiteralOrARepeatedVariableIsFound) {
  const Words guilty{"literal/rotate/uint_uint_2nd", "literal/rotate/uint_uint_2nd_as_1st"};
  const Outcome outcome =
      run_rows({guilty[0], guilty[1], "literal/rotate/uint_uint_1st", "integer/rotate/uint_uint"},
               "replace \"rotate(\" \"ROTATE(\"\n"
               "prepend \"#define ROTATE(x, n) (__builtin_constant_p(n) && (n) == 32 ? 0 : rotate(x, n))\"\n"
               "replace \"ROTATE(a, a)\" \"a\"");
  EXPECT_THAT(outcome.with(Status::fail), ::testing::UnorderedElementsAreArray(guilty)) << outcome.out;
  EXPECT_THAT(outcome[guilty[0]].message, HasSubstr(", 32 (0x00000020))"));
}

TEST(Rows, AnUnoptimisedCaseIsBuiltWithoutTheOptimiser) {
  // Only an optimiser knows that the variable is constant.
  const Outcome outcome =
      run_rows({"unoptimised/popcount/*", "integer/popcount/int"},
               R"(replace "/* " "int one = 1; if (!__builtin_constant_p(one)) r = ~r; /* ")");
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre(::testing::StartsWith("unoptimised/")));
}

TEST(Rows, ADenseInputShowsANarrowFaultInOneLane) {
  const Words names{"math/fabs/float3", "math/modf/double4_global", "memory/vstore_half2/float2_global",
                    "geometric/normalize/float2", "math/fabs/float"};
  const auto within = [](const char* value, const char* start, const char* width) {
    return format("if ({0} >= {1} && {0} < {1} + {2}) ", value, start, width);
  };
  const Outcome outcome = run_rows(
      names,
      after(names[0], within("a.z", "-0x1.4cp-100f", "0x1p-110f") + "r.z = 0;") +
          after(names[1], within("a.y", "10.3", "0.008") + "(*p).y += 1;") +
          after(names[2], within("a.y", "1000.3f", "0.5f") + "vstore_half(0.0f, 2 * offset + 1, base);") +
          after(names[3], within("a.y", "0x1.4cp10f", "0x1p6f") + "r.y = -r.y;"));
  EXPECT_THAT(outcome.with(Status::pass), ElementsAre(names[4]));
  EXPECT_EQ(outcome[names[0]].cause, Cause::parse("wrong value; inputs: -tiny; lanes: 2; results: zero"));
  EXPECT_THAT(outcome[names[0]].message, HasSubstr("in lane 2"));
  EXPECT_THAT(outcome[names[1]].message, HasSubstr("in lane 1, the stored result"));
  for (const std::string& name : {names[2], names[3]})
    EXPECT_THAT(outcome[name].cause->values("lanes"), ElementsAre("1"));
}

TEST(Rows, ABuildErrorOrACrashFailsOnlyItsCase) {
  const Outcome outcome = run_rows({"integer/clz/int", "integer/clz/int2", "integer/clz/int3"},
                                   after("integer/clz/int", "nonsense;") + "crash source=clz/int3");
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre("integer/clz/int"));
  EXPECT_THAT(outcome["integer/clz/int"].message, HasSubstr("nonsense"));
  EXPECT_THAT(outcome.with(Status::crash), ElementsAre("integer/clz/int3"));
  EXPECT_THAT(outcome.with(Status::pass), ElementsAre("integer/clz/int2"));
}

TEST(Rows, ACaseThatFailsOnlyInCompanyNamesIt) {
  const std::string fault = after("integer/clz/int2", "r.x += 1;", "source=clz/int4");
  const Outcome outcome = run_rows({"integer/clz/int2", "integer/clz/int3", "integer/clz/int4"}, fault);
  ASSERT_THAT(outcome.with(Status::fail), ElementsAre("integer/clz/int2"));
  const Words company = outcome["integer/clz/int2"].fails_with;
  EXPECT_THAT(company, ElementsAre("integer/clz/int2", "integer/clz/int4"));
  EXPECT_EQ(run_rows(company, fault).code, 1);
}

TEST(Rows, ACaseIsNotBlamedForWhatAGuiltyNeighbourDoesToIt) {
  const Words names{"integer/popcount/char2", "integer/popcount/char4"};
  // The store lands among the results of whichever case comes first in the kernel.
  const std::string fault = after(names[1], "r.x += 1; if (i == 63) out[128] = 77;");
  EXPECT_THAT(run_rows(names, fault).with(Status::fail), ElementsAre(names[1]));
}

TEST(Rows, AGlitchIsReportedOnceAsFlaky) {
  for (const char* glitch : {"error -5", "lose"}) {
    const Scratch scratch;
    const Outcome outcome = run_rows({"integer/clz/int2", "integer/clz/int3", "integer/clz/int4"},
                                     format("{} once=\"{}/once\"", glitch, scratch.folder()));
    EXPECT_EQ(std::ranges::count_if(outcome.run.results, &Result::flaky), 1) << outcome.out;
    EXPECT_EQ(std::ranges::count_if(outcome.run.results, fails_run), 1) << outcome.out;
  }
}

TEST(Rows, AWriteBeforeTheFirstResultIsBlamedOnItsCase) {
  const Words names{"integer/popcount/char2", "integer/popcount/char4"};
  const Outcome outcome = run_rows(names, after(names[1], "if (i == 0) out[127] = 0;"));
  ASSERT_THAT(outcome.with(Status::fail), ElementsAre(names[1]));
  EXPECT_EQ(outcome[names[1]].cause, Cause(FailureKind::invalid_access));
}

TEST(Rows, ACauseNamesTheInputsTheResultsAndTheLanesUnderAnySeed) {
  const Words names{"math/fabs/float4", "math/fdim/float2_float2", "integer/abs/int2"};
  // The last fault is one that only some seeds meet, in ever other classes of input.
  const std::string faults = after(names[0], "if (a.z == 0) r.z = -0.0f;") +
                             after(names[1], "r = isnan(b) ? 1 : r;") +
                             after(names[2], "r += as_uint2(a % 61 == 17);");
  const auto causes = [&](const char* seed) {
    Words arguments = names;
    arguments.insert(arguments.end(), {"--seed", seed});
    const Outcome outcome = run_rows(arguments, faults);
    Words texts;
    for (const std::string& name : names) texts.push_back(outcome[name].cause.value_or(Cause()).text());
    return texts;
  };
  const Words first = causes("1");
  EXPECT_THAT(first, ElementsAre("wrong value; inputs: +0, -0; lanes: 2; results: sign of zero",
                                 "wrong value; input 2 alone: NaN; lanes: all; results: not NaN",
                                 HasSubstr("off by one")));
  EXPECT_EQ(causes("77"), first);
}

TEST(Rows, ACustomaryResultThatIsMissedGivesANote) {
  const Words names{"operator/add/int2_int2", "operator/subtract/int2_int2"};
  const Outcome outcome = run_rows(names, after(names[0], "r = add_sat(a, b);"));
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome[names[0]].note, HasSubstr("expects an overflow to wrap"));
  EXPECT_EQ(outcome[names[1]].note, "");
}

TEST(Rows, ABoundOfOurOwnIsLabelled) {
  const Words names{"common/mix/double2_double2_double2", "common/mix/double4_double4_double4"};
  const Outcome outcome = run_rows(names, after(names[0], "r = a;"));
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre(names[0]));
  for (const std::string& name : names) EXPECT_THAT(outcome[name].message, HasSubstr("Cruller's own bound"));
}

TEST(Rows, TheRelaxedTableBindsOnlyTheLanguageThatItIsFor) {
  const std::string name = "math/exp/float";
  const std::string fault = after(name, "r *= 1.001f;");
  EXPECT_EQ(run_rows({name, "--build-options=-cl-fast-relaxed-math -cl-std=CL1.2"}, fault).code, 0);
  if (choose_device({}).newest_language().empty()) GTEST_SKIP() << "needs OpenCL C 2.0";
  EXPECT_EQ(run_rows({name, "--build-options=-cl-fast-relaxed-math"}, fault).code, 1);
  const std::string only_in_1_x = after(name, "if (__OPENCL_C_VERSION__ < 200) r = 0;");
  EXPECT_EQ(run_rows({name, "--build-options=-cl-fast-relaxed-math"}, only_in_1_x).code, 0);
}

TEST(Rows, ACaseThatDoesNotFitASmallDeviceIsSkipped) {
  Device device = choose_device({});
  device.local_memory = device.constant_memory = 1024;
  const auto require_room = [&](const std::string& name, int width) {
    const auto function = std::make_shared<rows::TestedFunction>(rows::function_named(name));
    rows::PackLimit(device).require_room(
        {function, std::make_shared<rows::Inputs>(default_inputs(*function, 1)), width, 1});
  };
  EXPECT_THROW(require_room("memory/vstore16/int16_local", 16), Skip);
  EXPECT_THROW(require_room("memory/vload16/int16_constant", 16), Skip);
  EXPECT_NO_THROW(require_room("memory/vstore2/char2_local", 2));
}

TEST(Rows, NoPackGivesEachCaseAKernel) {
  const Outcome outcome =
      run_rows({"--no-pack", "integer/clz/int2", "integer/clz/int4"}, "lose kernel=sweep1");
  EXPECT_THAT(outcome["integer/clz/int2"].status, Status::pass);
  // Alone it has the first kernel, so it needs the other case to fail.
  EXPECT_THAT(outcome["integer/clz/int4"].fails_with, ElementsAre("integer/clz/int2", "integer/clz/int4"));
}

TEST(Rows, AnEndlessLoopIsGivenUpLongBeforeTheTimeout) {
  const Words names{"math/fmod/float_float", "math/fmod/float2_float2"};
  const Outcome outcome =
      run_rows(names, after(names[0], "while (a == 1 && ((volatile global uchar*)out)[0] != 0) {}"));
  EXPECT_THAT(outcome.with(Status::timeout), ElementsAre(names[0]));
  EXPECT_THAT(outcome[names[0]].message, HasSubstr("given up"));
  EXPECT_THAT(outcome.with(Status::pass), ElementsAre(names[1]));
}

TEST(Rows, TheBuildOptionsLoosenTheVerdict) {
  const std::string name = "math/atan/float";
  const std::string fault = after(name, "r *= 1.0001f;");
  EXPECT_EQ(run_rows({name}, fault).code, 1);
  const Outcome relaxed = run_rows({name, "--build-options=-cl-fast-relaxed-math"}, fault);
  EXPECT_EQ(relaxed.code, 0) << relaxed.out;
  EXPECT_GT(relaxed[name].accuracy->max_error, 800);
}

TEST(Rows, ADeviceGainsNothingByDenyingWhatIsMandatory) {
  Device device = choose_device({});
  device.extensions = {"cl_khr_fp16", "cl_khr_fp64"};
  device.embedded = false;
  device.half_config = CL_FP_DENORM;
  device.float_config = device.double_config = 0;
  const rows::FloatRules float_rules(device, BuildOptions());
  EXPECT_TRUE(float_rules.of(Scalar::f32).flushes);
  EXPECT_FALSE(float_rules.of(Scalar::f64).flushes);
  EXPECT_FALSE(float_rules.of(Scalar::f32).lacks_infinities);
  EXPECT_EQ(float_rules.of(Scalar::f32).rounding, Rounding::nearest_even);

  const rows::FloatRules with_option(device, BuildOptions("-cl-denorms-are-zero"));
  EXPECT_TRUE(with_option.of(Scalar::f64).flushes);
  EXPECT_FALSE(with_option.of(Scalar::f16).flushes);
}

TEST(Rows, AReproducerIsSmallAndConfirmed) {
  const Scratch scratch;
  const std::string name = "integer/mad_sat/int3_int3_int3";
  run_rows({name, "--repro", scratch.folder()}, after(name, "if (i > 0 && a.y == INT_MAX) r.y = 5;"));
  Words programs;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.folder())) {
    if (entry.path().extension() == ".c") programs.push_back(read_text(entry.path()));
  }
  ASSERT_EQ(programs.size(), 1);
  EXPECT_THAT(programs[0], HasSubstr("mad_sat(2147483647"));
}

TEST(Rows, AUsersOwnRowRuns) {
  const Outcome sound = run_suite("tests/own_row", {});
  EXPECT_THAT(sound.with(Status::pass), UnorderedElementsAre("mine/softplus/float", "mine/softplus/float4"))
      << sound.out;
  EXPECT_EQ(run_suite("tests/own_row", {"-j1"}, planted("replace \"log1p(\" \"log(1 + \"")).code, 1);
}

TEST(Rows, ABuildErrorIsPlacedInTheUsersFileOnlyIfItIsThere) {
  const auto log_of = [](const std::string& source) {
    const Scratch scratch;
    scratch.write("softplus.cl", source);
    const std::string name = "mine/softplus/float";
    return run_suite("tests/own_row", {name}, {"OCL_KERNEL_PATH=" + scratch.folder()})[name].message;
  };
  EXPECT_THAT(log_of("float softplus(float x) {\n  return y; }\n"), HasSubstr("softplus.cl:2:"));
  EXPECT_THAT(log_of("float softplsu(float x) {\n  return x; }\n"),
              ::testing::AllOf(HasSubstr("calls the row's function"),
                               ::testing::Not(::testing::ContainsRegex("softplus.cl:[3-9]"))));
}

/// Faults at one input each, none of them special but the first and the last.
void expect_single_faults_found(const std::string& device_faults) {
  const auto name = [](const std::string& width) {
    return replace_all("integer/mad_sat/uchar#_uchar#_uchar#", "#", width);
  };
  const auto fault = [&](const std::string& width, const std::string& lane, int a, int b, int c) {
    // Only in the kernels of the stream, which are the only ones to share a program.
    return after(name(width),
                 format("if (a{0} == {1} && b{0} == {2} && c{0} == {3}) r{0} ^= 1;", lane, a, b, c),
                 "source=sweep1");
  };
  const Outcome outcome = run_rows({"--exhaustive", name(""), name("2"), name("3"), name("4"), name("8")},
                                   device_faults + fault("2", ".x", 0, 0, 0) + fault("3", ".z", 0, 97, 43) +
                                       fault("4", ".w", 255, 255, 255));
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre(name("2"), name("3"), name("4")));
  for (const Result& result : outcome.run.results) {
    EXPECT_TRUE(result.accuracy->all_inputs);
    EXPECT_EQ(result.accuracy->checked, 1 << 24);
    EXPECT_EQ(result.accuracy->wrong, result.status == Status::fail ? 1 : 0);
  }
  EXPECT_THAT(
      outcome[name("3")].accuracy->wrong_ranges,
      ElementsAre("mad_sat(0 (0x00), 97 (0x61), 43 (0x2b)) to mad_sat(0 (0x00), 97 (0x61), 43 (0x2b))"));
  EXPECT_THAT(outcome[name("8")].accuracy->wrong_ranges, IsEmpty());
}

TEST(Exhaustive, FindsAFaultAtOneInput) { expect_single_faults_found(""); }
TEST(Exhaustive, FindsAFaultAtOneInputWithoutSubDevices) {
  expect_single_faults_found("error -30 at=clCreateSubDevices\n");
}
TEST(Exhaustive, BlamesNoCaseForSubDevicesThatFail) {
  expect_single_faults_found("error -33 at=clCreateContext skip=1\n");
}
TEST(Exhaustive, FindsAFaultAtOneInputBehindALink) { expect_single_faults_found("hide cpu\n"); }
TEST(Exhaustive, DoesNotTrustABrokenComparisonOnTheDevice) {
  expect_single_faults_found("hide cpu\nlose kernel=mark_difference\n");
}

/// No case with fewer than 2^32 inputs has its inputs written by the device.
TEST(Exhaustive, FindsTheFirstAndTheLastInputThatTheDeviceCountedOut) {
  const std::string name = "operator/bitwise_not/uint16";
  const std::string fault = after(name, "r ^= as_uint16(a == 0 || a == 0x9e3779b9 || a == UINT_MAX);");
  const Result result = run_rows({"--exhaustive", name}, "hide cpu\n" + fault)[name];
  EXPECT_EQ(result.accuracy->wrong, 3);
  EXPECT_THAT(result.accuracy->wrong_ranges,
              ElementsAre(HasSubstr("(0x00000000)"), HasSubstr("(0x9e3779b9)"), HasSubstr("(0xffffffff)")));
}

TEST(Exhaustive, WritesTheInputsItselfIfTheDeviceDoesNot) {
  const std::string name = "operator/bitwise_not/uint16";
  // Only the host's own writing meets this error, which spares the test the other 2^32 inputs.
  const Result result =
      run_rows({"--exhaustive", name},
               "hide cpu\nlose kernel=count_up skip=3\nerror -5 at=clEnqueueWriteBuffer")[name];
  EXPECT_THAT(result.message, ::testing::StartsWith("clEnqueueWriteBuffer gave"));
}

TEST(Exhaustive, DoesNotSwallowAnErrorOfTheKernelUnderTest) {
  const Scratch scratch;
  const Words names{"--exhaustive", "integer/mad_sat/uchar2_uchar2_uchar2",
                    "integer/mad_sat/uchar4_uchar4_uchar4"};
  const Outcome outcome =
      run_rows(names, format("error -5 kernel=sweep1 once=\"{}/once\"", scratch.folder()));
  EXPECT_EQ(std::ranges::count_if(outcome.run.results, &Result::flaky), 1) << outcome.out;
}

TEST(Exhaustive, CountsEveryWrongInputWithAScalarBesideVectors) {
  const std::string name = "integer/max/uchar3_uchar";
  const Outcome outcome = run_rows({"--exhaustive", name}, after(name, "if (b >= 200) r ^= (uchar)1;"));
  EXPECT_EQ(outcome[name].accuracy->checked, 65536);
  EXPECT_EQ(outcome[name].accuracy->wrong, 56 * 256);
}

TEST(Exhaustive, FindsAFaultAtOneInputOfAFunctionThatMixesLanes) {
  const Words names{"relational/any/char3", "relational/all/char3"};
  const Outcome outcome = run_rows({"--exhaustive", names[0], names[1]},
                                   after(names[0], "if (a.x == 91 && a.y == -77 && a.z == 35) r = 0;"));
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre(names[0]));
  EXPECT_THAT(
      outcome[names[0]].message,
      HasSubstr("1 of all 16777216 inputs is wrong, such as any({91 (0x5b), -77 (0xb3), 35 (0x23)})"));
}

TEST(Exhaustive, SamplesAWideCaseDensely) {
  const std::string name = "integer/abs/long";
  const std::string fault = after(name, "if ((ulong)a % 1000003 == 777777) r = 0;");
  EXPECT_EQ(run_rows({name}, fault).code, 0);
  const Result result = run_rows({"--exhaustive", name}, fault)[name];
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_FALSE(result.accuracy->all_inputs);
  EXPECT_GT(result.accuracy->checked, 1 << 24);
}

}  // namespace
}  // namespace cruller::testing
