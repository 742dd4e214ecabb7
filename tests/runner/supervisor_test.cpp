// Workers that crash, hang or are killed, and runs that are cut short.
#include <filesystem>

#include "base/text.hpp"
#include "cruller/opencl.hpp"
#include "model/json.hpp"
#include "platform/output_log.hpp"
#include "runner/probe.hpp"

namespace cruller::testing {
namespace {

/// Whether a process is there, and more than a zombie, even after a moment.
bool outlives(const std::string& id) {
  return run_command({"sh", "-c",
                      "for i in $(seq 50); do grep -qs '^State:.[^Z]' /proc/$0/status || exit 0; sleep 0.1; "
                      "done; exit 1",
                      id})
             .code != 0;
}

TEST(Supervisor, ACrashCostsOnlyTheGuiltyTest) {
  const Outcome outcome =
      probe_run({"-j1", "pass_prints", "crash_segv", "crash_abort", "crash_exit_zero", "packed/first/int0"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.with(Status::crash), ElementsAre("crash_segv", "crash_abort", "crash_exit_zero"));
  EXPECT_EQ(outcome.with(Status::pass).size(), 2U);
  EXPECT_THAT(outcome["crash_segv"].message, HasSubstr("SIGSEGV"));
  EXPECT_THAT(outcome["crash_segv"].output, HasSubstr("last words"));
  EXPECT_THAT(outcome.run.incidents, IsEmpty());
}

TEST(Supervisor, AHangIsKilledWithItsChildren) {
  const Outcome outcome = probe_run({"--timeout=1", "pass_prints", "timeout_with_child"});
  EXPECT_THAT(outcome.with(Status::timeout), ElementsAre("timeout_with_child"));
  EXPECT_EQ(outcome["pass_prints"].status, Status::pass);
  const Words words = split(outcome["timeout_with_child"].output);
  ASSERT_THAT(words, ElementsAre("child", ::testing::_, "child", ::testing::_));
  for (const std::string& id : {words[1], words[3]}) EXPECT_FALSE(outlives(id));
}

TEST(Supervisor, FailureWhileBuildingIsBlamedToo) {
  const Words cases{"--timeout=1", "pass_fill", "pass_prints"};
  EXPECT_THAT(probe_run(cases, planted("abort at=clBuildProgram")).with(Status::crash),
              ElementsAre("pass_fill"));
  EXPECT_THAT(probe_run(cases, planted("hang at=clBuildProgram")).with(Status::timeout),
              ElementsAre("pass_fill"));
}

TEST(Supervisor, FailureAtExitIsTracedToItsCause) {
  EXPECT_THAT(probe_run({"-j1", "pass_prints", "crash_at_exit", "packed/first/*"}).with(Status::crash),
              ElementsAre("crash_at_exit"));
  EXPECT_THAT(probe_run({"-j1", "--timeout=1", "pass_prints", "timeout_at_exit"}).with(Status::timeout),
              ElementsAre("timeout_at_exit"));
}

TEST(Supervisor, ALaterHangDoesNotHideFailureAtExit) {
  EXPECT_EQ(probe_run({"-j1", "--timeout=1", "crash_at_exit", "timeout_hang"})["crash_at_exit"].status,
            Status::crash);
}

TEST(Supervisor, ADriverThatAlwaysEndsBadlyFailsTheRunAndNoCase) {
  const Outcome outcome = probe_run({"packed/*"}, planted("crash at=clReleaseContext"));
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.with(Status::pass).size(), 60U);
  EXPECT_EQ(outcome.run.incidents.size(), 1U);
}

TEST(Supervisor, DelayedDamageIsBlamedOnTheTestThatDidIt) {
  const Outcome outcome =
      probe_run({"-j1", "pass_prints", "skip_*", "crash_damages_heap", "pass_finds_damaged_heap"});
  EXPECT_THAT(outcome.with(Status::crash), ElementsAre("crash_damages_heap"));
  EXPECT_THAT(outcome.out, HasSubstr("-j1 crash_damages_heap pass_finds_damaged_heap\n"));
}

TEST(Supervisor, APackedCrashIsNarrowedDown) {
  const Outcome one = probe_run({"packed/*"}, {"PROBE_CRASH=packed/second/int7"});
  EXPECT_THAT(one.with(Status::crash), ElementsAre("packed/second/int7"));
  EXPECT_EQ(one.with(Status::pass).size(), 59U);

  const Outcome two = probe_run({"packed/*"}, {"PROBE_CRASH=packed/second/int6 packed/second/int9"});
  EXPECT_THAT(two.with(Status::crash), ElementsAre("packed/second/int6", "packed/second/int9"));
  EXPECT_EQ(two["packed/second/int6"].fails_with, two.with(Status::crash));
}

TEST(Supervisor, FailureThatDoesNotReturnFailsTheRunAndNoCase) {
  for (const char* action : {"crash", "kill"}) {
    const Scratch scratch;
    const Outcome outcome =
        probe_run({"packed/*"}, planted(format("{} at=clFinish once=\"{}\"", action, scratch.path("once"))));
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(outcome.with(Status::pass).size(), 60U);
    EXPECT_EQ(outcome.run.incidents.size(), 1U);
  }
}

TEST(Supervisor, AFailureThatComesAndGoesIsFlakyAndFailsUnlessListed) {
  const Scratch scratch;
  const auto run_with = [&](const std::string& baseline, const char* marker) {
    return probe_run({"pass_fill", "--baseline", scratch.write("known.txt", baseline)},
                     planted(format("lose once=\"{}\"", scratch.path(marker))));
  };
  const Outcome unlisted = run_with("", "first");
  EXPECT_EQ(unlisted.code, 1);
  EXPECT_TRUE(unlisted["pass_fill"].flaky);
  EXPECT_THAT(unlisted.out, HasSubstr("FLAKY"));
  EXPECT_EQ(run_with("pass_fill flaky\n", "second").code, 0);
}

TEST(Supervisor, AFlakyCaseDoesNotExcuseFailureAtTheExitAfterOthers) {
  const Scratch scratch;
  const Outcome outcome =
      probe_run({"-j1", "packed/*", "--baseline", scratch.write("known.txt", "packed/first/int3 flaky\n")},
                planted(format("crash at=clReleaseContext once=\"{}\"", scratch.path("once"))));
  EXPECT_EQ(outcome.run.incidents.size(), 1U);
  EXPECT_EQ(outcome.code, 1);
}

TEST(KnownCrashes, AHangIsNotLaunchedUnlessAskedFor) {
  const Scratch scratch;
  const std::string known = scratch.write("known.txt", "pass_fill timeout\n");
  const auto run_with = [&](Words arguments) {
    arguments.insert(arguments.end(), {"--timeout=1", "--baseline", known, "pass_prints"});
    return probe_run(arguments, planted("hang at=clBuildProgram"));
  };
  const Outcome spared = run_with({"pass_fil?", "--write-baseline", known});
  EXPECT_EQ(spared.code, 0);
  EXPECT_THAT(spared.with(Status::skip), ElementsAre("pass_fill"));
  EXPECT_THAT(spared.out, HasSubstr("Did not run 1 case"));
  EXPECT_THAT(read_text(known), ::testing::StartsWith("pass_fill timeout\n\noffers:"));
  for (const Words& asking : {Words{"pass_fill"}, {"pass_fil?", "-a"}, {"pass_fil?", "--strict-baseline"}}) {
    const Outcome outcome = run_with(asking);
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.with(Status::timeout), ElementsAre("pass_fill"));
  }
}

TEST(Supervisor, AFlakyLineDoesNotExcuseWhatFailsEveryTime) {
  const Scratch scratch;
  for (const char* fault : {"lose", "crash"}) {
    const Outcome outcome = probe_run(
        {"pass_fill", "--baseline", scratch.write("known.txt", "pass_fill flaky\n")}, planted(fault));
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome["pass_fill"].message, HasSubstr("It is not flaky"));
  }
}

TEST(Supervisor, ACrashDuringARerunIsAnIncidentToo) {
  const Scratch scratch;
  const auto crash_in_second_worker = [&](const std::string& name) {
    return format("crash later=\"{0}.first\" once=\"{0}.once\"\n", scratch.path(name));
  };
  EXPECT_EQ(probe_run({"fail_past_end"}, planted(crash_in_second_worker("flake"))).run.incidents.size(), 1U);

  // The earlier figure is so low that the benchmark is run again to confirm the gain.
  const Words arguments{"benchmark_copy_image_uchar_16x4", "--image-size=64x64", "--sample-seconds=0.01"};
  cruller::Run earlier = benchmark_run(arguments).run;
  Measurement& figure = earlier.results.at(0).measurement.value();
  figure.value = figure.low = figure.high = 1e-9;
  Words comparing{"--compare", scratch.write("earlier.json", json_report(earlier))};
  comparing.append_range(arguments);
  const Outcome compared = benchmark_run(comparing, planted(crash_in_second_worker("compare")));
  EXPECT_EQ(compared.run.incidents.size(), 1U);
  EXPECT_EQ(compared.code, 1);
}

TEST(Supervisor, TimeSpentSuspendedIsNoHang) {
  const Scratch scratch;
  const Outcome outcome =
      run_command({"bash", "-c",
                   R"("$0" -j1 --timeout 4 packed/first/int0 --json "$1/r.json" & run=$!
       until [ -e "$1/once" ]; do sleep 0.02; done
       workers=$(grep -ls "^PPid:.$run$" /proc/[0-9]*/status | cut -d/ -f3)
       kill -STOP $run $workers; sleep 4.5; kill -CONT $run; sleep 0.3; kill -CONT $workers; wait $run)",
                   binary_path("tests/probe_run"), scratch.folder()},
                  planted(format("delay 1 at=clFinish once=\"{}\"", scratch.path("once"))));
  EXPECT_EQ(outcome.code, 0) << outcome.out;
}

TEST(Supervisor, AWedgedDeviceEndsTheRunAndTheRestIsNamed) {
  const Outcome outcome =
      probe_run({"-j2", "packed/*"}, planted("crash at=clFinish\ncrash at=clBuildProgram"));
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("the device is wedged"), HasSubstr("did not run")));
  EXPECT_THAT(outcome.run.not_run, Not(IsEmpty()));
  EXPECT_EQ(outcome.run.not_run.size() + outcome.run.results.size(), 60U);
}

TEST(KnownCrashes, AHangOfAGpuDriverIsNotLaunchedAndFailsWithoutABaseline) {
  const Scratch scratch;
  const Words nvidia = planted(format("answer {} \"NVIDIA CUDA\"\nanswer {} 580.1\ncrash at=clBuildProgram",
                                      CL_PLATFORM_NAME, CL_DRIVER_VERSION));
  const Outcome unlisted = utest_run({"literal/remainder/float_floa?"}, nvidia);
  EXPECT_EQ(unlisted.code, 1);
  EXPECT_THAT(unlisted.with(Status::timeout), ElementsAre("literal/remainder/float_float"));
  const std::string known = scratch.write("known.txt", "literal/remainder/* timeout\n");
  EXPECT_EQ(
      utest_run({"literal/remainder/float_floa?", "--baseline", known, "--strict-baseline"}, nvidia).code,
      77);
  EXPECT_EQ(utest_run({"literal/remainder/float_float"}, nvidia).with(Status::crash).size(), 1U);
}

TEST(KnownCrashes, ACrashRunsOnceAndAlone) {
  const Scratch scratch;
  const Outcome outcome =
      probe_run({"-j1", "packed/*", "--baseline", scratch.write("known.txt", "packed/second/int7 crash\n")},
                {"PROBE_CRASH=packed/second/int7", "PROBE_LOG=" + scratch.path("log")});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.with(Status::crash), ElementsAre("packed/second/int7"));
  const std::string log = read_text(scratch.path("log"));
  EXPECT_THAT(log, ::testing::StartsWith("packed/second/int7\n"));
  EXPECT_EQ(split(log).size(), 60U);
}

TEST(KnownCrashes, ACrashThatNeedsNeighboursStillGetsThem) {
  const Scratch scratch;
  const Outcome outcome =
      probe_run({"packed/*", "--baseline", scratch.write("known.txt", "packed/second/int6 crash\n")},
                {"PROBE_CRASH=packed/second/int6 packed/second/int9"});
  EXPECT_TRUE(outcome["packed/second/int6"].known);
  EXPECT_EQ(outcome["packed/second/int9"].status, Status::crash);
  EXPECT_EQ(outcome.code, 1);
}

TEST(Supervisor, ABrokenContextFailsOnlyTheTestThatBrokeIt) {
  const Outcome outcome = probe_run(
      {"-j1", "pass_fill", "packed/first/*"},
      planted("error -5 at=clFinish after=probe_fill\nerror -5 at=clEnqueueWriteBuffer after=probe_fill"));
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre("pass_fill"));
  EXPECT_THAT(outcome["pass_fill"].message,
              AllOf(HasSubstr("CL_OUT_OF_RESOURCES"), HasSubstr("no longer worked")));
}

TEST(Supervisor, ASignalLeavesNoWorkerAndWholeReports) {
  for (const auto& [signal, code] : {std::pair{"INT", 130}, {"TERM", 143}}) {
    const Scratch scratch;
    const Outcome outcome = run_command(
        {"bash", "-c",
         R"(set -m; "$0" -j1 pass_prints timeout_hang --json "$1/r.json" --junit "$1/r.xml" >/dev/null &
        for i in $(seq 600); do grep -qs 'names":\["timeout_hang' "$1/r.json" && break; sleep 0.05; done
        grep -ls "^PPid:.$!$" /proc/[0-9]*/status | cut -d/ -f3; kill -$2 $!; wait $!)",
         binary_path("tests/probe_run"), scratch.folder(), signal});
    EXPECT_EQ(outcome.code, code);
    ASSERT_EQ(split(outcome.out).size(), 1U);
    EXPECT_FALSE(outlives(split(outcome.out).front()));
    const cruller::Run run = load_run(scratch.path("r.json"));
    EXPECT_TRUE(run.cut_short);
    EXPECT_EQ(run.results.size(), 1U);
    EXPECT_THAT(read_text(scratch.path("r.xml")), HasSubstr("the run was cut short"));
  }
}

TEST(Resume, GoesOnAfterAKillAndKeepsEarlierResults) {
  const Scratch scratch;
  const std::string json = scratch.path("r.json");
  EXPECT_EQ(probe_command({"-j1", "--seed=5", "--json", json, "fail_assertion", "packed/*"},
                          planted("kill-supervisor at=clFinish skip=6"))
                .code,
            137);
  const cruller::Run partial = load_run(json);
  EXPECT_TRUE(partial.cut_short);
  EXPECT_GE(partial.results.size(), 20U);
  EXPECT_EQ(probe_command({"--merge", json}).code, 1);
  EXPECT_EQ(probe_command({"--resume", json, "--seed=6"}).code, 2);

  // Were the first case run again, it would fail.
  EXPECT_EQ(probe_command({"--resume", json}, {"PROBE_FAIL=packed/first/int0"}).code, 1);
  const Outcome whole{.run = load_run(json)};
  EXPECT_FALSE(whole.run.cut_short);
  EXPECT_EQ(whole.run.seed, 5U);
  EXPECT_THAT(whole.with(Status::fail), ElementsAre("fail_assertion"));
  EXPECT_EQ(whole.with(Status::pass).size(), 60U);
}

TEST(Resume, SeesWhetherAWorkerCanExitAfterTheFinishedPairs) {
  const Scratch scratch;
  const std::string json = scratch.path("r.json");
  probe_command({"-j1", "--json", json, "pass_fill", "pass_other_options"},
                planted("kill-supervisor skip=1"));
  EXPECT_EQ(probe_command({"--resume", json}, planted("crash when=exit")).code, 1);
  EXPECT_EQ(Outcome{.run = load_run(json)}["pass_fill"].status, Status::crash);
}

TEST(Resume, DoesNotLaunchAListedHang) {
  const Scratch scratch;
  const std::string json = scratch.path("r.json");
  probe_command({"-j1", "--json", json, "--baseline", scratch.write("known.txt", "crash_abort timeout\n"),
                 "crash_abor?", "pass_fill"},
                planted("kill-supervisor"));
  EXPECT_EQ(probe_command({"--resume", json}).code, 0);
  EXPECT_TRUE(Outcome{.run = load_run(json)}["crash_abort"].held_back);
}

TEST(Resume, DoesNotLoopOnTheCaseThatBringsTheMachineDown) {
  const Scratch scratch;
  const std::string json = scratch.path("r.json");
  const Words fault = planted("kill-supervisor kernel=probe_fill");
  EXPECT_EQ(probe_command({"-j1", "--json", json, "pass_fill", "pass_prints"}, fault).code, 137);
  EXPECT_EQ(probe_command({"--resume", json}, fault).code, 137);
  EXPECT_EQ(probe_command({"--resume", json}, fault).code, 1);
  const Outcome whole{.run = load_run(json)};
  EXPECT_THAT(whole.with(Status::crash), ElementsAre("pass_fill"));
  EXPECT_THAT(whole.with(Status::pass), ElementsAre("pass_prints"));
}

TEST(Resume, AFullDiskIsAnErrorAndLeavesAWholeFile) {
  const Scratch scratch;
  const Outcome outcome =
      run_command({"sh", "-c", R"(ulimit -Sf 10; exec "$0" -j1 'packed/*' --json "$1" >/dev/null)",
                   binary_path("tests/probe_run"), scratch.path("r.json")});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
  EXPECT_TRUE(load_run(scratch.path("r.json")).cut_short);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}), 1);
  EXPECT_EQ(probe_command({"pass_prints", "--junit", "/dev/full"}).code, 2);
  EXPECT_EQ(
      run_command({"sh", "-c", "exec \"$0\" pass_prints >/dev/full", binary_path("tests/probe_run")}).code,
      2);
}

TEST(OutputLog, CutsAtMarksHoweverTheBytesArriveAndKeepsAWatchedLineFromTheMiddle) {
  const std::string mark(output_mark);
  const std::string flood(50000, 'x');
  const std::string bytes =
      "one" + mark + mark + flood + "\nInvalid write of size 4\n" + flood + mark + "rest";
  for (const std::size_t piece : {1U, 7U, 4096U, 1000000U}) {
    OutputLog log;
    log.watch_for("Invalid write ");
    for (std::size_t at = 0; at < bytes.size(); at += piece)
      log.append(std::string_view(bytes).substr(at, piece));
    EXPECT_EQ(log.take().text, "one");
    EXPECT_EQ(log.take().text, "");
    const Printed flooded = log.take();
    EXPECT_EQ(flooded.watched_line, "Invalid write of size 4");
    EXPECT_LT(flooded.text.size(), 20000U);
    EXPECT_EQ(log.take().text, "rest");
  }
}

}  // namespace
}  // namespace cruller::testing
