#include "suites/rows/trial.hpp"

#include <array>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace cruller::rows {
namespace {

constexpr std::uint64_t poison_bits = poison_byte * 0x0101010101010101U;

/// The end of the inputs from `first` on that can share a vector.
std::size_t end_of_run(const Subject& subject, const Inputs& inputs, std::size_t first) {
  const std::size_t limit = first < inputs.directed ? inputs.directed : inputs.size();
  if (std::ranges::none_of(subject.arguments, &Port::broadcast)) return limit;
  for (std::size_t end = first; end < limit; ++end) {
    for (std::size_t column = 0; column < inputs.columns; ++column) {
      if (subject.arguments[column].broadcast && inputs[end][column] != inputs[first][column]) return end;
    }
  }
  return limit;
}

Rule::Input faulty_input(const Subject& subject, const Mismatch& mismatch) {
  const std::size_t columns = subject.rules.front().elements.size();
  const std::size_t lane = mismatch.element / subject.results[mismatch.result].span;
  return Rule::Input(mismatch.call).subspan(lane * columns, columns);
}

std::string describe_required(const Rule& rule, const Accepted& accepted) {
  std::vector<std::string> choices;
  for (const Span span : accepted.spans) {
    std::string choice = describe(rule.type, bits_at(rule.type, span.low));
    if (span.high != span.low) choice += " to " + describe(rule.type, bits_at(rule.type, span.high));
    if (std::ranges::find(choices, choice) == choices.end()) choices.push_back(std::move(choice));
  }
  if (accepted.nan) choices.emplace_back("a NaN");
  std::string text = join(choices, " or ");
  if (accepted.tolerance == 0) return text + ", exactly";
  if (std::isinf(accepted.tolerance)) return text;
  const bool in_ulps = rule.unit_name() == "ulp";
  return format("{}: within {:.5g}{} of {:.{}g}", text, accepted.tolerance * (in_ulps ? 1 : accepted.unit),
                in_ulps ? " ulp" : "", accepted.exact, rule.type == Scalar::f64 ? 19 : 11);
}

std::string describe_mismatch(const Subject& subject, int width, const Mismatch& mismatch) {
  const Rule& rule = subject.rules[mismatch.result];
  const Accepted accepted = accepted_for(subject, mismatch);
  const double error = rule.judge(accepted, mismatch.got).error;
  std::string text = describe_call(subject, width, mismatch);
  text +=
      format("\n  {} {}", mismatch.result == 0 ? "got     " : "stored  ", describe(rule.type, mismatch.got));
  if (mismatch.got == (poison_bits & all_ones(rule.type))) {
    text += ", which the buffer held before";
  } else if (rule.unit_name() == "ulp" && std::isfinite(error) && error > 0) {
    text += format(", {:.4g} ulp off", error);
  }
  text += "\n  required " + describe_required(rule, accepted);
  const std::size_t columns = rule.elements.size();
  for (std::size_t column = 0; column < columns && mismatch.call.size() > columns; ++column) {
    std::vector<std::string> lanes;
    for (std::size_t at = column; at < mismatch.call.size(); at += columns) {
      lanes.push_back(format("{:0{}x}", mismatch.call[at], 2 * size_of(rule.elements[column].type)));
    }
    text += format("\n  lanes of argument {}: {}", column + 1, join(lanes, " "));
  }
  return text;
}

}  // namespace

Trial::Trial(std::shared_ptr<const Subject> for_subject, std::shared_ptr<const Inputs> with_inputs, int width,
             std::uint64_t seed, std::size_t items)
    : subject(std::move(for_subject)), inputs(std::move(with_inputs)), width(width) {
  if (inputs->size() == 0) throw Skip("no input has a defined result with these build options");
  Random random(seed + static_cast<std::uint64_t>(width));
  const std::size_t count = lanes();
  for (std::size_t first = 0, end = 0; first < inputs->size(); first = end) {
    end = end_of_run(*subject, *inputs, first);
    const std::size_t size = end - first;
    // Each lane walks through all the directed inputs from a start of its own, so neighbours differ wildly.
    const bool every_lane = first < inputs->directed;
    std::array<std::size_t, 16> starts{};
    for (std::size_t lane = 1; lane < count; ++lane)
      starts[lane] = (every_lane ? random.bits() : lane) % size;
    for (std::size_t step = 0; step < size; step += every_lane ? 1 : count) {
      for (std::size_t lane = 0; lane < count; ++lane) {
        const std::size_t index = step + starts[lane];
        picks.push_back(static_cast<std::uint32_t>(first + (index < size ? index : index - size)));
      }
    }
  }
  const std::size_t needed = picks.size();
  if (items == 0) items = round_up(needed / count, subject->overload.literal ? 1 : work_group);
  picks.resize(items * count);
  for (std::size_t at = needed; at < picks.size(); ++at) picks[at] = picks[at - needed];
}

void Trial::write_inputs(const Layout& layout, unsigned char* in) const {
  const std::size_t count = lanes();
  std::size_t column = 0;
  for (std::size_t argument = 0; argument < layout.arguments.size(); ++argument) {
    const Region& region = layout.arguments[argument];
    const std::size_t span = subject->arguments[argument].span;
    for (std::size_t item = 0; item < layout.items; ++item) {
      std::size_t index = region.first(item);
      for (std::size_t lane = 0; lane < count; ++lane) {
        for (const std::uint64_t bits : (*inputs)[picks[item * count + lane]].subspan(column, span)) {
          store_bits(region.type, in, index++, bits);
        }
      }
    }
    column += span;
  }
}

void Findings::merge(const Findings& other) {
  checked += other.checked;
  unjudged += other.unjudged;
  wrong += other.wrong;
  if (!other.worst_input.empty()) note_error(other.max_error, other.worst_input);
  if (!mismatch) mismatch = other.mismatch;
  if (!stray) stray = other.stray;
  silent |= other.silent;
}

void Findings::note_error(double error, Rule::Input input) {
  // A tie goes to the lower input, so that the order in which threads finish does not show.
  const bool worse =
      error > max_error || (error == max_error && std::ranges::lexicographical_compare(input, worst_input));
  if (!worse || std::isinf(error)) return;
  max_error = error;
  worst_input.assign(input.begin(), input.end());
}

Findings Checker::check(const Trial& trial, const Layout& layout, unsigned char* out) {
  const Subject& subject = *trial.subject;
  const Inputs& inputs = *trial.inputs;
  std::size_t per_input = 0;
  for (const Port& port : subject.results) per_input += port.span;
  if (inputs_ != trial.inputs) memos_.assign(inputs.size() * per_input, {});
  inputs_ = trial.inputs;

  constexpr std::uint8_t run = 1, judged = 2, wrong = 4;
  std::vector<std::uint8_t> seen(inputs.size());
  Findings findings{.complete = inputs.complete};
  std::size_t simplest = inputs.size();
  const std::size_t lanes = trial.lanes();
  for (std::size_t result = 0, memo_column = 0; result < layout.results.size(); ++result) {
    const Rule& rule = subject.rules[result];
    const Region& region = layout.results[result];
    const std::size_t span = subject.results[result].span;
    const std::uint64_t untouched = poison_bits & all_ones(region.type);
    bool written = false;
    for (std::size_t item = 0; item < layout.items; ++item) {
      const std::size_t first = region.first(item);
      for (std::size_t element = 0; element < region.count; ++element) {
        const std::size_t part = span == 1 ? 0 : element;
        const std::size_t pick = trial.picks[item * lanes + element - part];
        const std::uint64_t got = load_bits(region.type, out, first + element);
        written |= got != untouched;
        Memo& memo = memos_[pick * per_input + memo_column + part];
        if (!memo.valid || memo.got != got) {
          rule.accept(inputs[pick], part, accepted_);
          memo = {got, rule.judge(accepted_, got), true};
        }
        seen[pick] |= run | (memo.verdict.open ? 0 : judged) | (memo.verdict.wrong ? wrong : 0);
        if (memo.verdict.error > findings.max_error) findings.note_error(memo.verdict.error, inputs[pick]);
        if (memo.verdict.wrong && pick < simplest) {
          simplest = pick;
          findings.mismatch = Mismatch{item, result, element, got};
        }
      }
      // This takes in the padding of `vstorea_half3`, which may be overwritten.
      std::fill_n(out + first * size_of(region.type), region.stride * size_of(region.type), poison_byte);
    }
    findings.silent |= !written && rule.bound == Bounds::any_value;
    const unsigned char* begin = out + region.at;
    const auto* stray =
        std::find_if(begin, begin + region.bytes, [](unsigned char byte) { return byte != poison_byte; });
    if (stray != begin + region.bytes) findings.stray = static_cast<std::size_t>(stray - begin);
    memo_column += span;
  }
  for (const std::uint8_t flags : seen) {
    findings.checked += flags & run;
    findings.unjudged += flags == run ? 1 : 0;
    findings.wrong += (flags & wrong) / wrong;
  }
  for (std::size_t lane = 0; findings.mismatch && lane < lanes; ++lane) {
    const Rule::Input input = trial.input(findings.mismatch->item, lane);
    findings.mismatch->call.insert(findings.mismatch->call.end(), input.begin(), input.end());
  }
  return findings;
}

Accepted accepted_for(const Subject& subject, const Mismatch& mismatch) {
  Accepted accepted;
  subject.rules[mismatch.result].accept(faulty_input(subject, mismatch),
                                        mismatch.element % subject.results[mismatch.result].span, accepted);
  return accepted;
}

std::string describe_call(const Subject& subject, int width, const Mismatch& mismatch) {
  const std::string call = subject.describe(faulty_input(subject, mismatch), width);
  const bool vector = subject.results[mismatch.result].span * subject.overload.lanes(width) > 1;
  return vector ? format("{} in lane {}", call, mismatch.element) : call;
}

Result result_of(const Subject& subject, int width, const Findings& findings) {
  const Rule& rule = subject.rules.front();
  Accuracy accuracy{.checked = findings.checked,
                    .unjudged = findings.unjudged,
                    .wrong = findings.wrong,
                    .all_inputs = findings.complete,
                    .wrong_ranges = findings.wrong_ranges,
                    .max_error = findings.max_error,
                    .error_unit = std::string(rule.unit_name())};
  if (rule.is_bounded() && rule.relaxed == nullptr) accuracy.bound = rule.bound;
  if (!findings.worst_input.empty()) accuracy.worst_input = subject.describe(findings.worst_input, width);

  Result result{.status = findings.failed() ? Status::fail : Status::pass};
  if (findings.mismatch) {
    result.message =
        format("{} of {}{} inputs {} wrong, such as {}", findings.wrong, findings.complete ? "all " : "",
               findings.checked, findings.wrong == 1 ? "is" : "are",
               describe_mismatch(subject, width, *findings.mismatch));
    for (const std::string& range : findings.wrong_ranges) result.message += "\n  wrong from " + range;
  } else if (findings.stray) {
    result.message =
        format("byte {} of the output, which belongs to no result, was overwritten", *findings.stray);
  } else if (findings.silent) {
    result.message = "no result was written";
  } else if (findings.unjudged == findings.checked) {
    return {.status = Status::skip, .message = "no input has a defined result with these build options"};
  } else if (!rule.is_bounded()) {
    result.message =
        format("no bound applies; the largest error is {:.4g} {}", findings.max_error, rule.unit_name());
  }
  result.accuracy = std::move(accuracy);
  return result;
}

}  // namespace cruller::rows
