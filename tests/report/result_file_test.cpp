#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "baseline/expectations.hpp"
#include "cruller/random.hpp"
#include "model/batches.hpp"
#include "model/names.hpp"
#include "model/shrink.hpp"
#include "supervisor/journal.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller {
namespace {

// This file stands for those that users have stored. It must never be edited.
TEST(ResultFile, OneOfFormatOneOpensWhole) {
  const cruller::Run run = load_run(testing::source_path("tests/report/format1.json"));
  ASSERT_EQ(run.results.size(), 3U);
  EXPECT_EQ(run.seed, 7U);
  EXPECT_EQ(run.device.driver, "3.1");
  EXPECT_EQ(run.results[1].status, Status::fail);
  EXPECT_TRUE(run.results[1].known);
  EXPECT_TRUE(std::isinf(*run.results[1].accuracy->max_error));
  EXPECT_EQ(run.results[2].measurement->high, 2266.0);
}

// Release 0.1 wrote these two. They must never be edited.
TEST(ResultFile, OneOfTheFirstReleaseIsStillExcusedByItsBaseline) {
  cruller::Run run = load_run(testing::source_path("tests/report/release-0.1.json"));
  ASSERT_EQ(run.results.size(), 8U);
  EXPECT_EQ(verdict_of(run), RunVerdict::failed);
  const Baseline baseline = Baseline::load(testing::source_path("tests/report/release-0.1.txt"));
  Expectations(baseline).judge(run);
  EXPECT_EQ(Tally(run.results)[Verdict::known], 7U);
  EXPECT_EQ(verdict_of(run), RunVerdict::passed);
}

TEST(ResultFile, WhatCouldReadAsAPassIsRefused) {
  const testing::Scratch scratch;
  for (const std::string results :
       {R"({"name": "a"})", R"({"name": "a", "status": "fine"})", R"({"name": "a", "status": null})", "3",
        R"({"name": "a", "status": "fail"}, {"name": "a", "status": "pass"})"}) {
    EXPECT_THROW(load_run(scratch.write("r.json", R"({"format": 1, "results": [)" + results + "]}")),
                 SetupError)
        << results;
  }
  EXPECT_THROW(load_run(scratch.write("r.json", std::string(100000, '['))), SetupError);
  const std::string whole = json_report({.results = {{"a"}, {"b"}}});
  EXPECT_THROW(load_run(scratch.write("r.json", whole.substr(0, whole.size() - 20))), SetupError);
}

TEST(ResultFile, TextThatIsNoNumberIsNamed) {
  const testing::Scratch scratch;
  const std::string file = scratch.write(
      "r.json", R"({"format": 1, "results": [{"name": "a", "status": "pass", "value": "1,5"}]})");
  EXPECT_THAT([&] { load_run(file); },
              ::testing::ThrowsMessage<SetupError>(::testing::HasSubstr(R"("value": '1,5' is no number)")));
}

TEST(ResultFile, AGrowingOneIsWholeAfterEachWriteAndSurvivesATear) {
  const testing::Scratch scratch;
  const std::string path = scratch.path("r.json");
  Random random(1);
  Journal journal(path, {.cut_short = true}, {});
  for (std::size_t count = 1; count <= 30; ++count) {
    journal.add(Result{format("case{}", count), Status::fail, 1, std::string(random.below(50), '"')});
    const UnderWay written{std::vector<std::string>(random.below(40), "next")};
    journal.set(written);
    journal.write();
    UnderWay read;
    ASSERT_EQ(load_run(path, &read).results.size(), count);
    ASSERT_EQ(read.names, written.names);
  }
  const std::string text = read_text(path);
  for (std::size_t end = text.find('\n') + 1; end < text.size(); end += 1 + random.below(60)) {
    const cruller::Run run = load_run(scratch.write("torn.json", text.substr(0, end) + std::string(9, '\0')));
    EXPECT_TRUE(run.cut_short);
    EXPECT_GE(run.results.size() + 2, lines_of(text.substr(0, end)).size());
  }
}

TEST(Text, AnyBytesBecomePrintableAndSurviveTheShell) {
  EXPECT_EQ(printable("a\xc3\xa9\r\n\x1b\xc0\x80\xed\xa0\x80"), "a\xc3\xa9\n\\x1b\\xc0\\x80\\xed\\xa0\\x80");
  Random random(2);
  for (int round = 0; round < 500; ++round) {
    std::string bytes(random.below(12), ' ');
    random.fill(bytes.data(), bytes.size());
    const std::string text = printable(bytes);
    ASSERT_EQ(printable(text), text);
    ASSERT_FALSE(to_json(text).contains("\xef\xbf\xbd"));  // JSON has had nothing to replace.
  }
  const std::string awkward = "it's $(a) `b` \"*\"\n;";
  EXPECT_EQ(testing::run_command({"sh", "-c", "printf %s " + shell_word(awkward)}).out, awkward);
}

TEST(Names, AFamilyDropsWidthAndRoundingOnlyWhereTheyAreSpelled) {
  EXPECT_EQ(family_of("convert/convert_int4_sat_rte/float4"), "convert/convert_int_sat");
  EXPECT_EQ(family_of("memory/vstore_half4_rtz/float4_global"), "memory/vstore_half");
  EXPECT_EQ(family_of("math/exp2/float4"), "math/exp2");
  EXPECT_EQ(family_of("compiler_int2float"), "compiler_int2float");
}

TEST(Shrink, FindsTheLeastFailingSetWithinItsLimits) {
  std::vector<int> all(40);
  std::iota(all.begin(), all.end(), 0);
  int trials = 0;
  const auto fails = [&](const std::vector<int>& some) {
    ++trials;
    return std::ranges::count(some, 3) + std::ranges::count(some, 29) == 2;
  };
  const auto any = [](int) { return true; };
  EXPECT_THAT(shrink(
                  all, {.trials = 100}, [](int item) { return item != 7; }, fails),
              ::testing::ElementsAre(3, 7, 29));
  trials = 0;
  EXPECT_GT(shrink(all, {.trials = 5}, any, fails).size(), 2U);
  EXPECT_EQ(trials, 5);
}

TEST(Shards, TakeEveryBatchOnceAndAnEvenLoad) {
  Random random(3);
  std::vector<Batch> all(300);
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = {{.name = std::to_string(i), .cost = static_cast<float>(random.uniform(1, 100))}};
  std::set<std::string> seen;
  std::vector<float> loads;
  for (std::uint64_t index = 1; index <= 4; ++index) {
    loads.push_back(0);
    for (const Batch& batch : batches_of_shard(all, {index, 4})) {
      EXPECT_TRUE(seen.insert(batch.front().name).second);
      loads.back() += cost_of(batch);
    }
  }
  EXPECT_EQ(seen.size(), all.size());
  EXPECT_LT(*std::max_element(loads.begin(), loads.end()),
            1.1F * *std::min_element(loads.begin(), loads.end()));
}

}  // namespace
}  // namespace cruller
