// What the first hours with a new driver need.
#include <csignal>
#include <set>

#include "base/text.hpp"
#include "model/names.hpp"
#include "platform/process.hpp"
#include "runner/probe.hpp"

namespace cruller::testing {
namespace {

TEST(Smoke, TakesAFewCasesOfEveryGroupWhateverTheSeed) {
  const auto listed = [](Words arguments) {
    arguments.insert(arguments.begin(), {binary_path("utests/utest_run"), "--list"});
    return split(run_command(arguments).out);
  };
  const auto groups = [](const Words& names) {
    std::set<std::string> all;
    for (const std::string& name : names) all.emplace(group_of(name));
    return all;
  };
  const Words sample = listed({"--smoke"});
  EXPECT_EQ(groups(sample), groups(listed({})));
  EXPECT_LT(sample.size(), 150U);
  EXPECT_EQ(listed({"--smoke", "--seed=7"}), sample);
}

TEST(FailFast, StopsAtTheFirstUnexpectedResultOnly) {
  const Scratch scratch;
  const std::string known = scratch.write("known.txt", "packed/first/int0 fail\n");
  const Outcome outcome = probe_run({"-j1", "--fail-fast", "--baseline", known, "packed/*"},
                                    {"PROBE_FAIL=packed/first/int0 packed/second/int0"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.run.results.size(), 40U);
  EXPECT_THAT(outcome.out, HasSubstr("--fail-fast\n    20 cases did not run"));
}

TEST(Repeat, CatchesAFailureThatTheFirstRoundMisses) {
  const Scratch scratch;
  const auto rare = [&](const std::string& name) {
    return planted(format("lose later=\"{0}.first\" once=\"{0}.once\"", scratch.path(name)));
  };
  EXPECT_EQ(probe_run({"pass_fill"}, rare("single")).code, 0);
  const Outcome outcome = probe_run({"pass_fill", "--repeat=3"}, rare("repeated"));
  EXPECT_EQ(outcome.code, 1);
  EXPECT_TRUE(outcome["pass_fill"].flaky);
  EXPECT_THAT(outcome["pass_fill"].message, HasSubstr("round 2 of 3"));
}

TEST(InProcess, GivesTheSameVerdictsAndLetsACrashThrough) {
  const Scratch scratch;
  const Words cases{"pass_fill", "fail_past_end", "skip_extension", "packed/first/*"};
  Words in_process{"--in-process", "crash_abor?", "--baseline",
                   scratch.write("known.txt", "crash_abort crash\n")};
  in_process.append_range(cases);
  const Outcome here = probe_run(in_process);
  for (const Result& result : probe_run(cases).run.results)
    EXPECT_EQ(here[result.name].status, result.status);
  EXPECT_EQ(here["crash_abort"].status, Status::skip);
  EXPECT_EQ(probe_command({"--in-process", "crash_abort"}).code, 128 + SIGABRT);
}

TEST(Guards, AreDoneWithoutOnADriverThatHasNoSubBuffers) {
  const Outcome outcome =
      probe_run({"-j1", "pass_fill", "pass_other_options"}, planted("error -59 at=clCreateSubBuffer"));
  EXPECT_EQ(outcome.with(Status::pass).size(), 2U);
  EXPECT_THAT(outcome["pass_fill"].note, HasSubstr("no guard zones"));
  EXPECT_EQ(outcome["pass_other_options"].note, "");

  const Scratch scratch;
  const Words once = planted(format("error -5 at=clCreateSubBuffer once=\"{}\"", scratch.path("once")));
  EXPECT_TRUE(probe_run({"pass_fill"}, once)["pass_fill"].flaky);
}

TEST(NewDevice, WithoutACompilerFailsOnlyTheQueriesThatSaySo) {
  const Words faults = planted("hide compiler\nerror -3 at=clBuildProgram\nerror -3 at=clCompileProgram");
  const Outcome sample = utest_run({"--smoke", "--exclude", "api/*"}, faults);
  EXPECT_THAT(sample.with(Status::fail), IsEmpty());
  EXPECT_EQ(utest_run({"api/clBuildProgram/*", "api/clCompileProgram/*"}, faults).code, 0);
  EXPECT_EQ(utest_run({"compiler_mix"}, faults)["compiler_mix"].message, "needs a compiler");
  EXPECT_EQ(utest_run({"api/clGetDeviceInfo/CL_DEVICE_COMPILER_AVAILABLE"}, faults).code, 1);
}

TEST(NewDevice, WithGroupsOfOneAndLittleMemoryFailsNothingMore) {
  if (!is_on_path("oclgrind")) GTEST_SKIP() << "needs oclgrind";
  Words command = split("oclgrind --max-wgsize 1 --local-mem-size 1024 --constant-mem-size 1024");
  command.append_range(Words{binary_path("utests/utest_run"), "--baseline", source_path("baselines"),
                             "compiler_barrier_*", "compiler_limit_*", "memory/vload16/long16_*",
                             "api/clEnqueueNDRangeKernel/invalid_work_*"});
  const Outcome outcome = run_command(command);
  EXPECT_EQ(outcome.code, 0) << outcome.out;
}

TEST(NewDevice, IsRefusedIfItIsBigEndian) {
  const Outcome outcome = probe_command({"pass_fill"}, planted("hide little-endian"));
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("is big-endian"));
}

TEST(Emulator, RunsTheWorkersToo) {
  const std::string qemu = format("qemu-{}", trim(run_command({"uname", "-m"}).out));
  if (!is_on_path(qemu)) GTEST_SKIP() << "needs " << qemu;
  // Loading a driver would take long under emulation.
  const Outcome outcome = run_command({qemu, "-strace", binary_path("tests/probe_run"), "pass_fill"},
                                      {"OCL_ICD_VENDORS=/nonexistent"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("execve\\([^)]*qemu-[^)]*--worker"));
}

TEST(Console, CutsALongBuildLogToItsErrors) {
  std::string source;
  for (int line = 0; line < 100; ++line) source += format("#warning filler {}\n", line);
  const Scratch scratch;
  scratch.write("probe_broken.cl", source + "#error the real one\n");
  const Words kernels{"OCL_KERNEL_PATH=" + scratch.folder()};
  EXPECT_THAT(probe_command({"fail_broken_file"}, kernels).out,
              AllOf(HasSubstr("the real one"), Not(HasSubstr("filler"))));
  EXPECT_THAT(probe_command({"fail_broken_file", "-v"}, kernels).out, HasSubstr("filler 99"));
}

}  // namespace
}  // namespace cruller::testing
