// The ways in which a gate could stay green, or lose a user's file.
#include <filesystem>

#include "base/text.hpp"
#include "model/json.hpp"
#include "runner/probe.hpp"

namespace cruller::testing {
namespace {

TEST(Gate, ARunThatTestedNothingExitsWith77ButOneShardDoesNot) {
  const Scratch scratch;
  EXPECT_EQ(probe_command({"skip_extension", "--html", scratch.path("r.html")}).code, 77);
  EXPECT_THAT(read_text(scratch.path("r.html")), HasSubstr("<title>Untested"));
  EXPECT_EQ(probe_command({"skip_extension", "pass_prints"}).code, 0);
  for (const char* part : {"1/2", "2/2"})
    EXPECT_EQ(probe_command({"skip_extension", "--shard", part, "--json", scratch.path({part[0]})}).code, 0);
  EXPECT_EQ(probe_command({"--merge", scratch.path("1"), scratch.path("2")}).code, 77);
}

TEST(Gate, ALostCapabilityFailsTheRunAndIsNamed) {
  const Scratch scratch;
  const std::string known = scratch.path("known.txt");
  const std::string before = scratch.path("before.json");
  const std::string after = scratch.path("after.json");
  ASSERT_EQ(probe_command({"pass_prints", "--write-baseline", known, "--json", before}).code, 0);
  EXPECT_EQ(probe_command({"pass_prints", "--baseline", known}).code, 0);
  for (const auto& [hidden, named] :
       {std::pair{"cl_khr_fp64", "cl_khr_fp64"}, {"images", "RGBA_UNORM_INT8"}}) {
    const Outcome outcome =
        probe_command({"pass_prints", "--baseline", known, "--json", after, "--junit", scratch.path("r.xml")},
                      planted(format("hide {}", hidden)));
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr(named));
    EXPECT_THAT(read_text(scratch.path("r.xml")), AllOf(HasSubstr("errors=\"1\""), HasSubstr(named)));
    EXPECT_EQ(probe_command({"--diff", before, after}).code, 1);
    EXPECT_EQ(probe_command({"--diff", after, before}).code, 0);
  }
}

TEST(Gate, AResultThatHasBecomeASkipIsWorse) {
  const Scratch scratch;
  const auto file = [&](const char* name, Status status) {
    return scratch.write(name, json_report({.results = {{"a", status}}}));
  };
  EXPECT_EQ(probe_command({"--diff", file("1", Status::pass), file("2", Status::skip)}).code, 1);
  EXPECT_EQ(probe_command({"--diff", file("1", Status::fail), file("2", Status::skip)}).code, 1);
  EXPECT_EQ(probe_command({"--diff", file("1", Status::skip), file("2", Status::pass)}).code, 0);
}

TEST(Gate, EveryReportAgreesWithAStrictRunsExitCode) {
  const Scratch scratch;
  const Outcome outcome = probe_run({"pass_prints", "--strict-baseline", "--baseline",
                                     scratch.write("known.txt", "pass_prints fail\n"), "--junit",
                                     scratch.path("r.xml"), "--html", scratch.path("r.html")});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(verdict_of(outcome.run), RunVerdict::failed);
  EXPECT_THAT(read_text(scratch.path("r.xml")), HasSubstr("errors=\"1\""));
  EXPECT_THAT(read_text(scratch.path("r.html")), HasSubstr("<title>Failed"));
}

TEST(Gate, AListedCaseThatFailsInANewWayFailsTheRunAndTheDiff) {
  const Scratch scratch;
  const std::string known = scratch.path("known.txt");
  const std::string before = scratch.path("before.json");
  const std::string after = scratch.path("after.json");
  probe_command({"pass_fill", "--write-baseline", known, "--json", before}, planted("error -5"));
  EXPECT_THAT(
      read_text(known),
      HasSubstr("pass_fill fail (API error; call: clEnqueueNDRangeKernel; error: CL_OUT_OF_RESOURCES)\n"));
  EXPECT_EQ(probe_command({"pass_fill", "--baseline", known}, planted("error -5")).code, 0);
  for (const auto& [fault, news] : {std::pair{"error -6", "API error; error: CL_OUT_OF_HOST_MEMORY"},
                                    {"prepend nonsense", "build error"},
                                    {"lose", ""}}) {
    const Outcome outcome =
        probe_command({"pass_fill", "--baseline", known, "--json", after}, planted(fault));
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr(format("but not with: {}", news)));
    EXPECT_THAT(probe_command({"--diff", before, after}).out, HasSubstr("Fails in a new way"));
  }
}

TEST(Gate, OneBugIsOneEntryAndTwoAreTwo) {
  const Scratch scratch;
  const auto failure = [](const char* name, const char* cause) {
    return Result{.name = name, .status = Status::fail, .cause = Cause::parse(cause)};
  };
  const std::string json = scratch.write(
      "r.json", json_report({.results = {failure("math/sin/float", "wrong value; inputs: NaN"),
                                         failure("math/sin/float2", "wrong value; inputs: NaN"),
                                         failure("math/sin/float4", "build error; error: no vectors"),
                                         failure("math/tan/float", "wrong value; inputs: NaN"),
                                         failure("math/tan/float4", "build error; error: no vectors")}}));
  const std::string out = probe_command({"--merge", json}).out;
  EXPECT_THAT(out, AllOf(HasSubstr("also: math/sin/float2\n"), HasSubstr("also: math/tan/float4\n"),
                         HasSubstr("FAIL    math/tan/float\n")));
}

TEST(ReportFiles, NeverReplaceAFileThatTheRunReads) {
  const Scratch scratch;
  const std::string known = scratch.write("known.txt", "driver: *\npass_prints flaky\n");
  const std::string results = scratch.write("r.json", json_report({.results = {{"pass_prints"}}}));
  const std::string piglit = scratch.write("test.cl", "/*!\n[config]\n!*/\n");
  std::filesystem::create_symlink(known, scratch.path("link.md"));
  const auto contents = [&] { return read_text(known) + read_text(results) + read_text(piglit); };
  const std::string before = contents();
  for (const Words& arguments : {Words{"--baseline", known, "--json", known},
                                 {"--baseline", known, "--html", scratch.path("link.md")},
                                 {"--baseline", scratch.folder(), "--junit", known},
                                 {"--merge", results, "--junit", results},
                                 {"--merge", results, "--write-baseline", results},
                                 {"--resume", results, "--html", results},
                                 {"--piglit", piglit, "--json", piglit},
                                 {"--piglit", scratch.folder(), "--json", piglit}}) {
    const Outcome outcome = probe_command(arguments);
    EXPECT_EQ(outcome.code, 2) << join(arguments, " ");
    EXPECT_THAT(outcome.err, HasSubstr("would overwrite"));
    ASSERT_EQ(contents(), before);
  }
}

TEST(ReportFiles, OfAnEarlierRunDoNotOutliveOneThatCannotStart) {
  const Scratch scratch;
  for (const char* mistake : {"--frobnicate", "--jobs=0", "no_such_case", "--device=none such"}) {
    const std::string junit = scratch.write("r.xml", "green");
    EXPECT_EQ(probe_command({mistake, "--junit", junit}).code, 2);
    EXPECT_FALSE(std::filesystem::exists(junit)) << mistake;
  }
}

TEST(ReportFiles, RunsThatShareThemAllEndWellAndLeaveAWholeOne) {
  const Scratch scratch;
  const Outcome outcome = run_command(
      {"bash", "-c",
       R"(for i in 1 2 3 4; do "$0" 'packed/*' --json "$1/r.json" --junit "$1/r.xml" & runs+=($!); done
       for run in "${runs[@]}"; do wait $run || exit; done)",
       binary_path("tests/probe_run"), scratch.folder()});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(load_run(scratch.path("r.json")).results.size(), 60U);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}), 2);
}

}  // namespace
}  // namespace cruller::testing
