#include "suites/rows/exhaustive/block_judge.hpp"

#include "suites/rows/exhaustive/simd_loops.hpp"

namespace cruller::rows {
namespace {

using Flags = BlockReference::Flags;
constexpr Flags ambiguous = BlockReference::ambiguous;
constexpr Flags unjudged = BlockReference::unjudged;
constexpr Flags untrusted = BlockReference::untrusted;
constexpr Flags flushable = BlockReference::flushable;
constexpr double ulp_margin = BlockReference::ulp_margin;
constexpr double reference_error = BlockReference::reference_error;

/// The outcomes of `settle`, beside 0 for a right result.
constexpr std::int64_t wrong = 1;
constexpr std::int64_t unsure = 2;

/// The error beyond which a result is wrong whatever the narrow reference's own. `limit` is the bound less
/// one margin, in ULPs or as a fraction of itself. That margin is given back, and one more is added; the
/// relative part is doubled to cover the allowances' error as well.
double surely_wrong_above(const FloatFormat& format, double value, double limit) {
  // Next to a power of two the error was counted in the smaller gap, and the exact rule may use the larger.
  const double gap_ratio = gap_above(format, value * (1 + reference_error)) *
                           inverse_of_power(gap_above(format, value * (1 - reference_error)));
  return (limit * (1 + 4 * ulp_margin) + (limit > 0 ? 2 * ulp_margin : 0)) * gap_ratio;
}

}  // namespace

std::size_t BlockJudge::prepare(InputEnumeration::Run run, const Rule& rule, std::size_t lane) {
  reference_.compute(run, rule, lane);
  return reference_.unjudged_count;
}

std::size_t BlockJudge::prepare(const std::uint64_t* floats, std::size_t count, const Rule& rule) {
  reference_.compute(floats, count, rule);
  return reference_.unjudged_count;
}

void BlockJudge::judge(const void* got, double known_error, BlockJudgement& judgement) {
  judgement.wrong = 0;
  judgement.max_error = 0;
  if (reference_.unjudged_count == reference_.run.count) return;
  if (reference_.rule->output->quiet_nan) return judge_quiet_nans(got, judgement);
  if (!reference_.has_untrusted && is_plainly_right(got, known_error)) return;
  ++measured_;
  reference_.refine();
  if (!measure(got) || reference_.has_untrusted) settle(got, judgement);
  find_worst(known_error, judgement);
}

bool BlockJudge::is_plainly_right(const void* got, double known_error) const {
  const Rule& rule = *reference_.rule;
  if (!reference_.has_values()) {
    return with_unsigned(size_of(rule.type), [&]<class Bits>(Bits) {
      const auto difference = [results = static_cast<const Bits*>(got), bits = reference_.bits()](
                                  std::size_t i) { return static_cast<std::int64_t>(results[i]) ^ bits[i]; };
      const auto if_judged = [=, flags = reference_.flags](std::size_t i) {
        return difference(i) & ((flags[i] & unjudged) != 0 ? 0 : -1);
      };
      return static_cast<Bits>(reference_.unjudged_count == 0 ? simd_reduce(std::bit_or(), difference)
                                                              : simd_reduce(std::bit_or(), if_judged)) == 0;
    });
  }
  return with_float_reader(rule.type, [&]<class Bits>(Bits, auto read) {
    const auto result = [=, results = static_cast<const Bits*>(got)](std::size_t i) {
      return read(results[i]);
    };
    const double* const value = reference_.values();
    const FloatFormat format = rule.format;
    const double overflow = 2 * format.top_binade * (1 + reference_error);
    // The first value tells which test may pass. Each is sound at every value.
    if (std::isnan(value[0]))
      return simd_all([=](std::size_t i) { return std::isnan(result(i)) & std::isnan(value[i]); });
    if (rule.is_exact() || value[0] == 0)
      return simd_reduce(std::bit_or(),
                         [=](std::size_t i) { return as_bits(result(i)) ^ as_bits(value[i]); }) == 0;
    if (std::fabs(value[0]) >= overflow) {
      return simd_all([=, sign = std::copysign(1.0, value[0])](std::size_t i) {
        return (sign * result(i) == infinity<double>)&(sign * value[i] >= overflow);
      });
    }
    if (rule.has_allowance() || rule.output->absolute) return false;
    return simd_all([=, ulps = std::min(reference_.usual_limit(), known_error)](std::size_t i) {
      const double reach = ulps * gap_above(format, value[i] * (1 - reference_error));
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
      if (!reference_.has_flags() && simd_all(measure_ordinary)) return;
      // A zero of the other sign gets the least error that is not 0, which only a limit of 0 refuses.
      const double wrong_sign = rule.signless_zeros ? 0 : ulp_margin;
      simd_for([=, format = rule.format](std::size_t i) {
        const double result = read(results[i]);
        const double value = values[i];
        const double distance = distance_between(format, result, value) * per_ulp[i];
        const bool opposite_zeros = (result == value) & (as_bits(result) != as_bits(value));
        const bool excused = ((flags[i] & unjudged) != 0) | (((flags[i] & flushable) != 0) & (result == 0));
        error[i] = excused ? 0 : opposite_zeros ? wrong_sign : distance;
      });
    });
  } else {
    with_unsigned(size_of(rule.type), [&]<class Bits>(Bits) {
      // Only to find the worst: the exact rule measures it. The cap keeps it within `small_real`.
      const std::uint64_t sign = is_signed(rule.type) ? top_bit(rule.type) : 0;
      const auto* const results = static_cast<const Bits*>(got);
      simd_for([=, bits = reference_.bits(), mask = all_ones(rule.type)](std::size_t i) {
        const std::uint64_t a = results[i] ^ sign;
        const std::uint64_t b = (static_cast<std::uint64_t>(bits[i]) & mask) ^ sign;
        const std::uint64_t distance = std::min(a < b ? b - a : a - b, std::uint64_t{1} << 50);
        error[i] = (flags[i] & unjudged) != 0 ? 0 : small_real(static_cast<std::int64_t>(distance));
      });
    });
  }
  return simd_all([=, limit = reference_.limit](std::size_t i) { return error[i] <= limit[i]; });
}

void BlockJudge::judge_quiet_nans(const void* got, BlockJudgement& judgement) const {
  const Scalar type = reference_.rule->type;
  with_unsigned(size_of(type), [&]<class Bits>(Bits) {
    const auto is_wrong = [results = static_cast<const Bits*>(got), quiet = quiet_nan_bits(type),
                           flags = reference_.flags](std::size_t i) {
      return static_cast<std::int64_t>(((results[i] & quiet) != quiet) & ((flags[i] & unjudged) == 0));
    };
    judgement.wrong = static_cast<std::size_t>(simd_reduce(std::plus(), is_wrong));
    for (std::size_t i = 0; judgement.wrong > 0 && i < block_size; ++i)
      judgement.is_wrong[i] = static_cast<std::uint8_t>(is_wrong(i));
  });
}

void BlockJudge::settle(const void* got, BlockJudgement& judgement) {
  const Rule& rule = *reference_.rule;
  const Flags* const flags = reference_.flags;
  const double* const values = reference_.values();
  double* const error = error_;
  std::int64_t* const outcome = outcome_;
  const bool tolerant = !rule.is_exact();
  const auto sort = [&](auto surely_wrong) {
    return simd_reduce(std::bit_or(), [=, limit = reference_.limit](std::size_t i) {
      // Masks, since GCC would turn so many conditions into branches.
      const auto mask = [](bool holds) { return -static_cast<std::int64_t>(holds); };
      const std::int64_t beyond = mask(!(error[i] <= limit[i])) | mask((flags[i] & untrusted) != 0);
      const std::int64_t far =
          mask(error[i] > surely_wrong(i, limit[i])) | mask(error[i] == infinity<double>);
      const std::int64_t sure = far & mask((flags[i] & (ambiguous | untrusted)) == 0);
      return outcome[i] = beyond & ((sure & wrong) | (~sure & unsure));
    });
  };
  const auto with_margins = [=, format = rule.format](std::size_t i, double limit) {
    return surely_wrong_above(format, values[i], limit);
  };
  const std::int64_t outcomes =
      tolerant ? sort(with_margins) : sort([](std::size_t /*i*/, double /*limit*/) { return 0.0; });
  judgement.wrong =
      static_cast<std::size_t>(simd_reduce(std::plus(), [=](std::size_t i) { return outcome[i] & wrong; }));
  // The exact rule confirms a block's first wrong result; should it differ, it judges them all.
  const auto first = static_cast<std::size_t>(std::ranges::find(outcome_, wrong) - outcome_);
  const bool confirmed = first == block_size || judge_exactly(got, first).wrong;
  if (!confirmed) judgement.wrong = 0;

  std::size_t last_wrong = block_size;
  for (std::size_t i = 0; ((outcomes & unsure) != 0 || !confirmed) && i < block_size; ++i) {
    if (outcome[i] == 0 || (outcome[i] == wrong && confirmed)) continue;
    // Where the reference is flat, a result that was wrong for one input is wrong for the next.
    const bool repeats = last_wrong < i && tolerant && (flags[i] | flags[last_wrong]) == 0 &&
                         values[i] == values[last_wrong] && error[i] == error[last_wrong] &&
                         load_bits(rule.type, got, i) == load_bits(rule.type, got, last_wrong);
    const Judgement exact = repeats ? Judgement{.wrong = true, .error = error[i]} : judge_exactly(got, i);
    outcome[i] = exact.wrong ? wrong : 0;
    error[i] = exact.error;
    judgement.wrong += exact.wrong ? 1 : 0;
    if (exact.wrong) last_wrong = i;
  }
  simd_for([=, is_wrong = judgement.is_wrong.data()](std::size_t i) {
    is_wrong[i] = static_cast<std::uint8_t>(outcome[i]);
  });
}

void BlockJudge::find_worst(double known_error, BlockJudgement& judgement) const {
  const auto measured = [error = error_](std::size_t i) {
    return error[i] < infinity<double> ? error[i] : 0;
  };
  if (simd_all([=](std::size_t i) { return measured(i) <= known_error; })) return;
  // Positive doubles are ordered as their bits are.
  const auto largest = [](std::int64_t a, std::int64_t b) { return std::max(a, b); };
  judgement.max_error =
      std::bit_cast<double>(simd_reduce(largest, [=](std::size_t i) { return as_bits(measured(i)); }));
  for (judgement.worst = 0; measured(judgement.worst) != judgement.max_error;) ++judgement.worst;
}

Judgement BlockJudge::judge_exactly(const void* got, std::size_t index) {
  ++referred_;
  const Rule& rule = *reference_.rule;
  return rule.judge(reference_.expected_at(index), load_bits(rule.type, got, index));
}

}  // namespace cruller::rows
