#include "suites/rows/rule.hpp"

#include <array>

#include "base/text.hpp"

namespace cruller::rows {
namespace {

/// Of `shuffle2` on 16 lanes.
constexpr std::size_t max_elements = 16 * max_arguments;
/// Each denormal argument triples the results that a flushing device may give; past this none is judged.
constexpr std::size_t max_flushed = 3;

/// The coarse bound is the larger of these two errors. The roughest hardware functions keep 8 bits or more,
/// and a wrong formula keeps none.
constexpr double coarse_relative_error = 0x1p-4;
constexpr double coarse_absolute_error = 0x1p-7;
/// Keeps the ends of the moderate results off the powers of two, where the two references might disagree.
constexpr double moderate_slack = 1 + 0x1p-20;

template <class T>
using Arguments = std::array<T, max_elements>;

double bound_for(const Bounds& bounds, Scalar type, bool embedded) {
  if (type == Scalar::f16) return embedded ? bounds.half_embedded : bounds.half;
  if (type == Scalar::f32) return embedded ? bounds.single_embedded : bounds.single;
  return type == Scalar::f64 ? bounds.wide : 0;
}

Answer<Integer> ask_integer(const Rule& rule, const Call& call, Rule::Input input) {
  Arguments<Integer> arguments;
  for (std::size_t i = 0; i < input.size(); ++i) {
    const Scalar type = rule.elements[i].type;
    const bool negative = !is_float(type) && input[i] > highest(type);
    arguments[i] = negative ? Integer{input[i]} - all_ones(type) - 1 : Integer{input[i]};
  }
  return rule.output->reference.integer(call, arguments.data());
}

/// False if an argument is not finite where the device need not cope with that, or the row leaves it out.
bool read_reals(const Rule& rule, Rule::Input input, Arguments<Real>& arguments) {
  bool valid = true;
  for (std::size_t i = 0; i < input.size(); ++i) {
    arguments[i] = value_of(rule.elements[i].type, input[i]);
    if (rule.elements[i].finite_only && !std::isfinite(arguments[i])) valid = false;
    if (rule.elements[i].without_nan && std::isnan(arguments[i])) valid = false;
  }
  return valid;
}

bool is_signalling(Scalar type, std::uint64_t bits, Real value) {
  return std::isnan(value) && (bits & quiet_bit(type)) == 0;
}

/// Adds the results that are right for one set of argument values.
class Acceptor {
 public:
  Acceptor(const Rule& rule, const Call& call, Expectation& expected)
      : rule_(rule), call_(call), expected_(expected) {}

  void add_bits(Integer value) {
    const std::uint64_t bits = static_cast<std::uint64_t>(value) & all_ones(rule_.type);
    if (first_) expected_.exact = value_of(rule_.type, bits);
    if (is_float(rule_.type)) {
      if (first_) expected_.unit = ulp_at(rule_.format, expected_.exact);
      const Real real = value_of(rule_.type, bits);
      expected_.unjudged |= rule_.finite_only && !std::isfinite(real);
      if (std::isnan(real)) {
        // Bits that are only moved stay the same, but signalling NaNs are optional.
        expected_.accepted.add(bits);
        expected_.accepted.add(bits | quiet_bit(rule_.type));
      } else {
        add_floats(real, real);
      }
    } else {
      expected_.accepted.add(bits);
    }
    first_ = false;
  }

  void add_answer(const Real* arguments) {
    const Answer<Real> answer = rule_.output->reference.real(call_, arguments);
    // Unsafe math drops the edge results that a reference spells out, such as `normalize` and `ilogb` of
    // zero.
    const bool is_edge = answer.scale == 0 || (!is_float(rule_.type) && answer.other != answer.value);
    expected_.unjudged |= !answer.defined || (rule_.unsafe && is_edge);
    if (expected_.unjudged) return;
    add_real(arguments, answer.value, answer.scale);
    if (rule_.output->reference.partial &&
        (answer.other != answer.value || std::signbit(answer.other) != std::signbit(answer.value))) {
      add_real(arguments, answer.other, answer.scale);
      if (rule_.has_custom && std::signbit(answer.other) != std::signbit(answer.value))
        expected_.customary = bits_of(rule_.type, answer.value);
    }
  }

  /// Tries a zero of either sign in place of each of some arguments, in every combination.
  void add_flushed(Real* arguments, std::span<const std::size_t> indices) {
    if (indices.empty()) return add_answer(arguments);
    const Real kept = arguments[indices.front()];
    for (const Real value : {0.0L, -0.0L, kept}) {
      arguments[indices.front()] = value;
      add_flushed(arguments, indices.subspan(1));
    }
  }

 private:
  void add_real(const Real* arguments, Real value, Real scale) {
    if (is_float(rule_.type)) {
      add_float(arguments, value, scale);
    } else {
      add_integer(value);
    }
    first_ = false;
  }

  void add_integer(Real value) {
    const Real rounded = std::isnan(value) ? 0 : round_to_integer(value, rule_.rounding);
    const Real clamped = std::clamp<Real>(rounded, lowest(rule_.type), highest(rule_.type));
    expected_.unjudged |= !rule_.output->saturates && (std::isnan(value) || clamped != rounded);
    add_bits(bits_of(rule_.type, clamped));
  }

  bool is_prescribed(const Real* arguments, Real value) const {
    const Edges& edges = rule_.edges;
    bool edge = (edges.zero_result && value == 0) || (edges.unit_base && arguments[0] == 1);
    for (const Real argument : std::span(arguments, rule_.elements.size())) {
      edge |= (edges.zero_argument && argument == 0) || (edges.infinite_argument && !std::isfinite(argument));
    }
    return edge && round_to(rule_.format, value, Rounding::nearest_even) == value;
  }

  Real tolerance_at(const Real* arguments, Real value, Real unit, Real scale) {
    const bool exact =
        rule_.bound == 0 || scale == 0 || !std::isfinite(value) || is_prescribed(arguments, value);
    const Real usual = exact ? 0 : rule_.bound * unit * (rule_.output->absolute ? 1 : scale);
    if (!rule_.has_allowance()) {
      const bool widened = scale > 1 && bound_for(rule_.output->own_bounds, rule_.type, call_.embedded) != 0;
      expected_.own_bound |= !exact && (rule_.own_bound || widened);
      return usual;
    }
    const Allowance allowance = rule_.allowance(arguments, value);
    expected_.unjudged |= !allowance.defined;
    expected_.own_bound |= allowance.own;
    return std::max<Real>({allowance.ulps * unit, allowance.absolute, rule_.coarse ? usual : 0});
  }

  void add_float(const Real* arguments, Real value, Real scale) {
    const FloatFormat& format = rule_.format;
    const Real unit = rule_.output->absolute && scale != 0 ? scale : ulp_at(format, value);
    const Real tolerance = tolerance_at(arguments, value, unit, scale);

    expected_.unjudged |= rule_.finite_only && !(std::fabs(value) + tolerance <= format.max());
    if (first_) {
      expected_.exact = rule_.is_exact() && tolerance == 0 ? round_to(format, value, rule_.rounding) : value;
      expected_.unit = unit;
      expected_.tolerance = tolerance / unit;
    }
    if (tolerance == 0) {
      const Real rounded = round_to(format, value, rule_.rounding);
      add_floats(rounded, rounded);
    } else {
      add_floats(-furthest(-value, tolerance), furthest(value, tolerance));
    }
    const bool may_flush =
        tolerance == 0 ? is_subnormal(format, value) : std::fabs(value) - tolerance < format.min_normal;
    if (rule_.flushes && may_flush) {
      add_floats(-0.0L, 0.0L);
      expected_.measured &= !is_subnormal(format, value) && value != 0;
    }
  }

  /// The highest result that is at most `tolerance` above `value`.
  Real furthest(Real value, Real tolerance) const {
    const FloatFormat& format = rule_.format;
    const Real limit = value + tolerance;
    if (limit >= 2.0L * format.top_binade) return infinity<Real>;
    // A device that rounds toward zero never overflows.
    if (rule_.rounding == Rounding::toward_zero && limit < -format.max()) return -format.max();
    const Real highest =
        std::max(round_to(format, limit, Rounding::down), round_to(format, value, Rounding::nearest_even));
    return highest == 0 ? 0.0L : highest;
  }

  void add_floats(Real low, Real high) {
    if (std::isnan(low)) return add_nan();
    if (rule_.signless_zeros && low == 0) low = -0.0L;
    if (rule_.signless_zeros && high == 0) high = 0.0L;
    expected_.accepted.add(bits_of(rule_.type, low), bits_of(rule_.type, high));
  }

  void add_nan() {
    const Scalar type = rule_.type;
    expected_.accepted.any_nan = !rule_.output->quiet_nan;
    if (!rule_.output->quiet_nan) return;
    const std::uint64_t least = quiet_nan_bits(type);
    expected_.accepted.add(least, all_ones(type) >> 1).add(all_ones(type), least | top_bit(type));
  }

  const Rule& rule_;
  const Call& call_;
  Expectation& expected_;
  bool first_ = true;
};

}  // namespace

Rule::Rule(const Overload& overload, std::size_t output_index, const FloatRules& float_rules)
    : output(&overload.row->outputs[output_index]),
      type(overload.results()[output_index].type),
      format(format_of(type)),
      bound(bound_for(output->bounds, type, float_rules.embedded)),
      own_bound(bound == Bounds::unspecified),
      has_custom(!overload.row->custom.empty() && !float_rules.unsafe),
      only_customary(float_rules.version < overload.row->required_from),
      edges(output->edges),
      signless_zeros(float_rules.signless_zeros),
      unsafe(float_rules.unsafe) {
  const RowFacts& row = *overload.row;
  const auto stored_half = [&](Scalar each) { return each == Scalar::f16 && row.access.as_half; };
  const auto may_flush = [&](Scalar each) {
    if (output->reference.real == nullptr || !is_float(each)) return false;
    return stored_half(each) ? float_rules.embedded : row.always_flushes || float_rules.of(each).flushes;
  };
  const auto drops_infinities = [&](Scalar each) {
    const bool kept = each == Scalar::f32 && row.keeps_infinities;
    return is_float(each) && (float_rules.finite_only || (float_rules.of(each).lacks_infinities && !kept));
  };
  for (const Parameter& parameter : overload.arguments())
    elements.insert(
        elements.end(), parameter.span,
        {parameter.type, may_flush(parameter.type), drops_infinities(parameter.type), row.without_nan});
  finite_only = drops_infinities(type);
  flushes = may_flush(type);
  const Rounding usual = !is_float(type)     ? Rounding::toward_zero
                         : stored_half(type) ? float_rules.of(Scalar::f32).rounding
                                             : float_rules.of(type).rounding;
  rounding = output->rounding.value_or(usual);

  const int width = overload.widths.front();
  call = {.type = overload.type,
          .result = type,
          .bits = bits_in(overload.type),
          .lowest = lowest(type),
          .highest = highest(type),
          .vector = width > 1,
          .width = width,
          .lane = 0,
          .flushes = may_flush(overload.type),
          .embedded = float_rules.embedded,
          .rounding = float_rules.of(overload.type).rounding};
  bound = own_bound ? bound_for(output->own_bounds, type, float_rules.embedded)
                    : bound + width * bound_for(output->bounds_per_lane, type, float_rules.embedded);
  coarse = own_bound && bound == 0;
  if (row.divides_or_roots && type == Scalar::f32 && float_rules.exact_divide_and_root) bound = 0;
  // The specification bounds only single precision under unsafe math.
  const bool has_table = type == Scalar::f32 && float_rules.unsafe_is_bounded;
  if (unsafe && !has_table && (bound > 0 || row.divides_or_roots || output->relaxed != nullptr))
    own_bound = coarse = true;
  if (unsafe || coarse) {
    edges = {};
    relaxed = output->relaxed;
  }
}

Allowance Rule::allowance(const Real* arguments, Real value) const {
  if (!coarse) return relaxed(arguments, value, bound);
  const auto is_moderate = [limit = moderate_limit(type)](Real x, double slack) {
    return std::fabs(x) <= limit * slack && std::fabs(x) * limit * slack >= 1;
  };
  const auto is_moderate_argument = [&](Real x) { return is_moderate(x, 1); };
  if (!is_moderate(value, moderate_slack) ||
      !std::all_of(arguments, arguments + elements.size(), is_moderate_argument))
    return {.defined = false};
  const Allowance table = relaxed == nullptr ? Allowance{} : relaxed(arguments, value, Bounds::unspecified);
  const double relative = coarse_relative_error * static_cast<double>(std::fabs(value));
  return {.absolute = std::max({relative, coarse_absolute_error, table.absolute}),
          .defined = table.defined,
          .own = true};
}

bool Rule::defines(Input input) const {
  if (output->reference.real == nullptr)
    return !output->reference.partial || ask_integer(*this, call, input).defined;
  const auto is_limited = [](const Element& element) { return element.finite_only || element.without_nan; };
  if (!output->reference.partial && std::ranges::none_of(elements, is_limited)) return true;
  Arguments<Real> arguments;
  return read_reals(*this, input, arguments) &&
         (!output->reference.partial || output->reference.real(call, arguments.data()).defined);
}

bool Rule::judges(Input input) const {
  Expectation expected;
  accept(input, 0, expected);
  return !expected.unjudged;
}

Real Rule::exact(Input input) const {
  Arguments<Real> arguments;
  read_reals(*this, input, arguments);
  return output->reference.real(call, arguments.data()).value;
}

void Rule::accept(Input input, std::size_t lane, Expectation& expected) const {
  expected.accepted.spans.clear();
  expected = {.accepted = {.type = type, .spans = std::move(expected.accepted.spans)}};
  Call lane_call = call;
  lane_call.lane = static_cast<int>(lane);
  Acceptor acceptor(*this, lane_call, expected);
  if (output->reference.real == nullptr) {
    const Answer<Integer> answer = ask_integer(*this, lane_call, input);
    expected.unjudged = !answer.defined;
    acceptor.add_bits(answer.value);
    if (answer.other != answer.value) acceptor.add_bits(answer.other);
    if (has_custom && !answer.defined)
      expected.customary = static_cast<std::uint64_t>(answer.value) & all_ones(type);
    return;
  }
  Arguments<Real> arguments;
  expected.unjudged = !read_reals(*this, input, arguments);
  acceptor.add_answer(arguments.data());
  if (only_customary && !expected.unjudged) {
    expected.customary = bits_of(type, expected.exact);
    expected.unjudged = true;
  }

  Arguments<std::size_t> flushed;
  std::size_t count = 0;
  for (std::size_t i = 0; i < input.size(); ++i) {
    const Element& element = elements[i];
    if (!is_float(element.type)) continue;
    // Signalling NaNs are optional, and C99 does not say what they do to a function that ignores a NaN.
    expected.unjudged |= is_signalling(element.type, input[i], arguments[i]) && is_float(type) &&
                         input.size() > 1 && !expected.accepted.any_nan;
    const bool denormal = element.flushes && is_subnormal(format_of(element.type), arguments[i]);
    if (denormal || (signless_zeros && arguments[i] == 0)) flushed[count++] = i;
  }
  if (count == 0) return;
  expected.measured = false;
  expected.unjudged |= count > max_flushed;
  if (!expected.unjudged) acceptor.add_flushed(arguments.data(), std::span(flushed).first(count));
  expected.customary.reset();
}

Judgement Rule::judge(const Expectation& expected, std::uint64_t got) const {
  // Of a NaN only the sign can be customary.
  const bool unusual = expected.customary && (!same_value(type, got, *expected.customary) ||
                                              ((got ^ *expected.customary) & top_bit(type)) != 0);
  if (expected.unjudged) return {.unjudged = true, .unusual = unusual};
  const bool inside = expected.accepted.contains(got);
  if (inside && (expected.tolerance == 0 || !expected.measured)) return {.unusual = unusual};

  const Real value = value_of(type, got);
  if (inside && std::isnan(value)) return {};
  const Real distance =
      is_float(type) ? distance_between(format, value, expected.exact) : std::fabs(value - expected.exact);
  const Real error = distance / expected.unit;
  // Such a result is right by another span than the usual one.
  if (inside && error > std::max(expected.tolerance, 0.5L)) return {};
  return {.wrong = !inside, .error = static_cast<double>(error)};
}

TestedFunction::TestedFunction(const Overload& overload, const FloatRules& float_rules)
    : overload(overload), arguments(overload.arguments()), results(overload.results()) {
  for (std::size_t index = 0; index < results.size(); ++index)
    rules.emplace_back(overload, index, float_rules);
}

std::string TestedFunction::describe(Rule::Input input, int width) const {
  std::vector<std::string> spelled;
  for (const Parameter& parameter : arguments) {
    std::vector<std::string> lanes;
    for (const std::uint64_t bits : input.first(parameter.span))
      lanes.push_back(cruller::describe(parameter.type, bits));
    spelled.push_back(parameter.span == 1 ? lanes.front() : "{" + join(lanes, ", ") + "}");
    input = input.subspan(parameter.span);
  }
  return cruller::format("{}({})", split(overload.name(width), "/").at(1), join(spelled, ", "));
}

}  // namespace cruller::rows
