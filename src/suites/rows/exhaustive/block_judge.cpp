#include "suites/rows/exhaustive/block_judge.hpp"

#include "suites/rows/exhaustive/lanes.hpp"

namespace cruller::rows {
namespace {

using Flags = BlockReference::Flags;
constexpr Flags subtle = BlockReference::subtle;
constexpr Flags open = BlockReference::open;
constexpr Flags special = BlockReference::special;
constexpr Flags flushable = BlockReference::flushable;
constexpr double margin = BlockReference::margin;
constexpr double hair = BlockReference::hair;

}  // namespace

std::size_t BlockJudge::prepare(Numbering::Run run, const Rule& rule, std::size_t lane) {
  reference_.compute(run, rule, lane);
  return reference_.unjudged;
}

void BlockJudge::judge(const void* got, double known_error, BlockVerdict& verdict) {
  verdict.wrong = 0;
  verdict.max_error = 0;
  if (reference_.unjudged == reference_.run.count) return;
  if (!reference_.has_special && is_plainly_right(got, known_error)) return;
  ++measured_;
  reference_.refine();
  if (!measure(got) || reference_.has_special) settle(got, verdict);
  find_worst(known_error, verdict);
}

bool BlockJudge::is_plainly_right(const void* got, double known_error) const {
  const Rule& rule = *reference_.rule;
  if (!reference_.has_values()) {
    return with_unsigned(size_of(rule.type), [&]<class Bits>(Bits) {
      const auto difference = [results = static_cast<const Bits*>(got), bits = reference_.bits()](
                                  std::size_t i) { return static_cast<std::int64_t>(results[i]) ^ bits[i]; };
      const auto if_judged = [=, flags = reference_.flags](std::size_t i) {
        return difference(i) & ((flags[i] & open) != 0 ? 0 : -1);
      };
      return static_cast<Bits>(reference_.unjudged == 0 ? reduce_lanes(std::bit_or(), difference)
                                                        : reduce_lanes(std::bit_or(), if_judged)) == 0;
    });
  }
  return with_float_reader(rule.type, [&]<class Bits>(Bits, auto read) {
    const auto result = [=, results = static_cast<const Bits*>(got)](std::size_t i) {
      return read(results[i]);
    };
    const double* const value = reference_.values();
    const Format format = rule.format;
    const double overflow = 2 * format.top_binade * (1 + hair);
    // The first value tells which test may pass. Each is sound at every value.
    if (std::isnan(value[0]))
      return all_lanes([=](std::size_t i) { return std::isnan(result(i)) & std::isnan(value[i]); });
    if (rule.bound == 0 || value[0] == 0)
      return reduce_lanes(std::bit_or(),
                          [=](std::size_t i) { return as_bits(result(i)) ^ as_bits(value[i]); }) == 0;
    if (std::fabs(value[0]) >= overflow) {
      return all_lanes([=, sign = std::copysign(1.0, value[0])](std::size_t i) {
        return (sign * result(i) == infinity<double>)&(sign * value[i] >= overflow);
      });
    }
    if (rule.relaxed != nullptr || rule.output->absolute) return false;
    return all_lanes([=, ulps = std::min(reference_.usual_limit(), known_error)](std::size_t i) {
      const double reach = ulps * gap_above(format, value[i] * (1 - hair));
      return (std::fabs(result(i) - value[i]) <= reach) & (value[i] != 0);
    });
  });
}

bool BlockJudge::measure(const void* got) {
  const Rule& rule = *reference_.rule;
  const Flags* const flags = reference_.flags;
  double* const error = error_;
  if (reference_.has_values()) {
    with_float_reader(rule.type, [&]<class Bits>(Bits, auto read) {
      const auto* const results = static_cast<const Bits*>(got);
      const double* const values = reference_.values();
      const double* const per_ulp = reference_.per_ulp;
      const auto measure_ordinary = [=](std::size_t i) {
        error[i] = std::fabs(read(results[i]) - values[i]) * per_ulp[i];
        return (error[i] < infinity<double>)&(values[i] != 0);
      };
      if (!reference_.has_flags() && all_lanes(measure_ordinary)) return;
      const double wrong_sign = rule.signless_zeros ? 0 : margin;
      for_each_lane([=, format = rule.format](std::size_t i) {
        const double result = read(results[i]);
        const double value = values[i];
        const double distance = distance_between(format, result, value) * per_ulp[i];
        const bool opposite_zeros = (result == value) & (as_bits(result) != as_bits(value));
        const bool excused = ((flags[i] & open) != 0) | (((flags[i] & flushable) != 0) & (result == 0));
        error[i] = excused ? 0 : opposite_zeros ? wrong_sign : distance;
      });
    });
  } else {
    with_unsigned(size_of(rule.type), [&]<class Bits>(Bits) {
      // Only to find the worst: the exact rule measures it.
      const std::uint64_t sign = is_signed(rule.type) ? top_bit(rule.type) : 0;
      const auto* const results = static_cast<const Bits*>(got);
      for_each_lane([=, bits = reference_.bits(), mask = all_ones(rule.type)](std::size_t i) {
        const std::uint64_t a = results[i] ^ sign;
        const std::uint64_t b = (static_cast<std::uint64_t>(bits[i]) & mask) ^ sign;
        const std::uint64_t distance = std::min(a < b ? b - a : a - b, std::uint64_t{1} << 50);
        error[i] = (flags[i] & open) != 0 ? 0 : small_real(static_cast<std::int64_t>(distance));
      });
    });
  }
  return all_lanes([=, limit = reference_.limit](std::size_t i) { return error[i] <= limit[i]; });
}

void BlockJudge::settle(const void* got, BlockVerdict& verdict) {
  constexpr std::int64_t wrong = 1;
  constexpr std::int64_t unsure = std::int64_t{1} << 32;
  const Rule& rule = *reference_.rule;
  const Flags* const flags = reference_.flags;
  const double* const values = reference_.values();
  double* const error = error_;
  std::int64_t* const outcome = outcome_;
  const bool tolerant = rule.bound != 0 || rule.relaxed != nullptr;
  const auto sort = [&](auto surely_wrong) {
    return reduce_lanes(std::plus(), [=, limit = reference_.limit](std::size_t i) {
      // Masks, since GCC would turn so many conditions into branches.
      const auto mask = [](bool holds) { return -static_cast<std::int64_t>(holds); };
      const std::int64_t beyond = mask(!(error[i] <= limit[i])) | mask((flags[i] & special) != 0);
      const std::int64_t far =
          mask(error[i] > surely_wrong(i, limit[i])) | mask(error[i] == infinity<double>);
      const std::int64_t sure = far & mask((flags[i] & (subtle | special)) == 0);
      return outcome[i] = beyond & ((sure & wrong) | (~sure & unsure));
    });
  };
  const auto with_doubt = [=, format = rule.format](std::size_t i, double limit) {
    // At a power of two the exact rule may count in the larger gap.
    const double doubt = gap_above(format, values[i] * (1 + hair)) *
                         inverse_of_power(gap_above(format, values[i] * (1 - hair)));
    return (limit * (1 + 4 * margin) + (limit > 0 ? 2 * margin : 0)) * doubt;
  };
  const std::int64_t counts =
      tolerant ? sort(with_doubt) : sort([](std::size_t /*i*/, double /*limit*/) { return 0.0; });
  verdict.wrong = static_cast<std::size_t>(counts % unsure);
  // The exact rule confirms a block's first wrong result; should it differ, it judges them all.
  const auto first = static_cast<std::size_t>(std::ranges::find(outcome_, wrong) - outcome_);
  const bool confirmed = first == block_size || judge_exactly(got, first).wrong;
  if (!confirmed) verdict.wrong = 0;

  std::size_t last_wrong = block_size;
  for (std::size_t i = 0; (counts >= unsure || !confirmed) && i < block_size; ++i) {
    if (outcome[i] == 0 || (outcome[i] == wrong && confirmed)) continue;
    // Where the reference is flat, a result that was wrong for one input is wrong for the next.
    const bool repeats = last_wrong < i && tolerant && (flags[i] | flags[last_wrong]) == 0 &&
                         values[i] == values[last_wrong] && error[i] == error[last_wrong] &&
                         load_bits(rule.type, got, i) == load_bits(rule.type, got, last_wrong);
    const Verdict exact = repeats ? Verdict{.wrong = true, .error = error[i]} : judge_exactly(got, i);
    outcome[i] = exact.wrong ? wrong : 0;
    error[i] = exact.error;
    verdict.wrong += exact.wrong ? 1 : 0;
    if (exact.wrong) last_wrong = i;
  }
  for_each_lane([=, is_wrong = verdict.is_wrong.data()](std::size_t i) {
    is_wrong[i] = static_cast<std::uint8_t>(outcome[i]);
  });
}

void BlockJudge::find_worst(double known_error, BlockVerdict& verdict) const {
  const Flags unmeasured = reference_.rule->is_bounded() ? 0 : subtle | flushable;
  const auto measured = [=, error = error_, flags = reference_.flags](std::size_t i) {
    return ((error[i] < infinity<double>)&((flags[i] & unmeasured) == 0)) ? error[i] : 0;
  };
  if (all_lanes([=](std::size_t i) { return measured(i) <= known_error; })) return;
  // Positive doubles are ordered as their bits are.
  const auto largest = [](std::int64_t a, std::int64_t b) { return std::max(a, b); };
  verdict.max_error =
      std::bit_cast<double>(reduce_lanes(largest, [=](std::size_t i) { return as_bits(measured(i)); }));
  for (verdict.worst = 0; measured(verdict.worst) != verdict.max_error;) ++verdict.worst;
}

Verdict BlockJudge::judge_exactly(const void* got, std::size_t index) {
  ++referred_;
  const Rule& rule = *reference_.rule;
  return rule.judge(reference_.accepted_at(index), load_bits(rule.type, got, index));
}

}  // namespace cruller::rows
