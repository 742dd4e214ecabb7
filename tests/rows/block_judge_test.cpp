// Holds the vectorised verdict to the exact one. Needs no device.
#include "suites/rows/exhaustive/block_judge.hpp"

#include <gtest/gtest.h>

#include "numeric/values.hpp"
#include "subjects.hpp"
#include "suites/rows/inputs.hpp"

namespace cruller::rows {
namespace {

/// A block repeats this many inputs, so that the exact rule is asked about few.
constexpr std::uint32_t period = 64;

/// A result at, or just beyond, one end of what is accepted, or one of the usual suspects.
std::uint64_t borderline(Scalar type, const Accepted& accepted, Random& random) {
  if (accepted.spans.empty() || random.below(8) == 0) return special_values(type)[random.below(15)];
  const Span span = accepted.spans[random.below(accepted.spans.size())];
  return bits_at(type,
                 ((random.below(2) == 0 ? span.low : span.high) + random.below(3) - 1) & all_ones(type));
}

std::uint64_t best_result(const Rule& rule, const Accepted& accepted) {
  if (!is_float(rule.type) || rule.output->reference.real == nullptr)
    return accepted.spans.empty() ? 0 : bits_at(rule.type, accepted.spans.front().low);
  return bits_of(rule.type, round_to(rule.format, accepted.exact, Rounding::nearest_even));
}

/// One lane of one result on one run of inputs, judged both ways.
class Comparison {
 public:
  Comparison(const Subject& subject, const Rule& rule, std::size_t lane, Numbering::Run run)
      : subject_(subject), rule_(rule), lane_(lane), run_(run), numbering_(subject), accepted_(period) {
    for (std::size_t i = 0; i < period; ++i) rule.accept(numbering_.input(run[i]), lane, accepted_[i]);
  }

  void with_all_borderline(BlockJudge& judge, Random& random) {
    run_.count = period;
    for (std::size_t i = 0; i < period; ++i) put(i, borderline(rule_.type, accepted_[i], random));
    const auto open = std::ranges::count_if(accepted_, &Accepted::open);
    EXPECT_LE(judge.prepare(run_, rule_, lane_), open);
    compare(judge, 0, 0, period);
  }

  /// Only a block that is otherwise right can pass the quick tests.
  void with_one_borderline(BlockJudge& judge, Random& random) {
    run_.count = block_size;
    for (std::size_t i = 0; i < period; ++i) put(i, best_result(rule_, accepted_[i]));
    const std::size_t bytes = period * size_of(rule_.type);
    for (std::size_t at = bytes; at < block_size * size_of(rule_.type); at += bytes)
      std::copy_n(got_.begin(), bytes, got_.begin() + static_cast<std::ptrdiff_t>(at));
    judge.prepare(run_, rule_, lane_);
    for (int turn = 0; turn < 6; ++turn) {
      const std::size_t i = turn == 0 ? 0 : random.below(block_size);
      put(i, borderline(rule_.type, accepted_[i % period], random));
      compare(judge, 1e30, i, i + 1);
      put(i, best_result(rule_, accepted_[i % period]));
    }
  }

 private:
  void put(std::size_t i, std::uint64_t bits) { store_bits(rule_.type, got_.data(), i, bits); }

  void compare(BlockJudge& judge, double known_error, std::size_t first, std::size_t end) {
    BlockVerdict verdict;
    judge.judge(got_.data(), known_error, verdict);
    for (std::size_t i = first; i < end; ++i) {
      const std::uint64_t bits = load_bits(rule_.type, got_.data(), i);
      ASSERT_EQ(verdict.wrong > 0 && verdict.is_wrong[i] != 0, rule_.judge(accepted_[i % period], bits).wrong)
          << subject_.describe(numbering_.input(run_[i]), subject_.overload.widths[0]) << " as "
          << describe(rule_.type, bits);
    }
  }

  const Subject& subject_;
  const Rule& rule_;
  std::size_t lane_;
  Numbering::Run run_;
  Numbering numbering_;
  std::vector<Accepted> accepted_;
  std::vector<unsigned char> got_ = std::vector<unsigned char>(block_size * 8);
};

void compare_with_exact_rule(const Subject& subject, const Inputs& inputs, Random& random) {
  const Numbering numbering(subject);
  const auto judge = std::make_unique<BlockJudge>(numbering);
  const InstructionSet best = instruction_set();
  for (int turn = 0; turn < 9; ++turn) {
    const Rule::Input around = inputs[random.below(turn < 4 ? inputs.size() : inputs.directed)];
    std::uint32_t number = 0;
    for (std::size_t element = 0; element < around.size(); ++element)
      number |= static_cast<std::uint32_t>(around[element] << numbering.shift(element));
    const Numbering::Run run{.first = 0, .moving = period - 1, .fixed = number & ~(period - 1), .count = 0};

    instruction_set() = std::min(best, static_cast<InstructionSet>(turn % 3));
    for (std::size_t result = 0; result < subject.rules.size(); ++result) {
      Comparison comparison(subject, subject.rules[result], random.below(subject.results[result].span), run);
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
  return !overload.literal && plain && !done_by_default && overload.input_bits() <= 32;
}

TEST(BlockJudge, AgreesWithTheExactRule) {
  Random random(static_cast<std::uint64_t>(::testing::UnitTest::GetInstance()->random_seed()) *
                GTEST_FLAG_GET(shuffle));
  const Licence licences[] = {{}, flushing(), embedded(), relaxed()};
  std::size_t compared = 0;
  for (const Overload& overload : overloads()) {
    if (!is_streamed(overload)) continue;
    const bool integers = overload.row->outputs[0].reference.real == nullptr && !is_float(overload.type);
    for (const Licence& licence : std::span(licences).first(integers ? 1 : 4)) {
      const Subject subject(overload, licence);
      ASSERT_TRUE(BlockReference::exists_for(subject)) << overload.name(overload.widths[0]);
      SCOPED_TRACE(overload.name(overload.widths[0]) + ", licence " + std::to_string(&licence - licences));
      const Inputs inputs = default_inputs(subject, 1);
      if (inputs.directed > 0) compare_with_exact_rule(subject, inputs, random);
      ++compared;
    }
  }
  EXPECT_GT(compared, 2000);
}

TEST(BlockJudge, SpendsLittleOnRightResults) {
  for (const Overload& overload : overloads()) {
    if (!is_streamed(overload) || overload.input_bits() != 32) continue;
    const Subject subject(overload, {});
    const Numbering numbering(subject);
    const auto judge = std::make_unique<BlockJudge>(numbering);
    const Rule& rule = subject.rules[0];
    const std::size_t blocks = overload.row->group == "math" ? 12 : 3;
    Accepted accepted;
    std::vector<std::uint64_t> got(block_size);
    for (std::size_t block = 1; block <= blocks; ++block) {
      const Numbering::Run run = numbering.run(numbering.blocks() / 13 * block + 7);
      for (std::size_t i = 0; i < block_size; ++i) {
        rule.accept(numbering.input(run[i]), 0, accepted);
        store_bits(rule.type, got.data(), i, best_result(rule, accepted));
      }
      BlockVerdict verdict;
      judge->prepare(run, rule);
      judge->judge(got.data(), 1, verdict);
      EXPECT_EQ(verdict.wrong, 0) << overload.name(overload.widths[0]);
    }
    EXPECT_LT(judge->referred(), blocks * block_size / 100) << overload.name(overload.widths[0]);
    if (overload.type == Scalar::f32) {
      EXPECT_LE(judge->measured(), blocks / 4) << overload.name(overload.widths[0]);
    }
  }
}

TEST(BlockJudge, FindsAnErrorJustAboveTheKnownOne) {
  const Subject subject = subject_named("math/exp/float");
  const Rule& rule = subject.rules[0];
  const Numbering numbering(subject);
  const auto judge = std::make_unique<BlockJudge>(numbering);
  const Numbering::Run run = numbering.run(0x3fc00000 / block_size);
  std::vector<std::uint32_t> got;
  Accepted accepted;
  double error = 0;
  for (std::size_t i = 0; i < block_size; ++i) {
    rule.accept(numbering.input(run[i]), 0, accepted);
    got.push_back(static_cast<std::uint32_t>(best_result(rule, accepted) + (i == 500 ? 2 : 0)));
    error = std::max(error, rule.judge(accepted, got.back()).error);
  }
  BlockVerdict verdict;
  judge->prepare(run, rule);
  judge->judge(got.data(), error - 0.001, verdict);
  EXPECT_NEAR(verdict.max_error, error, 0.001);
  EXPECT_EQ(verdict.worst, 500);
  judge->judge(got.data(), error + 0.001, verdict);
  EXPECT_EQ(verdict.max_error, 0);
}

}  // namespace
}  // namespace cruller::rows
