#include "suites/rows/rule.hpp"

#include <array>

#include "base/text.hpp"
namespace cruller::rows {
namespace {

/// Of `shuffle2` on 16 lanes.
constexpr std::size_t max_elements = 16 * max_arguments;
/// Each denormal argument triples the results that a flushing device may give; past this none is judged.
constexpr std::size_t max_flushed = 3;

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

/// False if an argument is not finite where the device need not cope with that.
bool read_reals(const Rule& rule, Rule::Input input, Arguments<Real>& arguments) {
  bool valid = true;
  for (std::size_t i = 0; i < input.size(); ++i) {
    arguments[i] = value_of(rule.elements[i].type, input[i]);
    if (rule.elements[i].finite_only && !std::isfinite(arguments[i])) valid = false;
  }
  return valid;
}

std::uint64_t quiet_bit(Scalar type) { return std::uint64_t{1} << (format_of(type).fraction_bits - 1); }

bool is_signalling(Scalar type, std::uint64_t bits, Real value) {
  return std::isnan(value) && (bits & quiet_bit(type)) == 0;
}

/// Adds the results that are right for one set of argument values.
class Acceptor {
 public:
  Acceptor(const Rule& rule, const Call& call, Accepted& accepted)
      : rule_(rule), call_(call), accepted_(accepted) {}

  void add_bits(Integer value) {
    const std::uint64_t bits = static_cast<std::uint64_t>(value) & all_ones(rule_.type);
    if (first_) accepted_.exact = value_of(rule_.type, bits);
    if (is_float(rule_.type)) {
      if (first_) accepted_.unit = ulp_at(rule_.format, accepted_.exact);
      const Real real = value_of(rule_.type, bits);
      accepted_.open |= rule_.finite_only && !std::isfinite(real);
      if (std::isnan(real)) {
        // Bits that are only moved stay the same, but signalling NaNs are optional.
        add_only(bits);
        add_only(bits | quiet_bit(rule_.type));
      } else {
        add_floats(real, real);
      }
    } else {
      add_only(bits);
    }
    first_ = false;
  }

  void add_answer(const Real* arguments) {
    const Answer<Real> answer = rule_.output->reference.real(call_, arguments);
    // Unsafe math drops the edge results that a reference spells out, such as `normalize` and `ilogb` of
    // zero.
    const bool is_edge = answer.scale == 0 || (!is_float(rule_.type) && answer.other != answer.value);
    accepted_.open |= !answer.defined || (rule_.unsafe && is_edge);
    if (accepted_.open) return;
    add_real(arguments, answer.value, answer.scale);
    if (rule_.output->reference.partial &&
        (answer.other != answer.value || std::signbit(answer.other) != std::signbit(answer.value))) {
      add_real(arguments, answer.other, answer.scale);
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
  void add_only(std::uint64_t bits) {
    accepted_.spans.push_back({order_key(rule_.type, bits), order_key(rule_.type, bits)});
  }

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
    accepted_.open |= !rule_.output->saturates && (std::isnan(value) || clamped != rounded);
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
    if (rule_.bound == Bounds::any_value) return infinity<Real>;
    if (rule_.relaxed != nullptr) {
      const Allowance allowance = rule_.relaxed(arguments, value, rule_.bound);
      accepted_.open |= !allowance.defined;
      return std::max<Real>(allowance.ulps * unit, allowance.absolute);
    }
    if (rule_.bound == 0 || scale == 0 || !std::isfinite(value) || is_prescribed(arguments, value)) return 0;
    return rule_.is_bounded() ? rule_.bound * unit * (rule_.output->absolute ? 1 : scale) : infinity<Real>;
  }

  void add_float(const Real* arguments, Real value, Real scale) {
    const Format& format = rule_.format;
    const Real unit = rule_.output->absolute && scale != 0 ? scale : ulp_at(format, value);
    const Real tolerance = tolerance_at(arguments, value, unit, scale);
    const Real reach = std::isinf(tolerance) ? 0 : tolerance;
    accepted_.open |= rule_.finite_only && !(std::fabs(value) + reach <= format.max());
    if (first_) {
      accepted_.exact = rule_.bound == 0 && tolerance == 0 ? round_to(format, value, rule_.rounding) : value;
      accepted_.unit = unit;
      accepted_.tolerance = tolerance / unit;
    }
    if (tolerance == 0) {
      const Real rounded = round_to(format, value, rule_.rounding);
      add_floats(rounded, rounded);
    } else if (std::isinf(tolerance)) {
      accepted_.nan |= rule_.bound == Bounds::any_value;
      add_floats(-infinity<Real>, infinity<Real>);
    } else {
      add_floats(-furthest(-value, tolerance), furthest(value, tolerance));
    }
    const bool may_flush =
        tolerance == 0 ? is_subnormal(format, value) : std::fabs(value) - reach < format.min_normal;
    if (rule_.flushes && may_flush) {
      add_floats(-0.0L, 0.0L);
      accepted_.measured &= !is_subnormal(format, value) && value != 0;
    }
  }

  /// The highest result that is at most `tolerance` above `value`.
  Real furthest(Real value, Real tolerance) const {
    const Format& format = rule_.format;
    const Real limit = value + tolerance;
    if (limit >= 2.0L * format.top_binade) return infinity<Real>;
    // A device that rounds toward zero never overflows.
    if (rule_.rounding == Rounding::toward_zero && limit < -format.max()) return -format.max();
    const Real highest =
        std::max(round_to(format, limit, Rounding::down), round_to(format, value, Rounding::nearest_even));
    return highest == 0 ? 0.0L : highest;
  }

  void add_floats(Real low, Real high) {
    if (std::isnan(low)) {
      accepted_.nan = true;
      return;
    }
    if (rule_.signless_zeros && low == 0) low = -0.0L;
    if (rule_.signless_zeros && high == 0) high = 0.0L;
    const Scalar type = rule_.type;
    accepted_.spans.push_back({order_key(type, bits_of(type, low)), order_key(type, bits_of(type, high))});
  }

  const Rule& rule_;
  const Call& call_;
  Accepted& accepted_;
  bool first_ = true;
};

}  // namespace

Licence::Licence(const Device& device, std::string_view build_options) : embedded(device.embedded) {
  const std::vector<std::string> words = split(build_options);
  const auto given = [&](std::string_view option) { return std::ranges::find(words, option) != words.end(); };
  unsafe = given("-cl-fast-relaxed-math") || given("-cl-unsafe-math-optimizations");
  unsafe_is_bounded = !device.newest_language().empty();
  finite_only = unsafe || given("-cl-finite-math-only");
  signless_zeros = unsafe || given("-cl-no-signed-zeros");
  exact_divide_and_root = !unsafe && given("-cl-fp32-correctly-rounded-divide-sqrt");
  single_constants = given("-cl-single-precision-constant");
  for (const Scalar type : float_types) {
    // A type that the device lacks is met only as storage, to which these bits do not apply.
    cl_device_fp_config config = device.lacks(type).empty() ? device.fp_config(type) : ~cl_ulong{0};
    // A device gains nothing by leaving out what it must have.
    if (type == Scalar::f64) config |= CL_FP_DENORM;
    if (type == Scalar::f64 || (type == Scalar::f32 && !embedded))
      config |= CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    by_size[size_of(type) / 4] = {
        .flushes =
            (config & CL_FP_DENORM) == 0 || unsafe || (type != Scalar::f16 && given("-cl-denorms-are-zero")),
        .lacks_infinities = (config & CL_FP_INF_NAN) == 0,
        .rounding = (config & CL_FP_ROUND_TO_NEAREST) != 0 ? Rounding::nearest_even : Rounding::toward_zero};
  }
}

Rule::Rule(const Overload& overload, std::size_t output_index, const Licence& licence)
    : output(&overload.row->outputs[output_index]),
      type(overload.results()[output_index].type),
      format(format_of(type)),
      bound(bound_for(output->bounds, type, licence.embedded)),
      edges(output->edges),
      signless_zeros(licence.signless_zeros),
      unsafe(licence.unsafe) {
  const RowFacts& row = *overload.row;
  const auto stored_half = [&](Scalar each) { return each == Scalar::f16 && row.access.as_half; };
  const auto may_flush = [&](Scalar each) {
    if (output->reference.real == nullptr || !is_float(each)) return false;
    return stored_half(each) ? licence.embedded : row.always_flushes || licence.of(each).flushes;
  };
  const auto drops_infinities = [&](Scalar each) {
    // The embedded profile keeps them in conversions and math functions.
    const bool kept = each == Scalar::f32 && (row.group == "convert" || row.group == "math");
    return is_float(each) && (licence.finite_only || (licence.of(each).lacks_infinities && !kept));
  };
  for (const Port& port : overload.arguments())
    elements.insert(elements.end(), port.span,
                    {port.type, may_flush(port.type), drops_infinities(port.type)});
  finite_only = drops_infinities(type);
  flushes = may_flush(type);
  const Rounding usual = !is_float(type)     ? Rounding::toward_zero
                         : stored_half(type) ? licence.of(Scalar::f32).rounding
                                             : licence.of(type).rounding;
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
          .embedded = licence.embedded,
          .rounding = licence.of(overload.type).rounding};
  if (is_bounded()) bound += width * bound_for(output->bounds_per_lane, type, licence.embedded);
  if (row.divides_or_roots && type == Scalar::f32 && licence.exact_divide_and_root) bound = 0;
  if (licence.unsafe) {
    edges = {};
    // The specification bounds only single precision under these options.
    if (type == Scalar::f32 && licence.unsafe_is_bounded) {
      relaxed = output->relaxed;
    } else if (bound > 0 || row.divides_or_roots) {
      bound = Bounds::any_value;
    }
  }
}

bool Rule::defines(Input input) const {
  if (output->reference.real == nullptr)
    return !output->reference.partial || ask_integer(*this, call, input).defined;
  if (!output->reference.partial && std::ranges::none_of(elements, &Element::finite_only)) return true;
  Arguments<Real> arguments;
  return read_reals(*this, input, arguments) && output->reference.real(call, arguments.data()).defined;
}

Real Rule::exact(Input input) const {
  Arguments<Real> arguments;
  read_reals(*this, input, arguments);
  return output->reference.real(call, arguments.data()).value;
}

void Rule::accept(Input input, std::size_t lane, Accepted& accepted) const {
  accepted.spans.clear();
  accepted = {.spans = std::move(accepted.spans)};
  Call lane_call = call;
  lane_call.lane = static_cast<int>(lane);
  Acceptor acceptor(*this, lane_call, accepted);
  if (output->reference.real == nullptr) {
    const Answer<Integer> answer = ask_integer(*this, lane_call, input);
    accepted.open = !answer.defined;
    acceptor.add_bits(answer.value);
    if (answer.other != answer.value) acceptor.add_bits(answer.other);
    return;
  }
  Arguments<Real> arguments;
  accepted.open = !read_reals(*this, input, arguments);
  acceptor.add_answer(arguments.data());

  Arguments<std::size_t> flushed;
  std::size_t count = 0;
  for (std::size_t i = 0; i < input.size(); ++i) {
    const Element& element = elements[i];
    if (!is_float(element.type)) continue;
    // Signalling NaNs are optional, and C99 does not say what they do to a function that ignores a NaN.
    accepted.open |= is_signalling(element.type, input[i], arguments[i]) && is_float(type) &&
                     input.size() > 1 && !accepted.nan;
    const bool denormal = element.flushes && is_subnormal(format_of(element.type), arguments[i]);
    if (denormal || (signless_zeros && arguments[i] == 0)) flushed[count++] = i;
  }
  if (count == 0) return;
  accepted.measured = false;
  accepted.open |= count > max_flushed;
  if (!accepted.open) acceptor.add_flushed(arguments.data(), std::span(flushed).first(count));
}

Verdict Rule::judge(const Accepted& accepted, std::uint64_t got) const {
  if (accepted.open) return {.open = true};
  const std::uint64_t key = order_key(type, got);
  const bool inside =
      std::ranges::any_of(accepted.spans, [&](Span span) { return span.low <= key && key <= span.high; });
  if (inside && (accepted.tolerance == 0 || !accepted.measured)) return {};

  const Real value = value_of(type, got);
  if (std::isnan(value) && accepted.nan) return {};
  const Real distance =
      is_float(type) ? distance_between(format, value, accepted.exact) : std::fabs(value - accepted.exact);
  const Real error = distance / accepted.unit;
  // Such a result is right by another span than the usual one.
  if (inside && error > std::max(accepted.tolerance, 0.5L)) return {};
  return {.wrong = !inside, .error = static_cast<double>(error)};
}

Subject::Subject(const Overload& overload, const Licence& licence)
    : overload(overload), arguments(overload.arguments()), results(overload.results()) {
  for (std::size_t index = 0; index < results.size(); ++index) rules.emplace_back(overload, index, licence);
}

std::string Subject::describe(Rule::Input input, int width) const {
  std::vector<std::string> spelled;
  for (const Port& port : arguments) {
    std::vector<std::string> lanes;
    for (const std::uint64_t bits : input.first(port.span))
      lanes.push_back(cruller::describe(port.type, bits));
    spelled.push_back(port.span == 1 ? lanes.front() : "{" + join(lanes, ", ") + "}");
    input = input.subspan(port.span);
  }
  return cruller::format("{}({})", split(overload.name(width), "/").at(1), join(spelled, ", "));
}

}  // namespace cruller::rows
