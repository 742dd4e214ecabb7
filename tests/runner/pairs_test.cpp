// What the harness does for a pair without being asked, and the model pairs under planted faults.
#include "base/text.hpp"
#include "model/json.hpp"
#include "runner/probe.hpp"

namespace cruller::testing {
namespace {

TEST(Pairs, SoundOnesPassInOneWorker) {
  const Outcome outcome = probe_run({"-j1", "pass_*", "skip*"});
  EXPECT_EQ(outcome.code, 0) << outcome.out;
  EXPECT_EQ(outcome["pass_named_in_latin1_\uFFFD"].status, Status::pass);
  EXPECT_THAT(outcome.with(Status::skip), ElementsAre("skip_extension", "skipped_for_a_typo"));
  EXPECT_THAT(outcome["skipped_for_a_typo"].message,
              HasSubstr("The device has cl_khr_byte_addressable_store"));
  EXPECT_EQ(outcome["skip_extension"].message, "needs cl_no_such_extension");
  EXPECT_LT(outcome["pass_floods"].output.size(), 20000U);
  EXPECT_EQ(outcome["pass_sets_rounding"].output, "");
}

TEST(Pairs, EachFailureNamesItsCause) {
  const std::map<std::string, Words> causes{
      {"fail_assertion", {"1 + 1 == 3 is false", "pairs.cpp:"}},
      {"fail_with_message", {"my words\n1 > 2 is false"}},
      {"fail_converted_number", {"got      3 ", "required 3.5 "}},
      {"fail_lane", {"1 of 4", "[1].s1 for scale = 20 "}},
      {"fail_api_error", {"CL_INVALID_BUFFER_SIZE"}},
      {"fail_unwritten",
       {"16 of 16", "-842150451 (0xcdcdcdcd), which was there before", "required 0 (0x00000000)"}},
      {"fail_past_end", {"past the end of a buffer of 64 bytes, from byte 64", "pairs.cpp:"}},
      {"fail_before_start", {"before the start", "from byte -4"}},
      {"fail_past_end_of_released", {"past the end"}},
      {"fail_past_end_then_skip", {"past the end"}},
      {"fail_copy_past_end", {"past the end"}},
      {"fail_missing_file", {"cannot find probe_missing.cl", "probes/kernels"}},
      {"fail_broken_file", {"CL_BUILD_PROGRAM_FAILURE", "probe_broken.cl:2", "undeclared_name"}},
      {"fail_map_slot", {"slot 16 is out of range"}},
      {"fail_create_slot", {"slot 16 is out of range"}},
      {"fail_empty_range", {"no work-item"}},
      {"fail_uneven_range", {"CL_INVALID_WORK_GROUP_SIZE", "global size 15, local size 4"}},
      {"fail_one_ulp_too_many", {"within 2.5 ulp", "3 ulp off"}},
      {"fail_sign_of_zero", {"got      -0 (0x80000000)"}}};
  const Outcome outcome = probe_run({"fail_*"});
  EXPECT_EQ(outcome.code, 1);
  for (const Result& result : outcome.run.results)
    EXPECT_TRUE(result.status == Status::fail && !result.flaky) << result.name;
  for (const auto& [name, parts] : causes) {
    for (const std::string& part : parts) EXPECT_THAT(outcome[name].message, HasSubstr(part)) << name;
  }
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("probe_run"), HasSubstr(" fail_assertion\n"), Not(HasSubstr("\x1b"))));
}

TEST(Pairs, AFailureInAHelperNamesTheTestsOwnLine) {
  const Words names{"compiler_barrier_global_fence", "compiler_mix"};
  const Outcome outcome = utest_run(names, planted("lose"));
  EXPECT_THAT(outcome[names[0]].message,
              ::testing::ContainsRegex("for the test at .*compiler_barrier.cpp:[1-9]"));
  EXPECT_THAT(outcome[names[1]].message,
              AllOf(HasSubstr("compiler_mix.cpp:"), Not(HasSubstr("for the test"))));
}

TEST(CallTable, NoCallChangesTheFloatingPointModes) {
  for (const char* mode : {"up", "flush", "x87"}) {
    for (const char* call : {"clCreateContext", "clBuildProgram", "clEnqueueNDRangeKernel"}) {
      const Outcome outcome =
          probe_run({"pass_keeps_float_modes"}, planted(format("float-mode {} at={}", mode, call)));
      EXPECT_EQ(outcome.code, 0) << mode << " at " << call << '\n' << outcome.out;
    }
  }
}

TEST(CallTable, ModesThatADriverLeavesDoNotReachTheReferences) {
  const std::string modes = "float-mode flush at=clCreateContext\nfloat-mode up at=clCreateContext\n";
  EXPECT_EQ(utest_run({"math/sqrt/double", "convert/convert_float/int"}, planted(modes)).code, 0);
  const std::string flushing =
      R"x(prepend "#define flushed_sqrt(x) (fabs(x) < 0x1p-1022 ? 0 * x : sqrt(x))")x";
  const Outcome outcome =
      utest_run({"math/sqrt/double"}, planted(modes + "replace sqrt( flushed_sqrt(\n" + flushing));
  EXPECT_THAT(outcome["math/sqrt/double"].message, HasSubstr("wrong"));
}

TEST(Pairs, InputsDependOnSeedAndNameAlone) {
  const std::string alone = probe_run({"pass_prints"})["pass_prints"].output;
  EXPECT_THAT(alone, HasSubstr("random "));
  EXPECT_EQ(probe_run({"-j1", "pass_fill", "pass_prints"})["pass_prints"].output, alone);
  EXPECT_NE(probe_run({"--seed=2", "pass_prints"})["pass_prints"].output, alone);
}

TEST(Pairs, KernelPathComesFirstAndTakesFilesAsWindowsSavesThem) {
  const Scratch scratch;
  scratch.write(
      "probe.cl",
      "\xef\xbb\xbf/*\r\n#include \"probe_broken.cl\"\r\n*/\r\n#include \"probe_value.h\"\r\n#include "
      "\"probe_value.h\" // again\r\n"
      "kernel void probe_fill(global int* out, int offset) { \\\r\n out[get_global_id(0)] = VALUE; }\r\n");
  scratch.write("probe_value.h", "\xef\xbb\xbf#pragma once\r\nenum { VALUE = 9 };\r\n");
  EXPECT_THAT(probe_run({"pass_fill"}, {"OCL_KERNEL_PATH=" + scratch.folder()})["pass_fill"].message,
              HasSubstr("got      9 "));
}

TEST(Pairs, UnderOclgrindAnInvalidAccessFailsTheTestThatMadeIt) {
  if (run_command({"sh", "-c", "command -v oclgrind"}).code != 0) GTEST_SKIP() << "needs oclgrind";
  const Scratch scratch;
  Outcome outcome =
      run_command({"oclgrind", binary_path("tests/probe_run"), "-j1", "--json", scratch.path("r.json"),
                   "pass_fill", "fail_past_end", "simulator_*", "packed/first/int0"});
  outcome.run = load_run(scratch.path("r.json"));
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre("fail_past_end", "simulator_sees_stray_read"));
  EXPECT_THAT(outcome["simulator_sees_stray_read"].message, HasSubstr("Invalid read of size 4"));
  EXPECT_EQ(outcome.with(Status::pass).size(), 2U);
}

TEST(Pairs, UnderOclgrindAReportFindsItsCaseThoughOthersFinishFirst) {
  if (run_command({"sh", "-c", "command -v oclgrind"}).code != 0) GTEST_SKIP() << "needs oclgrind";
  const Scratch scratch;
  Outcome outcome = run_command(
      {"oclgrind", binary_path("tests/probe_run"), "-j1", "--json", scratch.path("r.json"), "packed/first/*"},
      {"PROBE_REPORT=packed/first/int7"});
  outcome.run = load_run(scratch.path("r.json"));
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre("packed/first/int7"));
  EXPECT_TRUE(outcome.run.incidents.empty()) << outcome.out;
}

const Words subjects{"compiler_mix",
                     "compiler_upsample_int",
                     "compiler_int2float",
                     "compiler_float2int",
                     "compiler_vload_half",
                     "compiler_vstore_half",
                     "compiler_vector_uchar3_load_store",
                     "compiler_vector_uchar4_load_store"};

TEST(Subjects, PassAndFailWhenLaunchesAreLost) {
  EXPECT_EQ(utest_run(subjects).with(Status::pass).size(), subjects.size());
  EXPECT_EQ(utest_run(subjects, planted("lose")).with(Status::fail).size(), subjects.size());
}

TEST(Subjects, PassOnADeviceWithSmallWorkGroups) {
  Words arguments = subjects;
  arguments.emplace_back("-j1");
  EXPECT_EQ(utest_run(arguments, {"POCL_MAX_WORK_GROUP_SIZE=3"}).with(Status::pass).size(), subjects.size());
}

TEST(Subjects, EachFailsUnderASubtleFault) {
  const Outcome outcome = utest_run(subjects, planted(R"faults(
replace "mix(x[lane], y[lane], a[lane])" "a[lane] == 1 ? NAN : mix(x[lane], y[lane], a[lane])"
replace "upsample(hi[i], lo[i])" "hi[i] << 16 | (short)lo[i]"
replace "(float)in[i]" "convert_float_rtz(in[i])"
replace "(int)in[i]" "convert_int_rte(in[i])"
replace "vload_half(i, in)" "(fabs(vload_half(i, in)) == 0x1p-24f ? 0 : vload_half(i, in))"
replace "vstore_half(in[i]," "vstore_half(nextafter(in[i], 2 * in[i]),"
replace "vstore##n(value.vector, 2 * i, stored + shift)" "vstore##n(value.vector, 2 * i, stored + shift); if (n == 3) stored[shift + 6 * i + 3] = 0"
)faults"));
  EXPECT_THAT(outcome.with(Status::pass), ElementsAre("compiler_vector_uchar4_load_store"));
  for (const std::string& name : outcome.with(Status::fail))
    EXPECT_THAT(outcome[name].message, HasSubstr("elements are wrong"));
}

TEST(Subjects, SkipWhereTheDeviceLacksTheType) {
  const Outcome outcome = utest_run({"compiler_vector_double2_load_store"}, planted("hide cl_khr_fp64"));
  EXPECT_EQ(outcome.code, 77);
  EXPECT_EQ(outcome.run.results.at(0).status, Status::skip);
  EXPECT_EQ(outcome.run.results.at(0).message, "needs cl_khr_fp64");
}

}  // namespace
}  // namespace cruller::testing
