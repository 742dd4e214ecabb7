// The statistics, the search and the comparison, on made-up samples.
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numeric>

#include "base/errors.hpp"
#include "cruller/random.hpp"
#include "report/benchmark_files.hpp"
#include "timing/comparison.hpp"
#include "timing/host.hpp"
#include "timing/memory_view.hpp"
#include "timing/sampling.hpp"
#include "timing/statistics.hpp"
#include "timing/units.hpp"

namespace cruller::timing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Statistics, TheIntervalHasTheTabulatedRanks) {
  for (const auto& [count, rank] :
       {std::pair{1U, 1}, {5U, 1}, {8U, 1}, {9U, 2}, {20U, 6}, {100U, 40}, {1000U, 469}}) {
    std::vector<double> samples(count);
    std::iota(samples.rbegin(), samples.rend(), 1);
    const Estimate found = estimate(samples);
    EXPECT_EQ(found.median, (count + 1) / 2.0);
    EXPECT_EQ(found.low, rank);
    EXPECT_EQ(found.high, count + 1.0 - rank);
  }
}

TEST(Statistics, TheIntervalHoldsTheMedianOfASkewedDistribution) {
  Random random(1);
  int held = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> samples(6 + random.below(40));
    for (double& sample : samples) sample = -std::log(1 - random.uniform(0, 1));
    const Estimate found = estimate(samples);
    held += found.low <= M_LN2 && M_LN2 <= found.high ? 1 : 0;
  }
  EXPECT_GE(held, 1900);
}

TEST(Statistics, SamplingStopsWhenTightOrOutOfTime) {
  const std::vector<double> tight(12, 5.0);
  const std::vector<double> loose{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  EXPECT_FALSE(enough(tight, 0.01, 1));
  EXPECT_TRUE(enough(tight, 0.2, 1));
  EXPECT_FALSE(enough(loose, 0.9, 1));
  EXPECT_TRUE(enough(loose, 1, 1));
  EXPECT_FALSE(enough({1, 1, 1}, 2, 1));
  EXPECT_TRUE(enough({1, 1, 1}, 30, 1));
  EXPECT_FALSE(is_noisy(tight));
  EXPECT_TRUE(is_noisy(loose));
  EXPECT_TRUE(is_noisy({1, 1, 1}));
}

TEST(Sampling, RefusesFiguresThatMeanNothing) {
  for (const double figure : {0.0, -1.0, double{NAN}, double{INFINITY}}) {
    EXPECT_THROW(sample([&] { return figure; }, "FPS", 0), Failure);
  }
}

TEST(Sampling, BatchesShortRuns) {
  const auto runs_for = [](double each) {
    return calibrate({[each](std::size_t runs) { return 20e-6 + each * static_cast<double>(runs); }}, 5e-3)
        .runs;
  };
  EXPECT_NEAR(static_cast<double>(runs_for(5e-6)), 850, 200);
  EXPECT_EQ(runs_for(1), 1U);
  EXPECT_EQ(runs_for(0), 4096U);
  EXPECT_EQ(calibrate({[](std::size_t) { return 1e-6; }, [] { return 7U; }}, 5e-3).runs, 7U);
  EXPECT_EQ(batches_in_sample({1, 0.01}, 0.5), 4U);
  EXPECT_EQ(batches_in_sample({1, 2.0}, 0.5), 1U);
  EXPECT_EQ(batches_in_sample({100, 0.005}, 0.5), 1U);
}

TEST(Sampling, AStallDoesNotCutTheBatchShort) {
  for (int stalled = 0; stalled < 6; ++stalled) {
    int timings = 0;
    const BatchTimer time{[&](std::size_t runs) {
      return 20e-6 + 5e-6 * static_cast<double>(runs) + (timings++ == stalled ? 8e-3 : 0);
    }};
    EXPECT_NEAR(static_cast<double>(calibrate_twice(time, 5e-3).runs), 850, 200) << stalled;
  }
}

TEST(Sampling, TheSearchSeesThroughCompilingAndAStall) {
  double each = 0;
  int timings = 0;
  const auto variant = [&](double seconds, const char* name) -> Variant {
    return [&each, seconds, name] { return each = seconds, name; };
  };
  // Each variant is timed twice at first, so the fourth timing is the best one's trial.
  const BatchTimer time{[&](std::size_t runs) {
    ++timings;
    return each * static_cast<double>(runs) + (timings == 3 ? 5 : timings == 4 ? 9e-3 : 0);
  }};
  EXPECT_EQ(
      tune({variant(2e-3, "slow"), variant(1e-3, "best"), variant(1e-9, ""), variant(3e-3, "slowest")}, time),
      "best");
  EXPECT_EQ(each, 1e-3);
  EXPECT_THROW(tune({variant(1, "")}, time), Skip);
}

TEST(Sampling, EventTimesMustMatchTheHostsClock) {
  EXPECT_TRUE(clocks_agree(4.95e-3, 5e-3));
  for (const double wrong : {1e-9, 4e-3, 5.5e-3, 1.8e10}) EXPECT_FALSE(clocks_agree(wrong, 5e-3));
}

TEST(Units, AFigureIsRightUnderItsPrefix) {
  const std::map<std::string, double> rates{
      {"GB/s", 1e9},     {"GB/S", 1e9},     {"TFLOP/s", 1e12}, {"TFLOPS", 1e12},  {"FLOP/s", 1},
      {"PFLOP/s", 1e15}, {"MB/s", 1e6},     {"kB/s", 1e3},     {"GiB/s", 0x1p30}, {"Mitems/s", 1e6},
      {"Gelem/s", 1e9},  {"Elements/s", 1}, {"Pixels/s", 1},   {"Texels/s", 1},   {"GTexel/s", 1e9},
      {"MAC/s", 1},      {"TMAC/s", 1e12},  {"keys/s", 1},     {"rows/s", 1},     {"M rows/s", 1e6},
      {"G/s", 1e9},      {"FPS", 1},        {"kHz", 1e3},      {"MB/ms", 1e9},    {"B/ns", 1e9}};
  for (const auto& [unit, rate] : rates) EXPECT_DOUBLE_EQ(figure_of({6e12, unit}, 2), 3e12 / rate) << unit;
  EXPECT_DOUBLE_EQ(figure_of({6e12, "us"}, 2), 2e6);
}

TEST(Units, ADoubtfulUnitIsRefused) {
  for (const std::string unit :
       {"", "GB", "%", "cycles", "GB/min", "B/cycle", "Triangles/s", "Grows/s", "krows/s", "gb/s", "mflops",
        "megapixels/s", "10^9 rows/s", "million rows/s"}) {
    EXPECT_THAT([&] { rate_of(unit); }, ::testing::ThrowsMessage<Failure>(HasSubstr('"' + unit + '"')));
  }
}

TEST(Host, OnlyOtherProcessesCountAsWaiting) {
  EXPECT_EQ(waiting_share({}, {.running = 1, .waiting = 1, .busy = 1}), 0);
  EXPECT_EQ(waiting_share({}, {.running = 1, .waiting = 0, .busy = 60}), 0);
  EXPECT_EQ(waiting_share({}, {.running = 1, .waiting = 1, .busy = 60}), 0.5);
}

TEST(Content, EveryWrongByteIsFoundAndPlaced) {
  std::vector<std::uint32_t> words(5000);
  const Content content = noise_from(7);
  content(0, words);
  const auto bytes = std::as_writable_bytes(std::span(words)).first(19999);
  EXPECT_NO_THROW(assert_bytes(bytes, content));
  for (const std::size_t at : {0U, 16383U, 16384U, 19998U}) {
    bytes[at] ^= std::byte{1};
    EXPECT_THAT([&] { assert_bytes(bytes, content); },
                ::testing::ThrowsMessage<Failure>(HasSubstr("at byte " + std::to_string(at / 4 * 4) + "\n")));
    bytes[at] ^= std::byte{1};
  }
}

Measurement figure(double value) {
  return {.value = value, .low = 0.99 * value, .high = 1.01 * value, .unit = "GB/s"};
}

struct Compared {
  const std::string& verdict() const { return result.measurement.value().comparison.value().verdict; }

  Result result;
  int reruns = 0;
};

Compared compared(const Measurement& before, const std::function<std::optional<Measurement>()>& next) {
  const auto run = [&] {
    const std::optional<Measurement> measurement = next();
    return std::vector{
        Result{.name = "b", .status = measurement ? Status::pass : Status::fail, .measurement = measurement}};
  };
  std::vector<Result> results = run();
  int reruns = 0;
  compare({.results = {{.name = "b", .measurement = before}}}, results,
          [&](const auto&) { return ++reruns, run(); });
  return {results.front(), reruns};
}

Compared compared(const Measurement& before, const Measurement& every_run) {
  return compared(before, [&] { return every_run; });
}

Compared compared_with_100(std::vector<double> values) {
  return compared(figure(100), [&, next = 0U]() mutable { return figure(values.at(next++)); });
}

TEST(Comparison, ConfirmsOnlyWhatFreshProcessesRepeat) {
  EXPECT_EQ(compared_with_100({99}).verdict(), Comparison::unclear);
  EXPECT_EQ(compared_with_100({60, 99, 101}).verdict(), Comparison::unclear);
  EXPECT_EQ(compared_with_100({80, 80, 80, 97, 97}).verdict(), Comparison::unclear);
  EXPECT_EQ(compared_with_100({80, 82, 97, 78, 80}).verdict(), Comparison::slower);
  EXPECT_EQ(compared_with_100({94, 82, 80, 78, 80}).verdict(), Comparison::slower);
  EXPECT_EQ(compared_with_100({130, 125, 128, 131, 127}).verdict(), Comparison::faster);
  EXPECT_EQ(verdict_of(compared(figure(100), figure(80)).result), Verdict::failure);
  EXPECT_EQ(verdict_of(compared(figure(100), figure(130)).result), Verdict::pass);
}

TEST(Comparison, ALongerTimeIsSlower) {
  Measurement now = figure(130);
  now.lower_is_better = true;
  EXPECT_EQ(compared(figure(100), now).verdict(), Comparison::slower);
  now.drift = 1.5;
  EXPECT_EQ(compared(figure(100), now).verdict(), Comparison::unclear);
}

TEST(Comparison, AFigureThatVariesByNatureNeedsEveryRun) {
  int runs = 0;
  std::optional<double> arithmetic;
  const auto once_as_before = [&] {
    Measurement now = figure(++runs == 4 ? 100 : 50);
    now.drift = 1.4;
    now.host_arithmetic = arithmetic;
    return now;
  };
  EXPECT_EQ(compared(figure(100), once_as_before).verdict(), Comparison::unclear);
  EXPECT_EQ(compared(figure(100), once_as_before).verdict(), Comparison::slower);
  runs = 0;
  arithmetic = 50;
  EXPECT_EQ(compared(figure(100), once_as_before).verdict(), Comparison::slower);
}

TEST(Comparison, AllowsForTheMachine) {
  Measurement busy = figure(50);
  busy.waiting = 0.5;
  EXPECT_EQ(compared(figure(100), busy).verdict(), Comparison::unclear);
  EXPECT_EQ(compared(busy, figure(100)).verdict(), Comparison::unclear);

  const auto with = [](std::optional<double> Measurement::* host_rate) {
    return [host_rate](double value, double rate) {
      Measurement measurement = figure(value);
      measurement.*host_rate = rate;
      return measurement;
    };
  };
  const auto beside_host = with(&Measurement::host_copy);
  EXPECT_EQ(compared(beside_host(55, 50), beside_host(33, 30)).verdict(), Comparison::unclear);
  EXPECT_EQ(compared(beside_host(55, 50), beside_host(26, 30)).verdict(), Comparison::slower);
  EXPECT_EQ(compared(beside_host(2, 50), beside_host(1.6, 30)).verdict(), Comparison::slower);

  const auto on_core = with(&Measurement::host_arithmetic);
  EXPECT_EQ(compared(on_core(100, 50), on_core(60, 30)).verdict(), Comparison::unclear);
  EXPECT_EQ(compared(on_core(100, 50), on_core(30, 30)).verdict(), Comparison::slower);
  EXPECT_EQ(compared(on_core(100, 50), on_core(60, 50)).verdict(), Comparison::slower);

  Measurement noisy = figure(100);
  noisy.low = 70;
  EXPECT_EQ(compared(noisy, figure(80)).verdict(), Comparison::unclear);
  Measurement disturbed = figure(60);
  disturbed.high = 100;
  EXPECT_EQ(compared(figure(100), disturbed).verdict(), Comparison::unclear);
}

TEST(Comparison, SeparatesAQuarterFromDriftAndStalls) {
  Random random(2);
  const auto drifting = [&](double value) { return figure(value * random.uniform(0.96, 1.04)); };
  const auto disturbed = [&](double value) { return drifting(random.below(20) == 0 ? value / 2 : value); };
  for (int trial = 0; trial < 500; ++trial) {
    EXPECT_NE(compared(drifting(100), [&] { return disturbed(100); }).verdict(), Comparison::slower);
    EXPECT_EQ(compared(drifting(100), [&] { return disturbed(80); }).verdict(), Comparison::slower);
  }
}

TEST(Comparison, NeedsLikeWithLike) {
  Measurement other_unit = figure(1000);
  other_unit.unit = "FPS";
  Measurement other_size = figure(1000);
  other_size.size = "64x64";
  for (const Measurement& before : {other_unit, other_size, figure(0), figure(NAN)}) {
    const Compared outcome = compared(before, figure(100));
    EXPECT_EQ(outcome.verdict(), Comparison::incomparable);
    EXPECT_EQ(outcome.reruns, 0);
  }
}

TEST(Comparison, AFailingRerunTakesTheFigureAway) {
  int runs = 0;
  const Compared outcome =
      compared(figure(100), [&] { return runs++ == 0 ? std::optional(figure(50)) : std::nullopt; });
  EXPECT_EQ(outcome.result.status, Status::fail);
  EXPECT_FALSE(outcome.result.measurement);
}

TEST(Comparison, ALostFigureFailsTheRun) {
  const cruller::Run earlier{.results = {{.name = "lost", .measurement = figure(100)},
                                         {.name = "lost in a rerun", .measurement = figure(100)},
                                         {.name = "never ran", .status = Status::skip}}};
  const auto skipped = [](const std::string& name) {
    return Result{.name = name, .status = Status::skip, .message = "needs images"};
  };
  std::vector results{skipped("lost"), Result{.name = "lost in a rerun", .measurement = figure(50)},
                      skipped("never ran")};
  compare(earlier, results, [&](const auto& names) { return std::vector{skipped(names.at(0))}; });
  for (const Result& lost : std::span(results).first(2)) {
    EXPECT_EQ(verdict_of(lost), Verdict::failure) << lost.name;
    EXPECT_THAT(lost.message, HasSubstr("100 GB/s in the earlier run, and is now skipped: needs images"));
    EXPECT_TRUE(lost.cause);
  }
  EXPECT_EQ(verdict_of(results[2]), Verdict::skip);
}

TEST(Reports, AWidthBehindItsScalarStandsOut) {
  cruller::Run run;
  for (const auto& [width, value] : {std::pair{1U, 100}, {2U, 50}, {4U, 97}, {8U, 400}}) {
    Measurement measurement = figure(value);
    measurement.overload = "math/sin/floatn";
    measurement.width = width;
    run.results.push_back({.name = std::to_string(width), .measurement = measurement});
  }
  EXPECT_THAT(benchmark_html({&run, 1}),
              ::testing::ContainsRegex(
                  "<th>sin/<wbr>floatn<td title=[^>]*>100.0<td class=.behind[^>]*>&#9660;50.00<td>"
                  "<td title=[^>]*>97.00<td title=[^>]*>400.0<td>"));
}

TEST(Reports, AWideIntervalDoesNotFlattenACurve) {
  Measurement measurement = figure(20);
  measurement.curve = {{1024, 50, 1, 5000}, {2048, 20, 19, 21}};
  const cruller::Run run{.results = {{.name = "curve", .measurement = measurement}}};
  EXPECT_THAT(benchmark_html({&run, 1}), HasSubstr(R"(<polyline points="0.0,0.0 100.0,100.0 ")"));
}

TEST(Reports, KeepTextAsText) {
  const std::string hostile = "=<b onclick=\"x\">,";
  Measurement measurement = figure(12.5);
  measurement.unit = measurement.counts = measurement.size = measurement.launch = hostile;
  measurement.curve = {{1024, 3, 2, 4}, {2048, 2, 1, 3}};
  measurement.comparison = Comparison{.verdict = hostile, .note = hostile};
  const cruller::Run run{.device = {hostile, hostile, hostile},
                         .results = {{.name = hostile, .measurement = measurement},
                                     {.name = "broken", .status = Status::fail, .message = hostile}}};
  EXPECT_THAT(benchmark_html({&run, 1}), Not(HasSubstr("<b onclick")));
  EXPECT_THAT(benchmark_html({&run, 1}), HasSubstr("<polyline"));
  EXPECT_THAT(benchmark_csv(run), HasSubstr("\r\n\"'=<b onclick=\"\"x\"\">,\",pass,12.5,12.375,12.625,"));
  EXPECT_THAT(benchmark_csv(run), HasSubstr("\r\n\"broken\",fail,,,,"));
}

}  // namespace
}  // namespace cruller::timing
