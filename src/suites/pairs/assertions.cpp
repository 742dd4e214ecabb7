// How a pair fails, and what it then says.
#include <cmath>
#include <exception>
#include <utility>

#include "base/text.hpp"
#include "cruller/checks.hpp"
#include "platform/stdout_capture.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

constexpr std::size_t elements_shown = 4;
constexpr std::size_t printed_bytes_kept = 65536;

thread_local const Place* innermost_place = nullptr;
thread_local std::string failed_place;

/// The argument expressions of a macro, from their stringified list.
std::vector<std::string> expressions_in(std::string_view list) {
  std::vector<std::string> expressions(1);
  int depth = 0;
  for (const char letter : list) {
    depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
    if (letter == ',' && depth == 0) {
      expressions.emplace_back();
    } else if (letter != ' ' || !expressions.back().empty()) {
      expressions.back() += letter;
    }
  }
  return expressions;
}

std::string describe_inputs(const Description& description, std::size_t index) {
  const std::vector<std::string> names = expressions_in(description.input_names);
  std::string text;
  std::size_t position = 0;
  for (const Elements& input : description.inputs) {
    const std::string& name = names[std::min(position++, names.size() - 1)];
    if (index >= input.count) continue;
    text += format("{}{} = {}", text.empty() ? "; for " : ", ", name,
                   describe(input.type, load_bits(input.type, input.data, index)));
  }
  return text;
}

/// `fault` gives what was expected of a wrong element, and nothing for a right one.
template <class Fault>
void compare(const Elements& got, std::size_t expected_count, const Description& description, Fault fault) {
  state().did_work = true;
  if (got.count != expected_count)
    throw Failure(format("got {} elements, expected {}", got.count, expected_count));
  if (got.count == 0) throw Failure("there are no elements to compare");
  const std::uint64_t poison =
      0x0101010101010101 * std::uint64_t{poison_byte} >> (64 - 8 * size_of(got.type));
  std::size_t wrong = 0;
  std::string details;
  for (std::size_t i = 0; i < got.count; ++i) {
    const std::uint64_t bits = load_bits(got.type, got.data, i);
    std::string expected;
    if (!fault(i, bits, wrong < elements_shown ? &expected : nullptr)) continue;
    if (++wrong > elements_shown) continue;
    details += format("\n[{}] got {}{}, expected {}{}", i, describe(got.type, bits),
                      bits == poison ? " (never written?)" : "", expected, describe_inputs(description, i));
  }
  if (wrong > 0) throw Failure(format("{} of {} elements are wrong:{}", wrong, got.count, details));
}

}  // namespace

Place::Place(const char* file, int line, const char* function)
    : file_(file), line_(line), function_(function), outer_(std::exchange(innermost_place, this)) {
  if (std::uncaught_exceptions() == 0) failed_place.clear();
}

Place::~Place() {
  innermost_place = outer_;
  if (std::uncaught_exceptions() > 0 && failed_place.empty()) failed_place = describe();
}

std::string current_place() {
  return innermost_place != nullptr ? innermost_place->describe() : "an unknown place";
}
std::string take_failed_place() { return std::exchange(failed_place, {}); }

std::string Place::describe() const { return format("{}:{} in {}", file_, line_, function_); }

void assert_true(bool holds, const char* expression, const char* message) {
  state().did_work = true;
  if (holds) return;
  throw Failure(format("{} is false{}{}", expression, message != nullptr ? ": " : "",
                       message != nullptr ? message : ""),
                Cause(FailureKind::assertion).add("condition", expression));
}

void check_status(cl_int status, const char* call) { check(status, call); }

void throw_error(const char* what, cl_int status) { throw ClError(what, status); }

void compare_equal(Elements got, Elements expected, const Description& description) {
  if (got.type != expected.type) {
    throw Failure(
        format("cannot compare {} elements with {} ones", name_of(got.type), name_of(expected.type)));
  }
  compare(got, expected.count, description, [&](std::size_t i, std::uint64_t bits, std::string* text) {
    const std::uint64_t right = load_bits(expected.type, expected.data, i);
    if (same_value(got.type, bits, right)) return false;
    if (text != nullptr) *text = describe(got.type, right);
    return true;
  });
}

void compare_within(Distance distance, double bound, Elements got, const std::vector<long double>& exact,
                    const Description& description) {
  const bool in_ulps = distance == Distance::ulp;
  if (in_ulps && !is_float(got.type)) throw Failure(format("{} elements have no ULPs", name_of(got.type)));
  compare(got, exact.size(), description, [&](std::size_t i, std::uint64_t bits, std::string* text) {
    const long double value = value_of(got.type, bits);
    if (value == exact[i] || (std::isnan(value) && std::isnan(exact[i]))) return false;
    const double error =
        in_ulps ? ulp_error(got.type, value, exact[i]) : static_cast<double>(std::fabs(value - exact[i]));
    if (std::isfinite(error) && error <= bound) return false;
    const auto shown = static_cast<double>(exact[i]);
    if (text != nullptr)
      *text =
          format("{} ({:a}) within {}{}, off by {:.3g}", shown, shown, bound, in_ulps ? " ulp" : "", error);
    return true;
  });
}

void compare_text(const std::string& got, const std::string& expected) {
  state().did_work = true;
  if (got == expected) return;
  // The words that are missing tell one faulty conversion from another.
  Cause cause(FailureKind::wrong_value);
  cause.add("output", "text");
  const std::vector<std::string> words = split(got);
  for (const std::string& word : split(expected)) {
    if (!std::ranges::contains(words, word)) cause.add("missing", word);
  }
  throw Failure(format("the text is wrong:\ngot      {:?}\nexpected {:?}", got, expected), cause);
}

}  // namespace cruller::pairs

std::string cruller::printed_by(const std::function<void()>& work) {
  const StdoutCapture capture;
  work();
  CRULLER_CL(clFinish, queue);
  return capture.text(pairs::printed_bytes_kept);
}
