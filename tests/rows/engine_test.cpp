// Runs the table rows on a driver, sound or with a planted fault.
#include <gmock/gmock.h>

#include <filesystem>

#include "base/text.hpp"
#include "opencl/discovery.hpp"
#include "platform/files.hpp"
#include "suites/rows/rule.hpp"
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
      run_command({source_path("scripts/mutate-builtins.sh"), "10", "1", binary_path(".")});
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("caught 10 of 10"));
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
  EXPECT_THAT(outcome[guilty[6]].message, HasSubstr("no result was written"));
  EXPECT_THAT(outcome[names[9]].accuracy->bound, 0);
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

TEST(Rows, NoPackGivesEachCaseAKernel) {
  const Outcome outcome =
      run_rows({"--no-pack", "integer/clz/int2", "integer/clz/int4"}, "lose kernel=sweep1");
  EXPECT_THAT(outcome["integer/clz/int2"].status, Status::pass);
  EXPECT_TRUE(is_failure(outcome["integer/clz/int4"].status) || outcome["integer/clz/int4"].flaky);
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
  const rows::Licence licence(device, {});
  EXPECT_TRUE(licence.of(Scalar::f32).flushes);
  EXPECT_FALSE(licence.of(Scalar::f64).flushes);
  EXPECT_FALSE(licence.of(Scalar::f32).lacks_infinities);
  EXPECT_EQ(licence.of(Scalar::f32).rounding, Rounding::nearest_even);

  const rows::Licence with_option(device, "-cl-denorms-are-zero");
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

TEST(Exhaustive, BlamesNoCaseForInputsThatTheDeviceDidNotWrite) {
  const std::string name = "operator/bitwise_not/uint16";
  const Result result = run_rows({"--exhaustive", name}, "hide cpu\nlose kernel=count_up skip=3\n")[name];
  EXPECT_EQ(result.status, Status::pass) << result.message;
  EXPECT_TRUE(result.accuracy->all_inputs);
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

TEST(Exhaustive, FindsAFaultInOneLaneOfSuchAResult) {
  const std::string name = "convert/as_uchar3/uchar4";
  const Result result =
      run_rows({"--exhaustive", name}, after(name, "if (as_uint(a) == 0x9e3779b9) r.z = 0;"))[name];
  EXPECT_THAT(result.message, HasSubstr("1 of all 4294967296 inputs is wrong"));
  EXPECT_THAT(result.message, HasSubstr("158 (0x9e)}) in lane 2"));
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
