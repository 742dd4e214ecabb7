#include "suites/rows/diagnosis.hpp"

#include <algorithm>
#include <bitset>

#include "base/text.hpp"

namespace cruller::rows {
namespace {

/// The classes of a number's size. An integer type has only `zero`, `one`, `small`, `large` and `limit`.
enum class Size {
  zero,
  subnormal,
  tiny,
  small,
  ordinary,
  large,
  huge,
  one,
  integer,
  halfway,
  limit,
  infinity,
  nan
};
constexpr std::array<std::string_view, 13> size_names{"0",     "subnormal", "tiny", "small",   "ordinary",
                                                      "large", "huge",      "1",    "integer", "halfway",
                                                      "limit", "infinity",  "NaN"};

/// Two bits for each size, the second for negative numbers.
using Classes = std::bitset<2 * size_names.size()>;

/// Below this, drivers take a short cut such as sin(x) = x.
constexpr Real tiny_below = 0x1p-10;
/// From about here on, exponentials overflow and angles need a long reduction.
constexpr Real large_from = 64;
/// Fewer classes than this are named even if they are all that the case has.
constexpr std::size_t fewest_for_all = 5;
/// A longer list tells a reader nothing, and differs from width to width. It has room for all of one sign.
constexpr std::size_t most_named = 12;
/// More sole reasons than this are no explanation, but a function that is wrong nearly everywhere.
constexpr std::size_t most_reasons = 4;
/// So many directed inputs must have a class, and all be wrong, before it counts as their sole reason.
constexpr std::size_t fewest_for_reason = 6;
/// Where more than one input in so many is wrong, chance decides which classes are always wrong, and how.
constexpr std::size_t inputs_per_wrong = 4;
/// With so many wrong random inputs for each lane, a lane that has none was not spared by luck.
constexpr std::size_t wrong_per_lane = 16;
/// An error up to the first is an inaccuracy, and up to the second a result with some digits left.
constexpr double few_ulps = 32;
constexpr Real near_relative_error = 0x1p-8;

Size size_of_float(const FloatFormat& format, Real size) {
  if (!std::isfinite(size)) return std::isnan(size) ? Size::nan : Size::infinity;
  if (size < format.min_normal) return size == 0 ? Size::zero : Size::subnormal;
  if (size * format.epsilon >= 1) return size == format.max() ? Size::limit : Size::huge;
  if (size == std::trunc(size)) return size == 1 ? Size::one : Size::integer;
  if (size - std::trunc(size) == Real{0.5}) return Size::halfway;
  return size < tiny_below   ? Size::tiny
         : size < 1          ? Size::small
         : size < large_from ? Size::ordinary
                             : Size::large;
}

Size size_of_integer(Scalar type, Real value) {
  if (std::fabs(value) <= 1) return value == 0 ? Size::zero : Size::one;
  if (value == lowest(type) || value == highest(type)) return Size::limit;
  // The product of two small ones fits the type.
  return value * value <= highest(type) ? Size::small : Size::large;
}

std::size_t class_index(Scalar type, std::uint64_t bits) {
  const Real value = value_of(type, bits);
  const Size size =
      is_float(type) ? size_of_float(format_of(type), std::fabs(value)) : size_of_integer(type, value);
  return 2 * static_cast<std::size_t>(size) + (std::signbit(value) && size != Size::nan ? 1 : 0);
}

std::string class_name(std::size_t index) {
  return format("{}{}", index % 2 == 1 ? "-" : index == 0 ? "+" : "", size_names[index / 2]);
}

/// The classes that each argument has among its lanes.
using InputClasses = std::array<Classes, max_arguments>;

InputClasses classes_of(const TestedFunction& function, Rule::Input input) {
  InputClasses classes;
  for (std::size_t argument = 0; argument < function.arguments.size(); ++argument) {
    const Parameter& parameter = function.arguments[argument];
    for (const std::uint64_t bits : input.first(parameter.span))
      classes[argument].set(class_index(parameter.type, bits));
    input = input.subspan(parameter.span);
  }
  return classes;
}

std::string_view kind_of_integer(Scalar type, Real got, Real right) {
  if (std::fabs(got - right) == 1) return "off by one";
  if (got == 0) return "zero";
  return got == lowest(type) || got == highest(type) ? "limit" : "far off";
}

std::string_view kind_of_float(const FloatFormat& format, Real got, Real right) {
  if (std::isnan(got)) return std::isnan(right) ? "another NaN" : "NaN";
  if (std::isnan(right)) return "not NaN";
  if (got == -right) return got == 0 ? "sign of zero" : "sign";
  if (std::isinf(got)) return "infinity";
  if (std::isinf(right)) return "finite";
  if (got == 0) return "zero";
  if (std::fabs(got - right) <= few_ulps * ulp_at(format, right)) return "a few ulp";
  return std::fabs(got - right) <= near_relative_error * std::fabs(right) ? "near" : "far off";
}

void add_results(Cause& cause, const TestedFunction& function, const Inputs& inputs,
                 std::span<const WrongResult> wrong) {
  std::vector<std::pair<std::size_t, std::string_view>> kinds;
  Expectation expected;
  const auto holds_poison = [&](const WrongResult& each) {
    return is_unwritten(function.results[each.result].type, each.got);
  };
  // In a narrow type, a few wrong results equal the poison by chance.
  const bool mostly_poison = 2 * std::ranges::count_if(wrong, holds_poison) >= std::ssize(wrong);
  for (const WrongResult& each : wrong) {
    const Rule& rule = function.rules[each.result];
    rule.accept(inputs[each.input], each.element % function.results[each.result].span, expected);
    const Real got = value_of(rule.type, each.got);
    const std::string_view kind =
        holds_poison(each) && (mostly_poison || size_of(rule.type) >= 4) ? "unwritten"
        : is_float(rule.type)
            ? kind_of_float(rule.format, got, round_to(rule.format, expected.exact, Rounding::nearest_even))
            : kind_of_integer(rule.type, got, expected.exact);
    if (!std::ranges::contains(kinds, std::pair(each.result, kind))) kinds.emplace_back(each.result, kind);
  }
  for (const auto& [result, kind] : kinds)
    cause.add("results", format("{}{}", result == 0 ? "" : "stored ", kind));
}

void add_lanes(Cause& cause, const CaseCalls& calls, const Findings& findings) {
  const std::span<const WrongResult> wrong = findings.wrong_results;
  const std::size_t count = calls.function->results.front().span * calls.lanes();
  std::bitset<16> lanes;
  for (const WrongResult& each : wrong) lanes.set(each.element);
  for (const WrongResult& each : findings.wrong_dense) lanes.set(each.element);
  // Only a directed or a dense input is tried in every lane. A few others tell nothing by the lanes that they
  // fell in.
  const auto is_directed = [&](const WrongResult& each) { return each.input < calls.inputs->directed; };
  const bool telling = calls.function->overload.style == CallStyle::all_literal ||
                       !findings.wrong_dense.empty() || wrong.size() >= wrong_per_lane * count ||
                       std::ranges::any_of(wrong, is_directed);
  for (std::size_t lane = 0; lane < count; ++lane) {
    if (lanes[lane])
      cause.add("lanes",
                telling && lanes.count() < count ? std::to_string(lane) : std::string(Cause::every_value));
  }
}

/// Sorts the inputs of a case by their classes.
class InputDiagnosis {
 public:
  InputDiagnosis(const CaseCalls& calls, const Findings& findings)
      : function_(*calls.function), inputs_(*calls.inputs), is_wrong_(inputs_.size()) {
    for (const WrongResult& each : findings.wrong_results) is_wrong_[each.input] = true;
    for (std::size_t input = 0; input < inputs_.size(); ++input)
      classes_.push_back(classes_of(function_, inputs_[input]));
    for (const WrongResult& each : findings.wrong_dense)
      classes_.push_back(classes_of(function_, (*calls.dense)[each.input]));
    is_wrong_.resize(classes_.size(), true);
  }

  void add_to(Cause& cause) const {
    const std::size_t count = function_.arguments.size();
    const InputClasses reasons = inputs_.columns > 1 ? find_reasons() : InputClasses{};
    InputClasses tried;
    InputClasses wrong;
    for (std::size_t input = 0; input < classes_.size(); ++input) {
      const bool explained = has_any(input, reasons);
      for (std::size_t argument = 0; argument < count; ++argument) {
        tried[argument] |= classes_[input][argument];
        if (is_wrong_[input] && !explained) wrong[argument] |= classes_[input][argument];
      }
    }
    for (std::size_t argument = 0; argument < count; ++argument) {
      const std::string name = count == 1 ? "inputs" : format("input {}", argument + 1);
      add_classes(cause, name, wrong[argument], tried[argument]);
      add_classes(cause, count == 1 ? "any lane" : name + " alone", reasons[argument], tried[argument]);
    }
  }

 private:
  /// The classes that make a call wrong whatever its other numbers are. Naming those others would bury the
  /// reason, and leave no class for a second bug to add.
  InputClasses find_reasons() const {
    InputClasses reasons;
    std::size_t found = 0;
    for (std::size_t argument = 0; argument < function_.arguments.size(); ++argument) {
      for (std::size_t index = 0; index < reasons[argument].size(); ++index) {
        std::size_t count = 0;
        bool always = true;
        for (std::size_t input = 0; always && input < inputs_.directed; ++input) {
          if (!classes_[input][argument][index]) continue;
          count += is_wrong_[input] ? 1 : 0;
          always = is_wrong_[input] || !function_.rules.front().judges(inputs_[input]);
        }
        reasons[argument][index] = always && count >= fewest_for_reason;
      }
      found += reasons[argument].count();
    }
    std::size_t others = 0;
    std::size_t wrong_others = 0;
    for (std::size_t input = 0; input < inputs_.directed; ++input) {
      if (has_any(input, reasons)) continue;
      ++others;
      wrong_others += is_wrong_[input] ? 1 : 0;
    }
    return found <= most_reasons && wrong_others * inputs_per_wrong <= others ? reasons : InputClasses{};
  }

  bool has_any(std::size_t input, const InputClasses& among) const {
    for (std::size_t argument = 0; argument < among.size(); ++argument) {
      if ((classes_[input][argument] & among[argument]).any()) return true;
    }
    return false;
  }

  static void add_classes(Cause& cause, const std::string& property, Classes classes, Classes tried) {
    const bool all = classes.count() > most_named || (classes == tried && classes.count() >= fewest_for_all);
    for (std::size_t index = 0; index < classes.size(); ++index) {
      if (classes[index]) cause.add(property, all ? std::string(Cause::every_value) : class_name(index));
    }
  }

  const TestedFunction& function_;
  const Inputs& inputs_;
  std::vector<bool> is_wrong_;
  std::vector<InputClasses> classes_;
};

}  // namespace

Cause diagnose(const CaseCalls& calls, const Findings& findings) {
  if (!findings.mismatch) return Cause(FailureKind::invalid_access);
  Cause cause(FailureKind::wrong_value);
  InputDiagnosis(calls, findings).add_to(cause);
  Cause results(FailureKind::wrong_value);
  add_results(results, *calls.function, *calls.inputs, findings.wrong_results);
  if (calls.dense) add_results(results, *calls.function, *calls.dense, findings.wrong_dense);
  // Garbage is now and then a zero or a limit as well, and not in every run.
  const bool garbage = findings.wrong * inputs_per_wrong > findings.checked &&
                       std::ranges::contains(results.values("results"), "far off");
  cause.add(garbage ? Cause().add("results", "far off") : results);
  add_lanes(cause, calls, findings);
  if (findings.stray) cause.add("results", "stray write");
  return cause;
}

Cause rare_cause() { return Cause(FailureKind::wrong_value).add("inputs", "rare"); }

}  // namespace cruller::rows
