// The macros that compare containers, and the cause that they give.
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <ranges>

#include "base/text.hpp"
#include "cruller/checks.hpp"
#include "numeric/format.hpp"
#include "repro/recorder.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

constexpr std::size_t elements_shown = 4;
/// With random inputs, a few elements are right or of another kind by luck. A cause must not change with
/// every edit of the inputs, so it passes over whatever has less than this share.
constexpr double share_by_luck = 0.1;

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

/// Such as "[3]", or "[0].s3" among vectors.
std::string describe_index(const Elements& got, std::size_t index) {
  return got.lanes == 1 ? format("[{}]", index) : format("[{}].s{:x}", index / got.lanes, index % got.lanes);
}

std::string describe_inputs(const Description& description, const Elements& got, std::size_t index) {
  const std::vector<std::string> names = expressions_in(description.input_names);
  std::string text;
  std::size_t position = 0;
  for (const Elements& input : description.inputs) {
    const std::string& name = names[std::min(position++, names.size() - 1)];
    // An input of another shape than the output is shown with every lane of its element.
    const bool same_shape = input.count == got.count;
    const std::size_t first = same_shape ? index : index / got.lanes * input.lanes;
    if (first >= input.count) continue;
    std::vector<std::string> values;
    for (std::size_t lane = 0; lane < (same_shape ? 1 : input.lanes); ++lane)
      values.push_back(describe(input.type, load_bits(input.type, input.data, first + lane)));
    text += format("{}{} = {}", text.empty() ? " for " : ", ", name, join(values, " "));
  }
  return text;
}

/// Of `read_buffer<int>(buf[1])`, just `buf[1]`; of any other call, the function.
std::string_view output_name(std::string_view expression) {
  const std::size_t open = expression.find('(', expression.find("read_buffer"));
  return open == std::string_view::npos ? expression.substr(0, expression.find_first_of("(<"))
                                        : expression.substr(open + 1, expression.rfind(')') - open - 1);
}

/// Gathers the wrong elements of an output into a cause.
class WrongElements {
 public:
  WrongElements(const Elements& got, const Description& description)
      : count_(got.count), lanes_(got.lanes), description_(description) {}

  void add(std::size_t index, const Mismatch& mismatch) {
    ++wrong_;
    ++by_result_[cause_of(mismatch).values("results").at(0)];
    if (description_.part_of) parts_.add("parts", description_.part_of(index / lanes_));
    // Only where the elements are the work-items of one dimension does an index tell a place in the group.
    only_first_ = only_first_ && count_ == globals[0] && locals[0] > 1 && index % locals[0] == 0;
  }

  std::size_t count() const { return wrong_; }

  Cause cause() const {
    Cause cause = parts_;
    cause.add("output", output_name(description_.output));
    for (const auto& [result, count] : by_result_) {
      if (is_much(count, wrong_)) cause.add("results", result);
    }
    // A fault of the first work-item alone is common, and adds no fact, so that any wider one does.
    if (!only_first_) cause.add("elements", is_much(count_ - wrong_, count_) ? "some" : Cause::every_value);
    return cause;
  }

 private:
  static bool is_much(std::size_t part, std::size_t whole) {
    return static_cast<double>(part) >= share_by_luck * static_cast<double>(whole);
  }

  std::size_t count_;
  std::size_t lanes_;
  const Description& description_;
  std::size_t wrong_ = 0;
  bool only_first_ = true;
  std::map<std::string, std::size_t> by_result_;
  Cause parts_{FailureKind::wrong_value};
};

/// `judge` gives the mismatch of a wrong element. `explain` completes one that is to be shown.
void compare(const Elements& got, std::size_t expected_count, const Description& description, auto judge,
             auto explain) {
  state().did_work = true;
  if (got.count != expected_count)
    throw Failure(format("got {} elements, expected {}", got.count, expected_count));
  if (got.count == 0) throw Failure("there are no elements to compare");
  const std::uint64_t poisoned = 0x0101010101010101 * std::uint64_t{poison_byte} & all_ones(got.type);
  WrongElements wrong(got, description);
  std::string details;
  for (std::size_t i = 0; i < got.count; ++i) {
    std::optional<Mismatch> mismatch = judge(i, load_bits(got.type, got.data, i));
    if (!mismatch) continue;
    mismatch->unwritten = mismatch->got == poisoned;
    wrong.add(i, *mismatch);
    if (wrong.count() > elements_shown) continue;
    mismatch->label = format("{}{}{}", description.part_of ? description.part_of(i / got.lanes) + " at " : "",
                             describe_index(got, i), describe_inputs(description, got, i));
    explain(i, *mismatch);
    repro::expect({static_cast<const std::byte*>(got.data), got.count * size_of(got.type)}, i, *mismatch);
    details += '\n' + describe(*mismatch);
  }
  if (wrong.count() > 0)
    throw Failure(format("{} of {} elements are wrong:{}", wrong.count(), got.count, details), wrong.cause());
}

/// The values round `exact` that pass a test. They are searched for, so that they agree with the verdict.
Accepted values_near(Scalar type, long double exact, auto is_near) {
  Accepted accepted{.type = type, .any_nan = std::isnan(exact)};
  const Accepted::Span all = is_float(type) ? Accepted{type}.add_between(-HUGE_VALL, HUGE_VALL).spans.at(0)
                                            : Accepted::Span{0, all_ones(type)};
  const auto value_at = [&](std::uint64_t key) { return value_of(type, bits_at(type, key)); };
  const auto keys = std::views::iota(all.low, all.high);
  const std::uint64_t low = *std::ranges::partition_point(
      keys, [&](std::uint64_t key) { return value_at(key) < exact && !is_near(value_at(key)); });
  const std::uint64_t high = *std::ranges::partition_point(
      keys, [&](std::uint64_t key) { return value_at(key + 1) < exact || is_near(value_at(key + 1)); });
  if (low <= high && is_near(value_at(low))) accepted.spans.push_back({low, high});
  return accepted;
}

}  // namespace

void compare_equal(Elements got, Elements expected, const Description& description) {
  if (got.type != expected.type) {
    throw Failure(
        format("cannot compare {} elements with {} ones", name_of(got.type), name_of(expected.type)));
  }
  const auto judge = [&](std::size_t i, std::uint64_t bits) -> std::optional<Mismatch> {
    const std::uint64_t right = load_bits(expected.type, expected.data, i);
    if (same_value(got.type, bits, right)) return std::nullopt;
    Mismatch mismatch{.got = bits,
                      .accepted = {.type = got.type, .any_nan = std::isnan(value_of(got.type, right))}};
    if (!mismatch.accepted.any_nan) mismatch.accepted.add(right);
    return mismatch;
  };
  compare(got, expected.count, description, judge, [](std::size_t, Mismatch&) {});
}

void compare_within(Distance distance, double bound, Elements got, const std::vector<long double>& exact,
                    const Description& description) {
  const bool in_ulps = distance == Distance::ulp;
  if (in_ulps && !is_float(got.type)) throw Failure(format("{} elements have no ULPs", name_of(got.type)));
  const auto error_of = [&](long double value, std::size_t i) {
    return in_ulps ? ulp_error(got.type, value, exact[i]) : static_cast<double>(std::fabs(value - exact[i]));
  };
  const auto is_near = [&](long double value, std::size_t i) {
    if (value == exact[i] || (std::isnan(value) && std::isnan(exact[i]))) return true;
    const double error = error_of(value, i);
    return std::isfinite(error) && error <= bound;
  };
  const auto judge = [&](std::size_t i, std::uint64_t bits) {
    return is_near(value_of(got.type, bits), i)
               ? std::nullopt
               : std::optional(Mismatch{.got = bits, .accepted = {got.type}});
  };
  compare(got, exact.size(), description, judge, [&](std::size_t i, Mismatch& mismatch) {
    const char* unit = in_ulps ? " ulp" : "";
    mismatch.accepted = values_near(got.type, exact[i], [&](long double value) { return is_near(value, i); });
    mismatch.distance = format("{:.3g}{} off", error_of(value_of(got.type, mismatch.got), i), unit);
    mismatch.rule = format("within {}{} of {}", bound, unit, static_cast<double>(exact[i]));
  });
}

}  // namespace cruller::pairs
