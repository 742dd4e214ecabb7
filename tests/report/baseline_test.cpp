#include "baseline/baseline.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "baseline/baseline_update.hpp"
#include "cruller/random.hpp"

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
  return updated_baseline(Baseline::parse(text, ""), run, sample_catalog()).text();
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
  for (const char* bad : {"compiler_a", "compiler_a pass", ", fail", "driver: 1\ndriver: 2"})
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

TEST(Baseline, ARewriteSaysExactlyWhatRanAndKeepsTheRest) {
  Random random(1);
  Baseline baseline;
  for (int round = 0; round < 200; ++round) {
    cruller::Run run{.selection = {"some"}};
    const double ran = random.uniform(0, 1.5);
    const double failed = random.uniform(-0.2, 1.2);
    std::map<std::string, std::string> wanted;
    for (const std::string& name : sample_catalog()) {
      wanted[name] = listing_of(baseline, name);
      if (random.uniform(0, 1) > ran) continue;
      run.results.push_back({name, random.uniform(0, 1) > failed ? Status::pass
                                   : random.below(20) == 0       ? Status::crash
                                                                 : Status::fail});
      wanted[name] = baseline_status(run.results.back());
    }
    const std::string text = updated_baseline(baseline, run, sample_catalog()).text();
    baseline = Baseline::parse(text, "");
    for (const auto& [name, status] : wanted)
      ASSERT_EQ(listing_of(baseline, name), status) << name << '\n' << text;
    ASSERT_EQ(rewritten(text, run), text);
  }
}

}  // namespace
}  // namespace cruller
