// Holds the vectorised verdict to the exact one. Needs no device.
#include "suites/rows/exhaustive/block_judge.hpp"

#include <gtest/gtest.h>

#include "functions.hpp"
#include "numeric/values.hpp"
#include "suites/rows/exhaustive/tile_judge.hpp"
#include "suites/rows/inputs.hpp"

namespace cruller::rows {
namespace {

using detail::instruction_set;
using detail::InstructionSet;

/// A block repeats this many inputs, so that the exact rule is asked about few.
constexpr std::uint32_t period = 64;

/// A result at, or just beyond, one end of what is accepted, or one of the usual suspects.
std::uint64_t borderline(Scalar type, const Expectation& expected, Random& random) {
  if (expected.accepted.spans.empty() || random.below(8) == 0) return special_values(type)[random.below(15)];
  const Accepted::Span span = expected.accepted.spans[random.below(expected.accepted.spans.size())];
  return bits_at(type,
                 ((random.below(2) == 0 ? span.low : span.high) + random.below(3) - 1) & all_ones(type));
}

std::uint64_t best_result(const Rule& rule, const Expectation& expected) {
  if (!is_float(rule.type) || rule.output->reference.real == nullptr)
    return expected.accepted.spans.empty() ? 0 : bits_at(rule.type, expected.accepted.spans.front().low);
  return bits_of(rule.type, round_to(rule.format, expected.exact, Rounding::nearest_even));
}

/// One lane of one result on one run of inputs, judged both ways.
class Comparison {
 public:
  Comparison(const TestedFunction& function, const Rule& rule, std::size_t lane, InputEnumeration::Run run)
      : function_(function), rule_(rule), lane_(lane), run_(run), enumeration_(function), expected_(period) {
    for (std::size_t i = 0; i < period; ++i) rule.accept(enumeration_.input(run[i]), lane, expected_[i]);
  }

  void with_all_borderline(BlockJudge& judge, Random& random) {
    run_.count = period;
    for (std::size_t i = 0; i < period; ++i) put(i, borderline(rule_.type, expected_[i], random));
    const auto open = std::ranges::count_if(expected_, &Expectation::unjudged);
    EXPECT_LE(judge.prepare(run_, rule_, lane_), open);
    compare(judge, 0, 0, period);
  }

  /// Only a block that is otherwise right can pass the quick tests.
  void with_one_borderline(BlockJudge& judge, Random& random) {
    run_.count = block_size;
    for (std::size_t i = 0; i < period; ++i) put(i, best_result(rule_, expected_[i]));
    const std::size_t bytes = period * size_of(rule_.type);
    for (std::size_t at = bytes; at < block_size * size_of(rule_.type); at += bytes)
      std::copy_n(got_.begin(), bytes, got_.begin() + static_cast<std::ptrdiff_t>(at));
    judge.prepare(run_, rule_, lane_);
    for (int turn = 0; turn < 6; ++turn) {
      const std::size_t i = turn == 0 ? 0 : random.below(block_size);
      put(i, borderline(rule_.type, expected_[i % period], random));
      compare(judge, 1e30, i, i + 1);
      put(i, best_result(rule_, expected_[i % period]));
    }
  }

 private:
  void put(std::size_t i, std::uint64_t bits) { store_bits(rule_.type, got_.data(), i, bits); }

  void compare(BlockJudge& judge, double known_error, std::size_t first, std::size_t end) {
    BlockJudgement judgement;
    judge.judge(got_.data(), known_error, judgement);
    for (std::size_t i = first; i < end; ++i) {
      const std::uint64_t bits = load_bits(rule_.type, got_.data(), i);
      ASSERT_EQ(judgement.wrong > 0 && judgement.is_wrong[i] != 0,
                rule_.judge(expected_[i % period], bits).wrong)
          << function_.describe(enumeration_.input(run_[i]), function_.overload.widths[0]) << " as "
          << describe(rule_.type, bits);
    }
  }

  const TestedFunction& function_;
  const Rule& rule_;
  std::size_t lane_;
  InputEnumeration::Run run_;
  InputEnumeration enumeration_;
  std::vector<Expectation> expected_;
  std::vector<unsigned char> got_ = std::vector<unsigned char>(block_size * 8);
};

void compare_with_exact_rule(const TestedFunction& function, const Inputs& inputs, Random& random) {
  const InputEnumeration enumeration(function);
  const auto judge = std::make_unique<BlockJudge>(enumeration);
  const InstructionSet best = instruction_set();
  for (int turn = 0; turn < 9; ++turn) {
    const Rule::Input around = inputs[random.below(turn < 4 ? inputs.size() : inputs.directed)];
    std::uint32_t number = 0;
    for (std::size_t element = 0; element < around.size(); ++element)
      number |= static_cast<std::uint32_t>(around[element] << enumeration.shift(element));
    const InputEnumeration::Run run{
        .first = 0, .moving = period - 1, .fixed = number & ~(period - 1), .count = 0};

    instruction_set() = std::min(best, static_cast<InstructionSet>(turn % 3));
    for (std::size_t result = 0; result < function.rules.size(); ++result) {
      Comparison comparison(function, function.rules[result], random.below(function.results[result].span),
                            run);
      comparison.with_all_borderline(*judge, random);
      comparison.with_one_borderline(*judge, random);
    }
  }
  instruction_set() = best;
}

bool is_streamed(const Overload& overload) {
  const bool plain = overload.space == Space::none || overload.space == Space::global;
  const bool done_by_default = overload.input_bits() <= 16 && overload.arguments().size() == 1 &&
                               overload.arguments().front().span == 1;
  return overload.style == CallStyle::plain && plain && !done_by_default && overload.row->variant.empty() &&
         overload.input_bits() <= 32;
}

TEST(BlockJudge, AgreesWithTheExactRule) {
  // --gtest_random_seed=N tries other inputs.
  Random random(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  const FloatRules rule_sets[] = {{}, flushing(), embedded(), relaxed()};
  std::size_t compared = 0;
  for (const Overload& overload : overloads()) {
    if (!is_streamed(overload)) continue;
    const bool integers = overload.row->outputs[0].reference.real == nullptr && !is_float(overload.type);
    for (const FloatRules& float_rules : std::span(rule_sets).first(integers ? 1 : 4)) {
      const TestedFunction function(overload, float_rules);
      ASSERT_TRUE(BlockReference::exists_for(function)) << overload.name(overload.widths[0]);
      SCOPED_TRACE(overload.name(overload.widths[0]) + ", rules " + std::to_string(&float_rules - rule_sets));
      const Inputs inputs = default_inputs(function, 1);
      ASSERT_GT(inputs.directed, 0);
      compare_with_exact_rule(function, inputs, random);
      ++compared;
    }
  }
  EXPECT_GT(compared, 2000);
}

TEST(BlockJudge, SpendsLittleOnRightResults) {
  for (const Overload& overload : overloads()) {
    if (!is_streamed(overload) || overload.input_bits() != 32) continue;
    const TestedFunction function(overload, {});
    const InputEnumeration enumeration(function);
    const auto judge = std::make_unique<BlockJudge>(enumeration);
    const Rule& rule = function.rules[0];
    const std::size_t blocks = overload.row->group == "math" ? 12 : 3;
    Expectation expected;
    std::vector<std::uint64_t> got(block_size);
    for (std::size_t block = 1; block <= blocks; ++block) {
      const InputEnumeration::Run run = enumeration.run(enumeration.blocks() / 13 * block + 7);
      for (std::size_t i = 0; i < block_size; ++i) {
        rule.accept(enumeration.input(run[i]), 0, expected);
        store_bits(rule.type, got.data(), i, best_result(rule, expected));
      }
      BlockJudgement judgement;
      judge->prepare(run, rule);
      judge->judge(got.data(), 1, judgement);
      EXPECT_EQ(judgement.wrong, 0) << overload.name(overload.widths[0]);
    }
    EXPECT_LT(judge->referred(), blocks * block_size / 100) << overload.name(overload.widths[0]);
    if (overload.type == Scalar::f32 && !rule.coarse) {
      EXPECT_LE(judge->measured(), blocks / 4) << overload.name(overload.widths[0]);
    }
  }
}

/// Holds what a test wrote into it.
struct HostTile : Tile {
  unsigned char* input() override { return nullptr; }
  void submit(std::span<const Kernel> /*kernels*/, std::uint32_t /*first_input*/) override {}
  void wait() override {}
  unsigned char* output(std::size_t /*layout*/, std::size_t /*result*/) override { return results.data(); }
  bool is_poisoned_by_host() const override { return false; }

  std::vector<unsigned char> results;
};

TEST(TileJudge, FindsAFaultInOneLaneOfAFunctionThatMixesLanes) {
  const TestedFunction function = function_named("convert/as_uchar3/uchar4");
  const InputEnumeration enumeration(function);
  BufferSizes sizes;
  const Layout layout(function, 3, block_size, Layout::Spacing::dense, sizes);
  constexpr std::size_t block = 0x9e3779b9 / block_size;
  HostTile tile;
  for (std::size_t i = 0; i < block_size; ++i) {
    const std::vector<std::uint64_t> input = enumeration.input(enumeration.run(block)[i]);
    for (std::size_t lane = 0; lane < 3; ++lane)
      tile.results.push_back(static_cast<unsigned char>(input[lane]));
  }
  tile.results[3 * 500 + 2] ^= 1;
  TileTotals totals;
  std::make_unique<TileJudge>(enumeration, std::span(&layout, 1), tile)->judge(block, 1, {&totals, 1});
  EXPECT_EQ(totals.findings.wrong, 1);
  ASSERT_TRUE(totals.findings.mismatch);
  EXPECT_EQ(totals.findings.mismatch->element, 2);
  EXPECT_EQ(totals.findings.mismatch->call, enumeration.input(enumeration.run(block)[500]));
}

TEST(BlockJudge, FindsAnErrorJustAboveTheKnownOne) {
  const TestedFunction function = function_named("math/exp/float");
  const Rule& rule = function.rules[0];
  const InputEnumeration enumeration(function);
  const auto judge = std::make_unique<BlockJudge>(enumeration);
  const InputEnumeration::Run run = enumeration.run(0x3fc00000 / block_size);
  std::vector<std::uint32_t> got;
  Expectation expected;
  double error = 0;
  for (std::size_t i = 0; i < block_size; ++i) {
    rule.accept(enumeration.input(run[i]), 0, expected);
    got.push_back(static_cast<std::uint32_t>(best_result(rule, expected) + (i == 500 ? 2 : 0)));
    error = std::max(error, rule.judge(expected, got.back()).error);
  }
  BlockJudgement judgement;
  judge->prepare(run, rule);
  judge->judge(got.data(), error - 0.001, judgement);
  EXPECT_NEAR(judgement.max_error, error, 0.001);
  EXPECT_EQ(judgement.worst, 500);
  judge->judge(got.data(), error + 0.001, judgement);
  EXPECT_EQ(judgement.max_error, 0);
}

}  // namespace
}  // namespace cruller::rows
