#include "suites/rows/exhaustive/block_reference.hpp"

#include "suites/rows/exhaustive/lanes.hpp"

namespace cruller::rows {
namespace {

void with_rounding(Rounding rounding, auto use) {
  switch (rounding) {
    case Rounding::toward_zero: return use(std::integral_constant<Rounding, Rounding::toward_zero>());
    case Rounding::up: return use(std::integral_constant<Rounding, Rounding::up>());
    case Rounding::down: return use(std::integral_constant<Rounding, Rounding::down>());
    default: return use(std::integral_constant<Rounding, Rounding::nearest_even>());
  }
}

}  // namespace

bool BlockReference::exists_for(const Subject& subject) {
  return subject.overload.input_bits() <= 32 && std::ranges::all_of(subject.rules, [](const Rule& rule) {
           const Reference& reference = rule.output->reference;
           // A double is no reference for a double, unless it is exact.
           return reference.integer_block != nullptr ||
                  (reference.real_block != nullptr && (rule.type != Scalar::f64 || rule.bound == 0));
         });
}

void BlockReference::compute(Numbering::Run numbers, const Rule& for_rule, std::size_t for_lane) {
  run = numbers;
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
  if (has_values() && rule->bound == 0) round_values();
  // Only these two find more inputs that are open.
  if (rule->finite_only || rule->relaxed != nullptr) refine();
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
  for_each_lane([=, marks = marks(), bits = bits()](std::size_t i) {
    const std::int64_t size = bits[i] & size_mask;
    marks[i] |= ((size > finite) | (size == 0)) ? subtle : 0;
  });
}

const Accepted& BlockReference::accepted_at(std::size_t index) {
  rule->accept(numbering_.input(run[index]), lane_, accepted_);
  return accepted_;
}

double BlockReference::usual_limit() const {
  if (rule->bound == Bounds::any_value) return infinity<double>;
  if (!rule->is_bounded()) return std::numeric_limits<double>::max();
  return rule->output->absolute ? rule->bound * (1 - margin) : std::max(rule->bound - margin, 0.0);
}

BlockReference::Flags* BlockReference::marks() {
  marked_ = true;
  return flags;
}

void BlockReference::read_argument(std::size_t element) {
  const Scalar type = rule->elements[element].type;
  const auto field = [run = run, shift = numbering_.shift(element)](std::size_t i) {
    return run[i] >> shift;
  };
  double* const reals = real_.arguments[element];
  const bool as_reals = rule->output->reference.real != nullptr;
  if (as_reals && is_float(type)) {
    with_float_reader(type, [&]<class Bits>(Bits, auto read) {
      for_each_lane([=](std::size_t i) { reals[i] = read(static_cast<Bits>(field(i))); });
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
    for_each_lane(
        [=, offset = static_cast<T>(top - sign)](std::size_t i) { column[i] = as_int(i) + offset; });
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
  const Flags for_nan = facts.finite_only ? open : rule->elements.size() > 1 ? subtle : 0;
  for_each_lane([=, marks = marks()](std::size_t i) {
    const double x = reals[i];
    const double size = std::fabs(x);
    marks[i] |= ((x == 0) | (x == unit) | (size == infinity<double>)) ? special
                : size < flushed_below                                ? subtle
                : std::isnan(x)                                       ? for_nan
                                                                      : 0;
  });
}

void BlockReference::mark_states() {
  const Flags* const state = rule->output->reference.real != nullptr ? real_.state : whole_.state;
  if (reduce_lanes(std::bit_or(), [=](std::size_t i) { return state[i]; }) == 0) return;
  const Flags for_subtle = rule->bound == 0 ? subtle : special;
  // A scale is the unit of an absolute error. On a bound in ULPs it may narrow what is right.
  const Flags for_scaled = rule->output->absolute ? 0 : for_subtle;
  for_each_lane([=, marks = marks()](std::size_t i) {
    marks[i] |= state[i] == Block<double>::scaled ? for_scaled : state[i] == subtle ? for_subtle : state[i];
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
      for_each_lane([=, bits = whole_.value](std::size_t i) {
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
    if (rule->output->saturates || all_lanes(fits)) return;
    for_each_lane([=, marks = marks()](std::size_t i) { marks[i] |= fits(i) ? 0 : open; });
  });
}

void BlockReference::round_values() {
  const auto round = [&](auto function) {
    for_each_lane([=, from = real_.value, to = rounded_](std::size_t i) { to[i] = function(from[i]); });
  };
  if (rule->type == Scalar::f64) return round([](double x) { return x; });
  if (rule->type == Scalar::f32 && rule->rounding == Rounding::nearest_even)
    return round([](double x) { return static_cast<float>(x); });
  with_rounding(rule->rounding, [&](auto rounding) {
    round([=, format = rule->format](double x) { return round_to(format, x, rounding); });
  });
}

void BlockReference::mark_values() {
  const Format format = rule->format;
  const double flushed_below = rule->flushes ? format.min_normal : 0;
  const Flags for_overflow = rule->finite_only ? open : 0;
  const bool may_stop_short = rule->finite_only || rule->rounding == Rounding::toward_zero;
  const Flags for_large = may_stop_short && rule->bound != 0 ? subtle : 0;
  if (!rule->flushes && for_overflow == 0 && for_large == 0) return;
  for_each_lane([=, marks = marks(), value = real_.value](std::size_t i) {
    const double size = std::fabs(value[i]);
    const Flags when_small = ((size != 0) & (size < flushed_below * (1 - hair))) ? flushable : subtle;
    marks[i] |= (size < flushed_below * 1.01 ? when_small : 0) | (size <= format.max() ? 0 : for_overflow) |
                (size > format.top_binade ? for_large : 0);
  });
}

void BlockReference::find_tolerances() {
  const double usual = usual_limit();
  const double at_zero = rule->edges.zero_result && rule->bound != Bounds::any_value ? 0 : usual;
  for_each_lane(
      [=, format = rule->format, value = values(), per_ulp = per_ulp, limit = limit](std::size_t i) {
        // Next to a power of two, the smaller gap is the safe one.
        per_ulp[i] = inverse_of_power(gap_above(format, value[i] * (1 - hair)));
        limit[i] = value[i] == 0 ? at_zero : usual;
      });
  if (rule->output->absolute && rule->output->reference.partial) {
    for_each_lane([scale = real_.scale, per_ulp = per_ulp](std::size_t i) { per_ulp[i] = 1 / scale[i]; });
  } else if (rule->output->absolute) {
    std::ranges::fill(per_ulp, 1);
  }
  for (std::size_t i = 0; rule->relaxed != nullptr && i < block_size; ++i) {
    if ((flags[i] & (open | special)) != 0) continue;
    const Real arguments[] = {real_.arguments[0][i], real_.arguments[1][i]};
    const Allowance allowance = rule->relaxed(arguments, values()[i], rule->bound);
    limit[i] = std::max(allowance.ulps, allowance.absolute * per_ulp[i]) * (1 - 0x1p-20) - margin;
    marks()[i] |= allowance.defined ? subtle : open;
  }
}

void BlockReference::count_unjudged() {
  if (run.count < block_size) std::fill(marks() + run.count, flags + block_size, open);
  // The high half counts the special inputs, and the low half the other open ones.
  const auto count = [flags = flags](std::size_t i) {
    return (flags[i] & special) != 0 ? std::int64_t{1} << 32 : (flags[i] & open) >> 1;
  };
  const std::int64_t counts = marked_ ? reduce_lanes(std::plus(), count) : 0;
  has_special = counts >> 32 != 0;
  unjudged = static_cast<std::size_t>(counts & 0xffffffff) - (block_size - run.count);
  for (std::size_t i = 0; has_special && i < block_size; ++i) {
    if ((flags[i] & special) == 0) continue;
    flags[i] = accepted_at(i).open ? open : special;
    unjudged += flags[i] == open ? 1 : 0;
  }
}

}  // namespace cruller::rows
