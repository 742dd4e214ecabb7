#include "baseline/baseline.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "baseline/baseline_update.hpp"
#include "baseline/expectations.hpp"
#include "cruller/random.hpp"
#include "model/capabilities.hpp"
#include "model/names.hpp"

namespace cruller {
namespace {

using Names = std::vector<std::string>;

Names sample_catalog() {
  Names names{"compiler_a", "compiler_b"};
  for (const std::string width : {"", "2", "4", "16"}) {
    for (const char* type : {"float", "double"}) {
      for (const char* built_in : {"exp", "exp2", "sin"})
        names.push_back(format("math/{}/{}{}", built_in, type, width));
      for (const char* suffix : {"", "_rte", "_sat", "_sat_rte", "_sat_rtn"})
        names.push_back(format("convert/convert_int{}{}/{}{}", width, suffix, type, width));
    }
  }
  return names;
}

/// A run of the cases that one glob matches, in which those fail that another matches.
Run run_of(const std::string& selected, const std::string& failing) {
  Run run{.selection = selected == "*" ? Names{} : Names{selected}};
  for (const std::string& name : sample_catalog()) {
    if (BaselineEntry{selected}.matches(name))
      run.results.push_back({name, BaselineEntry{failing}.matches(name) ? Status::fail : Status::pass});
  }
  return run;
}

std::string rewritten(const std::string& text, const Run& run) {
  return updated_baseline(Baseline::parse(text, ""), run, sample_catalog());
}

std::string listing_of(const Baseline& baseline, const std::string& name) {
  Result result{name};
  Expectations(baseline).judge(result);
  return result.listed_as;
}

TEST(Baseline, ReadsAFileAsPeopleTypeIt) {
  const Baseline baseline = Baseline::parse(
      "Driver : 3.1* \r\n\r\n  math/sin/*\tFAIL  # why\r\ncompiler_a,Crash\r\nname with#space flaky", "");
  EXPECT_TRUE(baseline.fits({.driver = "3.1+debian"}));
  EXPECT_FALSE(baseline.fits({.driver = "7.1"}));
  EXPECT_EQ(listing_of(baseline, "math/sin/float"), "fail");
  EXPECT_EQ(listing_of(baseline, "compiler_a"), "crash");
  EXPECT_EQ(listing_of(baseline, "compiler_ab"), "");
  EXPECT_EQ(listing_of(baseline, "name with#space"), "flaky");
  for (const char* bad : {"compiler_a", "compiler_a pass", ", fail", "driver: 1\ndriver: 2",
                          "a fail (oddity)", "a fail (crash; SIGSEGV)", "a fail (crash"})
    EXPECT_THROW(Baseline::parse(bad, ""), SetupError) << bad;
}

TEST(Baseline, IsWrittenCompactly) {
  EXPECT_EQ(rewritten("", run_of("*", "math/exp*")), "math/exp/* fail\nmath/exp2/* fail\n");
  EXPECT_EQ(rewritten("", run_of("*", "math/sin/float?*")), "math/sin/float[0-9]* fail\n");
  EXPECT_EQ(rewritten("", run_of("*", "*_sat*/float*")), "convert/convert_int*_sat*/float* fail\n");
}

TEST(Baseline, ARewriteKeepsOtherLinesAndComments) {
  const std::string old =
      "# Title\ndriver: 1\n\n# On b\ncompiler_b crash  # late\n# On sin\nmath/sin/* fail  # lanes\nunknown "
      "fail\n# End\n";
  EXPECT_EQ(rewritten(old, run_of("math/exp/*", "none")), old);
  EXPECT_EQ(rewritten(old, run_of("math/sin/double*", "none")), replace_all(old, "sin/*", "sin/float*"));
  EXPECT_EQ(rewritten(old, run_of("*", "math/sin/*")),
            "# Title\ndriver: 1\n\n# On b\n# On sin\nmath/sin/* fail  # lanes\n# End\n");
}

TEST(Baseline, ARewriteKeepsTheLineOfAHangThatWasHeldBack) {
  cruller::Run run = run_of("math/sin/*", "none");
  for (Result& result : run.results) {
    if (result.name == "math/sin/double")
      result = {.name = result.name, .status = Status::skip, .held_back = true};
  }
  EXPECT_EQ(rewritten("math/sin/* timeout\n", run), "math/sin/double timeout\n");
}

Result judged(const Baseline& baseline, Result result) {
  Expectations(baseline).judge(result);
  return result;
}

Result failing(const std::string& name, const std::string& cause) {
  return {.name = name, .status = Status::fail, .cause = Cause::parse(cause)};
}

TEST(Baseline, ExpectsOnlyTheListedCause) {
  const Baseline baseline = Baseline::parse(
      "a(1) FAIL ( Wrong Value ;inputs: +0,nan; lanes: all )  # why\na* fail (wrong value; inputs: huge)\nb "
      "fail",
      "");
  EXPECT_TRUE(judged(baseline, failing("a(1)", "wrong value; inputs: NaN, huge; lanes: 3")).known);
  EXPECT_EQ(judged(baseline, failing("a(1)", "wrong value; inputs: NaN, -0")).unlisted,
            "wrong value; inputs: -0");
  EXPECT_FALSE(judged(baseline, failing("a2", "wrong value; inputs: NaN")).known);
  EXPECT_FALSE(judged(baseline, failing("a2", "build error")).known);
  EXPECT_TRUE(judged(baseline, failing("b", "build error")).known);
  EXPECT_TRUE(judged(baseline, {"a2", Status::fail}).known);
}

TEST(Baseline, ARewriteSaysExactlyWhatRanAndKeepsTheRest) {
  const Names causes{"wrong value; inputs: +0", "wrong value; inputs: +0, NaN", "build error"};
  const auto excused = [&](const Baseline& baseline, const std::string& name) {
    const Expectations expectations(baseline);
    std::string marks;
    for (const std::string& cause : causes) {
      Result result = failing(name, cause);
      expectations.judge(result);
      marks += result.known ? 'y' : 'n';
    }
    return marks;
  };
  const Names marks_by_cause{"ynn", "yyn", "nny"};
  Random random(1);
  Baseline baseline = Baseline::parse("math/* fail", "");
  for (int round = 0; round < 40; ++round) {
    cruller::Run run{.selection = {"some"}};
    const double ran = random.uniform(0, 1.5);
    const double failed = random.uniform(-0.2, 1.2);
    std::map<std::string, std::string> wanted;
    for (const std::string& name : sample_catalog()) {
      wanted[name] = excused(baseline, name);
      if (random.uniform(0, 1) > ran) continue;
      const std::size_t cause = random.below(8) == 0 ? random.below(causes.size()) : 0;
      const bool fails = random.uniform(0, 1) < failed;
      run.results.push_back(fails ? failing(name, causes[cause]) : Result{name});
      wanted[name] = fails ? marks_by_cause[cause] : "nnn";
    }
    const std::string text = updated_baseline(baseline, run, sample_catalog());
    baseline = Baseline::parse(text, "");
    for (const auto& [name, marks] : wanted)
      ASSERT_EQ(excused(baseline, name), marks) << name << '\n' << text;
    ASSERT_EQ(rewritten(text, run), text);
  }
}

TEST(Baseline, FindsEveryGlobThatMatchesAName) {
  const Names pieces{"*",    "?", "[a-f]", "[!x]",  "[]a]",  "[",    "]",
                     "math", "/", "exp",   "float", "/sin/", "loat", "2"};
  Random random(2);
  std::string text;
  for (int line = 0; line < 3000; ++line) {
    for (auto count = 1 + random.below(5); count > 0; --count)
      text += random.below(2) == 0 ? "*" : pieces[random.below(pieces.size())];
    text += " fail\n";
  }
  const Baseline baseline = Baseline::parse(text, "");
  const Expectations expectations(baseline);
  for (const std::string& name : sample_catalog()) {
    const auto matching =
        std::ranges::count_if(baseline.entries, [&](const auto& entry) { return entry.matches(name); });
    ASSERT_EQ(std::ssize(expectations.entries_for(name)), matching) << name;
  }
}

TEST(Baseline, TestsAndBenchmarksOfAnyNameShareAFile) {
  const cruller::Run benchmarks{.benchmarks = true, .results = {{"example_bandwidth", Status::fail}}};
  const std::string shared =
      updated_baseline(Baseline::parse("compiler_a fail\n", ""), benchmarks, {"example_bandwidth"});
  EXPECT_EQ(shared, "compiler_a fail\n\n[benchmarks]\nexample_bandwidth fail\n");
  EXPECT_EQ(rewritten(shared, run_of("*", "compiler_b")), replace_all(shared, "compiler_a", "compiler_b"));
  EXPECT_EQ(updated_baseline(Baseline::parse(shared, ""), {.benchmarks = true}, {"other"}),
            "compiler_a fail\n\n[benchmarks]\n");
}

TEST(Baseline, ATestAndItsBenchmarkAreListedApart) {
  const std::string text = "math/sin/* fail\n\n[benchmarks]\nmath/cos/* fail\n";
  const Baseline baseline = Baseline::parse(text, "");
  EXPECT_FALSE(Expectations(baseline, Kind::benchmark).lists("math/sin/float", Status::fail));
  EXPECT_FALSE(Expectations(baseline, Kind::test).lists("math/cos/float", Status::fail));
  const cruller::Run benchmarks{.benchmarks = true,
                                .results = {{"math/sin/float"}, {"math/cos/float", Status::fail}}};
  EXPECT_EQ(updated_baseline(baseline, benchmarks, {"math/sin/float", "math/cos/float"}), text);
}

TEST(Capabilities, AreJoinedAndLostOneByOne) {
  const Names joined = join_capabilities({"write/R", "fp64", "read/R", "read/A", "write/A", "read/RG"});
  EXPECT_THAT(joined, ::testing::ElementsAre("fp64", "read/RG", "read,write/A,R"));
  EXPECT_THAT(lost_capabilities(joined, {"FP64", "read/A,R,RG", "write/A", "more"}),
              ::testing::ElementsAre("write/R"));
}

TEST(Cause, AnyTextSurvivesABaselineLine) {
  Random random(3);
  for (int round = 0; round < 300; ++round) {
    Cause cause(static_cast<FailureKind>(random.below(8)));
    for (auto facts = random.below(4); facts > 0; --facts) {
      std::string value(random.below(100), ' ');
      random.fill(value.data(), value.size());
      cause.add(random.below(2) == 0 ? "inputs" : "error", value);
    }
    const Baseline baseline = Baseline::parse(format("a {}", Listing{"fail", cause}.text()), "");
    ASSERT_EQ(baseline.entries.at(0).listing.cause->text(), cause.text());
  }
}

}  // namespace
}  // namespace cruller
