// Filters, bad input, baselines, shards and reports, as a user meets them.
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/json.hpp"
#include "runner/probe.hpp"

namespace cruller::testing {
namespace {

const Words no_driver{"OCL_ICD_VENDORS=/nonexistent", "OCL_ICD_FILENAMES="};

Words listed(Words arguments) {
  arguments.insert(arguments.begin(), "--list");
  return split(probe_command(arguments, no_driver).out);
}

TEST(Filters, AreExactThenGlobThenSubstring) {
  EXPECT_THAT(listed({"fail_past_end"}), ElementsAre("fail_past_end"));
  EXPECT_EQ(listed({"past_end"}).size(), 4U);
  EXPECT_THAT(listed({"*d/int1[2,3]", "-c", "pass_fill"}),
              ::testing::UnorderedElementsAre("pass_fill", "packed/second/int12", "packed/second/int13",
                                              "packed/third/int12", "packed/third/int13"));
  EXPECT_THAT(listed({"--exclude", "int1?", "--exclude", "*/int[0-8]*", "first"}),
              ElementsAre("packed/first/int9"));
  EXPECT_THAT(listed({"[ps]*_fill"}), ElementsAre("pass_fill"));
}

TEST(Filters, KnownIssuesRunOnlyWhenAskedFor) {
  EXPECT_THAT(listed({}), Not(::testing::Contains("issue_left_out")));
  EXPECT_THAT(listed({"-a"}), ::testing::Contains("issue_left_out"));
  EXPECT_THAT(listed({"issue_left_out"}), ElementsAre("issue_left_out"));
  EXPECT_EQ(probe_command({"-li"}).out, "issue_left_out\n");
}

TEST(BadInput, ExitsWithTwoAndNamesTheCause) {
  const Scratch scratch;
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--frobnicate"}, "--frobnicate"},
      {{"pass_fill", "pass_fil1"}, "nearest names:\n  pass_fill"},
      {{"pass_fill", "--exclude", "fill"}, "leaves no case"},
      {{"left_out"}, "-a takes"},
      {{"--device", "no such"}, "no device matches 'no such'"},
      {{"--device", "99"}, "The devices are:\n0: "},
      {{"-j0"}, "--jobs"},
      {{"--seed=-1"}, "--seed"},
      {{"--timeout=nan"}, "--timeout"},
      {{"--shard=3/2"}, "from 1 to 2"},
      {{"--json", scratch.path("no/r.json")}, "No such file"},
      {{"--junit", scratch.folder()}, "Is a directory"},
      {{"--json", scratch.path("same"), "--html", scratch.path("same")}, "two reports"},
      {{"--baseline", scratch.write("bad.txt", "# fine\nname broken\n")}, "bad.txt:2: 'broken'"},
      {{"--write-baseline", scratch.path("bad.txt")}, "bad.txt:2"},
      {{"--merge", scratch.write("bad.json", "{\"format\": 2, \"results\": []}")}, "format 2"},
      {{"--resume", scratch.path("none.json")}, "none.json"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = probe_command(arguments);
    EXPECT_EQ(outcome.code, 2) << arguments.front();
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  const Outcome twins = run_command({binary_path("tests/duplicate_run")});
  EXPECT_EQ(twins.code, 2);
  EXPECT_THAT(twins.err, HasSubstr("two cases have the name twin"));
}

TEST(BadInput, NoDeviceSaysWhy) {
  const Scratch scratch;
  const Words variables{"OCL_ICD_VENDORS=" + scratch.folder(), "OCL_ICD_FILENAMES="};
  EXPECT_THAT(probe_command({"pass_fill"}, variables).err, HasSubstr("holds no .icd file"));
  scratch.write("gone.icd", "libgone.so\n");
  const Outcome outcome = probe_command({"--list-devices"}, variables);
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("libgone.so does not load"));
  EXPECT_THAT(probe_command({"pass_fill"}, planted("crash at=clCreateContext")).err,
              HasSubstr("while it loaded the OpenCL driver"));
}

TEST(Baselines, TellKnownNewFixedAndStaleApart) {
  const Scratch scratch;
  const std::string file =
      scratch.write("known.txt", "packed/first/int0 fail\npacked/first/int1 fail\npacked/gone/* fail\n");
  const Words arguments{"packed/first/*", "--baseline", file};
  const Outcome known = probe_run(arguments, {"PROBE_FAIL=packed/first/int0"});
  EXPECT_EQ(known.code, 0);
  EXPECT_THAT(known.out, AllOf(HasSubstr("1 known failure, 1 unexpected pass"),
                               HasSubstr("fixed   packed/first/int1"), HasSubstr("stale   packed/gone/*")));
  EXPECT_EQ(probe_run({"packed/first/*", "--baseline", file, "--strict-baseline"}).code, 1);
  EXPECT_EQ(probe_run(arguments, {"PROBE_FAIL=packed/first/int2"}).code, 1);
  EXPECT_EQ(probe_run(arguments, {"PROBE_CRASH=packed/first/int0"}).code, 1);
}

TEST(Baselines, AWrittenOneIsFoundInItsFolder) {
  const Scratch scratch;
  scratch.write("other.txt", "platform: Another\nfail_nan_ulp fail\n");
  EXPECT_EQ(probe_run({"fail_assertion", "--write-baseline", scratch.path("ours.txt")}).code, 1);
  EXPECT_EQ(probe_run({"fail_assertion", "--baseline", scratch.folder()}).code, 0);
  EXPECT_EQ(probe_run({"fail_nan_ulp", "--baseline", scratch.folder()}).code, 1);
}

TEST(Shards, MergeToTheSingleRunAndRefuseAMismatch) {
  const Scratch scratch;
  const Words selection{"packed/*", "fail_n*", "skip_*"};
  const auto shard = [&](const std::string& part, const std::string& seed = "1") {
    std::string file = scratch.path(part.substr(0, 1) + seed);
    Words arguments{"--shard", part, "--seed", seed, "--json", file};
    arguments.insert(arguments.end(), selection.begin(), selection.end());
    probe_command(arguments);
    return file;
  };
  const Words files{shard("1/3"), shard("2/3"), shard("3/3")};
  const Outcome merged = probe_run({"--merge", files[2], files[0], files[1]}, no_driver);
  const Outcome single = probe_run(selection);
  EXPECT_EQ(merged.code, 1);
  EXPECT_TRUE(std::ranges::is_sorted(merged.run.results, {}, &Result::name));
  ASSERT_EQ(merged.run.results.size(), single.run.results.size());
  for (const Result& result : single.run.results) EXPECT_EQ(merged[result.name].status, result.status);

  EXPECT_THAT(probe_command({"--merge", files[0], files[2]}).err, HasSubstr("shard 2/3 is missing"));
  EXPECT_THAT(probe_command({"--merge", files[0], files[1], files[1], files[2]}).err, HasSubstr("twice"));
  EXPECT_THAT(probe_command({"--merge", files[0], files[1], shard("3/3", "2")}).err,
              HasSubstr("different seed"));
  const std::string other_driver =
      scratch.write("other", replace_all(read_text(files[2]), "\"driver\":\"", "\"driver\":\"9"));
  EXPECT_THAT(probe_command({"--merge", files[0], files[1], other_driver}).err,
              HasSubstr("different device or driver"));
}

TEST(Shards, OfDifferentBaselinesOrReleasesAreRefused) {
  const Scratch scratch;
  const auto shard = [&](const char* part, const std::string& known) {
    std::string file = scratch.path(format("{}.json", part[0]));
    probe_command(
        {"packed/*", "--shard", part, "--json", file, "--baseline", scratch.write("known.txt", known)});
    return file;
  };
  const std::string first = shard("1/2", "packed/first/* flaky\n");
  EXPECT_THAT(probe_command({"--merge", first, shard("2/2", "* fail\n")}).err,
              HasSubstr("different baseline"));
  const std::string second = shard("2/2", "# The same.\npacked/first/*  FLAKY\n");
  EXPECT_EQ(probe_command({"--merge", first, second}).code, 0);
  cruller::Run older = load_run(second);
  older.version = "0.0.1";
  EXPECT_THAT(probe_command({"--merge", first, scratch.write("old.json", json_report(older))}).err,
              HasSubstr("different release"));
}

TEST(Shards, ACaseThatWasHeldBackFailsAMergeWhoseBaselineLacksIt) {
  const Scratch scratch;
  const std::string json = scratch.path("r.json");
  probe_command(
      {"packed/first/*", "--json", json, "--baseline", scratch.write("old.txt", "*/int3 timeout\n")});
  EXPECT_EQ(probe_command({"--merge", json}).code, 0);
  const Outcome merged = probe_run({"--merge", json, "--baseline", scratch.write("new.txt", "")});
  EXPECT_EQ(merged.code, 1);
  EXPECT_THAT(merged.with(Status::timeout), ElementsAre("packed/first/int3"));
}

TEST(Comparing, ShowsWhatBrokeAndWhatWasFixed) {
  const Scratch scratch;
  const std::string before = scratch.path("before.json");
  const std::string after = scratch.path("after.json");
  probe_command({"packed/*", "--json", before}, {"PROBE_FAIL=packed/first/int0"});
  probe_command({"packed/*", "--json", after}, {"PROBE_FAIL=packed/third/int3 packed/third/int4"});
  const Outcome changes = probe_command({"--diff", before, after}, no_driver);
  EXPECT_EQ(changes.code, 1);
  EXPECT_THAT(changes.out, AllOf(HasSubstr("Broke: 2 cases\n  packed/third: 2 cases"),
                                 HasSubstr("Fixed: 1 case\n  packed/first/int0")));
  EXPECT_EQ(probe_command({"--diff", after, after}).code, 0);
  cruller::Run shaken = load_run(after);
  shaken.incidents.push_back({"the worker hung"});
  EXPECT_EQ(probe_command({"--diff", after, scratch.write("shaken.json", json_report(shaken))}).code, 1);
  const Words table = split(probe_command({"--table", before, after}, no_driver).out);
  EXPECT_THAT(join(table, " "),
              AllOf(HasSubstr("packed/first 1/20 ok packed/third ok 2/20"), Not(HasSubstr("second"))));
}

TEST(Reports, KeepHostileTextAsText) {
  const Scratch scratch;
  const Outcome outcome =
      probe_run({"fail_hostile_text", "fail_broken_file", "crash_abort", "skip_*", "pass_prints", "--junit",
                 scratch.path("r.xml"), "--html", scratch.path("r.html")});
  EXPECT_THAT(outcome["fail_hostile_text"].message, HasSubstr("<b id=injected>"));
  const auto in_xml = [&](const char* path) {
    return std::string(trim(run_command({"xmllint", "--xpath", path, scratch.path("r.xml")}).out));
  };
  EXPECT_EQ(in_xml("concat(/*/@tests, /*/@failures, /*/@errors, count(//skipped), count(//b))"), "52110");
  EXPECT_THAT(in_xml("string(//testcase[@name='fail_hostile_text']/failure)"),
              HasSubstr("\\x01]]><b id=injected>&amp;"));
  const std::string page = read_text(scratch.path("r.html"));
  EXPECT_THAT(page,
              AllOf(HasSubstr("b id=injected"), Not(HasSubstr("<b id=injected")), HasSubstr("{{rows}}")));
}

}  // namespace
}  // namespace cruller::testing
