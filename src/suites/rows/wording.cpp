#include "suites/rows/wording.hpp"

#include "base/text.hpp"

namespace cruller::rows {
namespace {

constexpr std::string_view own_bound_label = "Cruller's own bound, as the specification sets none";

std::string describe_call(const CaseCalls& calls, const Example& example) {
  const TestedFunction& function = *calls.function;
  std::string text = function.describe(example.input(function), calls.width);
  if (function.results[example.result].span * calls.lanes() > 1)
    text += format(" in lane {}", example.element);
  return example.result == 0 ? text : text + ", the stored result";
}

std::string describe_tolerance(const Rule& rule, const Expectation& expected) {
  if (expected.tolerance == 0) return rule.output->quiet_nan ? "a quiet NaN" : "";
  const bool in_ulps = rule.unit_name() == "ulp";
  return format("within {:.5g}{} of {:.{}g}{}{}", expected.tolerance * (in_ulps ? 1 : expected.unit),
                in_ulps ? " ulp" : "", expected.exact, rule.type == Scalar::f64 ? 19 : 11,
                expected.own_bound ? ", by " : "", expected.own_bound ? own_bound_label : "");
}

/// The bits of all lanes, since a neighbour may be what makes a lane wrong.
std::string describe_lanes(const Rule& rule, const Example& example) {
  std::string text;
  const std::size_t columns = rule.elements.size();
  for (std::size_t column = 0; column < columns && example.call.size() > columns; ++column) {
    text += format("\n  lanes of argument {}:", column + 1);
    for (std::size_t at = column; at < example.call.size(); at += columns)
      text += format(" {:0{}x}", example.call[at], 2 * size_of(rule.elements[column].type));
  }
  return text;
}

std::string describe_failure(const CaseCalls& calls, const Findings& findings) {
  if (!findings.mismatch)
    return format("byte {} of the output, which belongs to no result, was overwritten",
                  findings.stray.value_or(0));
  std::string text = format(
      "{} of {}{} inputs {} wrong, such as {}{}", findings.wrong, findings.complete ? "all " : "",
      findings.checked, findings.wrong == 1 ? "is" : "are", describe(mismatch_of(calls, *findings.mismatch)),
      describe_lanes(calls.function->rules.front(), *findings.mismatch));
  for (const std::string& range : findings.wrong_ranges) text += "\n  wrong from " + range;
  return text;
}

std::string describe_note(const CaseCalls& calls, const Example& example) {
  const Scalar type = calls.function->results[example.result].type;
  return format("{}\n  {} gave {}, not {}", calls.function->overload.row->custom,
                describe_call(calls, example),
                is_unwritten(type, example.got) ? "nothing" : describe(type, example.got),
                describe(type, example.expectation(*calls.function).customary.value_or(0)));
}

}  // namespace

Mismatch mismatch_of(const CaseCalls& calls, const Example& example) {
  const Rule& rule = calls.function->rules[example.result];
  const Expectation expected = example.expectation(*calls.function);
  const double error = rule.judge(expected, example.got).error;
  const bool has_distance = rule.unit_name() == "ulp" && std::isfinite(error) && error > 0;
  return {.label = describe_call(calls, example),
          .got = example.got,
          .accepted = expected.accepted,
          .unwritten = is_unwritten(rule.type, example.got),
          .distance = has_distance ? format("{:.4g} ulp off", error) : "",
          .rule = describe_tolerance(rule, expected)};
}

Result result_of(const CaseCalls& calls, const Findings& findings) {
  const Rule& rule = calls.function->rules.front();
  if (!findings.failed() && findings.unjudged == findings.checked && !rule.only_customary)
    return {.status = Status::skip, .message = "no input has a defined result with these build options"};

  Accuracy accuracy{.checked = findings.checked,
                    .unjudged = findings.unjudged,
                    .wrong = findings.wrong,
                    .all_inputs = findings.complete,
                    .wrong_ranges = findings.wrong_ranges,
                    .max_error = findings.max_error,
                    .error_unit = std::string(rule.unit_name())};
  if (!rule.has_allowance()) accuracy.bound = rule.bound;
  if (!findings.worst_input.empty())
    accuracy.worst_input = calls.function->describe(findings.worst_input, calls.width);

  Result result{.status = findings.failed() ? Status::fail : Status::pass, .accuracy = std::move(accuracy)};
  if (findings.failed()) {
    result.message = describe_failure(calls, findings);
  } else if (rule.own_bound) {
    result.message = format("held to {}; the largest error is {:.4g} {}", own_bound_label, findings.max_error,
                            rule.unit_name());
  }
  const auto add_line = [&](const std::string& line) {
    result.message += (result.message.empty() ? "" : "\n") + line;
  };
  if (!findings.remark.empty()) add_line(findings.remark);
  if (calls.function->overload.has_dense_inputs() && !calls.dense && !findings.complete)
    add_line("the dense inputs were left out, since the device is a simulator");
  if (findings.unusual && !findings.failed()) result.note = describe_note(calls, *findings.unusual);
  return result;
}

}  // namespace cruller::rows
