#include "suites/rows/exhaustive/block_reference.hpp"

#include <utility>

#include "suites/rows/exhaustive/simd_loops.hpp"

namespace cruller::rows {
namespace {

/// An allowance is worked out from the narrow value, and the formulas magnify its error far less than this.
constexpr double allowance_error = 0x1p-20;
/// A result this near the flushed range may be flushed within its bound, which is always below 1%.
constexpr double near_flushed = 1.01;

void with_rounding(Rounding rounding, auto use) {
  switch (rounding) {
    case Rounding::toward_zero: return use(std::integral_constant<Rounding, Rounding::toward_zero>());
    case Rounding::up: return use(std::integral_constant<Rounding, Rounding::up>());
    case Rounding::down: return use(std::integral_constant<Rounding, Rounding::down>());
    default: return use(std::integral_constant<Rounding, Rounding::nearest_even>());
  }
}

}  // namespace

bool BlockReference::exists_for(const TestedFunction& function) {
  return function.overload.input_bits() <= 32 && std::ranges::all_of(function.rules, [](const Rule& rule) {
           const Reference& reference = rule.output->reference;
           // A double is no reference for a double, unless it is exact.
           return reference.integer_block != nullptr ||
                  (reference.real_block != nullptr && (rule.type != Scalar::f64 || rule.is_exact()));
         });
}

void BlockReference::compute(InputEnumeration::Run numbers, const Rule& for_rule, std::size_t for_lane) {
  run = numbers;
  listed_ = nullptr;
  evaluate(for_rule, for_lane);
}

void BlockReference::compute(const std::uint64_t* floats, std::size_t count, const Rule& for_rule) {
  run.count = count;
  listed_ = floats;
  evaluate(for_rule, 0);
}

void BlockReference::evaluate(const Rule& for_rule, std::size_t for_lane) {
  rule = &for_rule;
  lane_ = for_lane;
  refined_ = false;
  if (std::exchange(marked_, false)) std::ranges::fill(flags, 0);
  for (std::size_t element = 0; element < rule->elements.size(); ++element) read_argument(element);

  const Reference& reference = rule->output->reference;
  Call call = rule->call;
  call.lane = static_cast<int>(lane_);
  if (reference.real != nullptr) {
    reference.real_block(call, real_);
  } else {
    reference.integer_block(call, whole_);
  }
  if (reference.partial) mark_states();
  if (reference.real != nullptr && !is_float(rule->type)) convert_to_integers();
  if (has_values() && rule->is_exact()) round_values();
  // Only these two find more inputs that are not judged.
  if (rule->finite_only || rule->has_allowance()) refine();
  count_unjudged();
}

void BlockReference::refine() {
  if (std::exchange(refined_, true)) return;
  if (has_values()) {
    mark_values();
    return find_tolerances();
  }
  std::ranges::fill(limit, 0);
  if (!is_float(rule->type)) return;
  // A floating-point result that is given as bits may be a NaN made quiet, and options may excuse more.
  const auto size_mask = static_cast<std::int64_t>(all_ones(rule->type) >> 1);
  const auto finite = static_cast<std::int64_t>(bits_of(rule->type, rule->format.max()));
  simd_for([=, marks = marks(), bits = bits()](std::size_t i) {
    const std::int64_t size = bits[i] & size_mask;
    marks[i] |= ((size > finite) | (size == 0)) ? ambiguous : 0;
  });
}

const Expectation& BlockReference::expected_at(std::size_t index) {
  rule->accept(
      enumeration_.input(listed_ != nullptr ? static_cast<std::uint32_t>(listed_[index]) : run[index]), lane_,
      expected_);
  return expected_;
}

double BlockReference::usual_limit() const {
  return rule->output->absolute ? rule->bound * (1 - ulp_margin) : std::max(rule->bound - ulp_margin, 0.0);
}

BlockReference::Flags* BlockReference::marks() {
  marked_ = true;
  return flags;
}

void BlockReference::read_argument(std::size_t element) {
  const Scalar type = rule->elements[element].type;
  const auto field = [run = run, shift = enumeration_.shift(element)](std::size_t i) {
    return run[i] >> shift;
  };
  double* const reals = real_.arguments[element];
  const bool as_reals = rule->output->reference.real != nullptr;
  if (listed_ != nullptr) {
    simd_for([=, bits = listed_](std::size_t i) {
      reals[i] = std::bit_cast<float>(static_cast<std::uint32_t>(bits[i]));
    });
    return mark_argument(element);
  }
  if (as_reals && is_float(type)) {
    with_float_reader(type, [&]<class Bits>(Bits, auto read) {
      simd_for([=](std::size_t i) { reals[i] = read(static_cast<Bits>(field(i))); });
    });
    return mark_argument(element);
  }
  // Every type's values are those of an int and an offset, and only an int converts quickly.
  constexpr std::uint32_t top = 0x80000000;
  const auto mask = static_cast<std::uint32_t>(all_ones(type));
  const auto sign = static_cast<std::uint32_t>(is_signed(type) && !is_float(type) ? top_bit(type) : 0);
  const auto as_int = [=](std::size_t i) {
    return static_cast<std::int32_t>((field(i) & mask) ^ sign ^ top);
  };
  const auto write = [&]<class T>(T* column) {
    simd_for([=, offset = static_cast<T>(top - sign)](std::size_t i) { column[i] = as_int(i) + offset; });
  };
  as_reals ? write(reals) : write(whole_.arguments[element]);
}

void BlockReference::mark_argument(std::size_t element) {
  const Rule::Element facts = rule->elements[element];
  const double* const reals = real_.arguments[element];
  const double min_normal = format_of(facts.type).min_normal;
  const double unit = element == 0 && rule->edges.unit_base ? 1 : 0;
  // Even half has more denormals, and more NaNs, than fit between the two ends of a block.
  static_assert(block_size <= 1024);
  const auto is_normal = [&](double x) { return std::fabs(x) >= min_normal && std::isfinite(x); };
  const double first = reals[0];
  const double last = reals[block_size - 1];
  if (is_normal(first) && is_normal(last) && (first - unit) * (last - unit) > 0) return;

  const double flushed_below = facts.flushes ? min_normal : 0;
  const Flags for_nan = facts.finite_only || facts.without_nan ? unjudged
                        : rule->elements.size() > 1            ? ambiguous
                                                               : 0;
  simd_for([=, marks = marks()](std::size_t i) {
    const double x = reals[i];
    const double size = std::fabs(x);
    marks[i] |= ((x == 0) | (x == unit) | (size == infinity<double>)) ? untrusted
                : size < flushed_below                                ? ambiguous
                : std::isnan(x)                                       ? for_nan
                                                                      : 0;
  });
}

void BlockReference::mark_states() {
  const Flags* const state = rule->output->reference.real != nullptr ? real_.state : whole_.state;
  if (simd_reduce(std::bit_or(), [=](std::size_t i) { return state[i]; }) == 0) return;
  const Flags for_ambiguous = rule->is_exact() ? ambiguous : untrusted;
  const bool absolute = rule->output->absolute;
  const Flags for_wider = absolute ? 0 : ambiguous;
  const Flags for_narrower = absolute ? 0 : for_ambiguous;
  simd_for([=, marks = marks(), scale = real_.scale](std::size_t i) {
    // A scale is the unit of an absolute error. On a bound in ULPs it widens or narrows what is right.
    const Flags for_scaled = scale[i] > 1 ? for_wider : for_narrower;
    marks[i] |= state[i] == Block<double>::scaled ? for_scaled
                : state[i] == ambiguous           ? for_ambiguous
                                                  : state[i];
  });
}

void BlockReference::convert_to_integers() {
  const auto low = static_cast<double>(lowest(rule->type));
  const double beyond = static_cast<double>(top_bit(rule->type)) * (is_signed(rule->type) ? 1 : 2);
  const auto high = static_cast<std::int64_t>(highest(rule->type));
  with_rounding(rule->rounding, [&](auto rounding) {
    const auto whole = [=, value = real_.value](std::size_t i) {
      return round_to_integer(value[i], rounding);
    };
    const auto fits = [=](std::size_t i) -> bool { return (whole(i) >= low) & (whole(i) < beyond); };
    const auto convert = [&](auto to_bits) {
      simd_for([=, bits = whole_.value](std::size_t i) {
        const double x = whole(i);
        bits[i] = x >= beyond ? high : to_bits(x >= low ? x : x < low ? low : 0);
      });
    };
    if (size_of(rule->type) < 8) {
      convert([](double x) { return small_integer(x); });
    } else {
      convert([](double x) {
        const double upper = std::floor(x * 0x1p-32);
        return small_integer(upper) << 32 | small_integer(x - upper * 0x1p32);
      });
    }
    if (rule->output->saturates || simd_all(fits)) return;
    simd_for([=, marks = marks()](std::size_t i) { marks[i] |= fits(i) ? 0 : unjudged; });
  });
}

void BlockReference::round_values() {
  const auto round = [&](auto function) {
    simd_for([=, from = real_.value, to = rounded_](std::size_t i) { to[i] = function(from[i]); });
  };
  if (rule->type == Scalar::f64) return round([](double x) { return x; });
  if (rule->type == Scalar::f32 && rule->rounding == Rounding::nearest_even)
    return round([](double x) { return static_cast<float>(x); });
  with_rounding(rule->rounding, [&](auto rounding) {
    round([=, format = rule->format](double x) { return round_to(format, x, rounding); });
  });
}

void BlockReference::mark_values() {
  const FloatFormat format = rule->format;
  const double flushed_below = rule->flushes ? format.min_normal : 0;
  const Flags for_overflow = rule->finite_only ? unjudged : 0;
  const bool may_stop_short = rule->finite_only || rule->rounding == Rounding::toward_zero;
  const Flags for_large = may_stop_short && !rule->is_exact() ? ambiguous : 0;
  if (!rule->flushes && for_overflow == 0 && for_large == 0) return;
  simd_for([=, marks = marks(), value = real_.value](std::size_t i) {
    const double size = std::fabs(value[i]);
    const Flags when_small =
        ((size != 0) & (size < flushed_below * (1 - reference_error))) ? flushable : ambiguous;
    marks[i] |= (size < flushed_below * near_flushed ? when_small : 0) |
                (size <= format.max() ? 0 : for_overflow) | (size > format.top_binade ? for_large : 0);
  });
}

void BlockReference::find_tolerances() {
  const double usual = usual_limit();
  const double at_zero = rule->edges.zero_result ? 0 : usual;
  simd_for([=, format = rule->format, value = values(), per_ulp = per_ulp, limit = limit](std::size_t i) {
    // Next to a power of two, the smaller gap is the safe one.
    per_ulp[i] = inverse_of_power(gap_above(format, value[i] * (1 - reference_error)));
    limit[i] = value[i] == 0 ? at_zero : usual;
  });
  if (rule->output->absolute && rule->output->reference.partial) {
    simd_for([scale = real_.scale, per_ulp = per_ulp](std::size_t i) { per_ulp[i] = 1 / scale[i]; });
  } else if (rule->output->absolute) {
    std::ranges::fill(per_ulp, 1);
  }
  if (rule->coarse) {
    // This spares most inputs the call below.
    simd_for([marks = marks(), first = real_.arguments[0], most = moderate_limit(rule->type)](std::size_t i) {
      marks[i] |= ((std::fabs(first[i]) <= most) & (std::fabs(first[i]) * most >= 1)) ? 0 : unjudged;
    });
  }
  for (std::size_t i = 0; rule->has_allowance() && i < block_size; ++i) {
    if ((flags[i] & (unjudged | untrusted)) != 0) continue;
    const Real arguments[] = {real_.arguments[0][i], real_.arguments[1][i]};
    const Allowance allowance = rule->allowance(arguments, values()[i]);
    limit[i] = std::max(allowance.ulps, allowance.absolute * per_ulp[i]) * (1 - allowance_error) - ulp_margin;
    marks()[i] |= allowance.defined ? ambiguous : unjudged;
  }
}

void BlockReference::count_unjudged() {
  if (run.count < block_size) std::fill(marks() + run.count, flags + block_size, unjudged);
  const auto count = [flags = flags](Flags among, Flags wanted) {
    return static_cast<std::size_t>(simd_reduce(
        std::plus(), [=](std::size_t i) { return (flags[i] & among) == wanted ? std::int64_t{1} : 0; }));
  };
  has_untrusted = marked_ && count(untrusted, untrusted) > 0;
  unjudged_count = marked_ ? count(untrusted | unjudged, unjudged) - (block_size - run.count) : 0;
  for (std::size_t i = 0; has_untrusted && i < block_size; ++i) {
    if ((flags[i] & untrusted) == 0) continue;
    flags[i] = expected_at(i).unjudged ? unjudged : untrusted;
    unjudged_count += flags[i] == unjudged ? 1 : 0;
  }
}

}  // namespace cruller::rows
