#include "suites/rows/checker.hpp"

#include <algorithm>

namespace cruller::rows {
namespace {

/// A byte between the results of one slice that was written. The padding of `vstorea_half3` may be.
std::optional<std::size_t> find_stray(const Slice& slice, std::size_t items,
                                      std::span<const unsigned char> out) {
  const std::size_t size = size_of(slice.type);
  if (slice.strides == 1)
    return first_written(out, slice.at + items * slice.stride * size, slice.at + slice.bytes);
  std::size_t begin = slice.at;
  for (std::size_t item = 0; item < items; ++item) {
    if (const auto stray = first_written(out, begin, slice.first(item) * size)) return stray;
    begin = (slice.first(item) + slice.stride) * size;
  }
  return first_written(out, begin, slice.at + slice.bytes);
}

/// Keeps the result of the simplest input, which is the one with the lowest index.
struct Simplest {
  void offer(std::size_t of_input, const Example& candidate) {
    if (example && input <= of_input) return;
    input = of_input;
    example = candidate;
  }

  std::optional<Example> with_call(const CaseCalls& calls) {
    for (std::size_t lane = 0; example && lane < calls.lanes(); ++lane)
      example->call.append_range(calls.input(example->item, lane));
    return example;
  }

  std::size_t input = 0;
  std::optional<Example> example;
};

}  // namespace

std::optional<std::size_t> first_written(std::span<const unsigned char> out, std::size_t begin,
                                         std::size_t end) {
  for (std::size_t byte = begin; byte < end; ++byte) {
    if (out[byte] != poison_byte) return byte;
  }
  return std::nullopt;
}

Rule::Input Example::input(const TestedFunction& function) const {
  const std::size_t columns = function.rules.front().elements.size();
  return Rule::Input(call).subspan(element / function.results[result].span * columns, columns);
}

Expectation Example::expectation(const TestedFunction& function) const {
  Expectation expected;
  function.rules[result].accept(input(function), element % function.results[result].span, expected);
  return expected;
}

void Findings::merge(const Findings& other) {
  checked += other.checked;
  unjudged += other.unjudged;
  wrong += other.wrong;
  if (!other.worst_input.empty()) note_error(other.max_error, other.worst_input);
  if (!mismatch) mismatch = other.mismatch;
  if (!stray) stray = other.stray;
}

void Findings::note_error(double error, Rule::Input input) {
  // A tie goes to the lower input, so that the order in which threads finish does not show.
  const bool worse =
      error > max_error || (error == max_error && std::ranges::lexicographical_compare(input, worst_input));
  if (!worse || std::isinf(error)) return;
  max_error = error;
  worst_input.assign(input.begin(), input.end());
}

Findings Checker::check(const CaseCalls& calls, const Layout& layout, std::span<const unsigned char> out) {
  const TestedFunction& function = *calls.function;
  const Inputs& inputs = *calls.inputs;
  std::size_t per_input = 0;
  for (const Parameter& parameter : function.results) per_input += parameter.span;
  if (inputs_ != calls.inputs) memos_.assign(inputs.size() * per_input, {});
  inputs_ = calls.inputs;

  constexpr std::uint8_t run = 1, judged = 2, wrong = 4;
  std::vector<std::uint8_t> seen(inputs.size());
  Findings findings{.complete = inputs.complete};
  Simplest mismatch;
  Simplest unusual;
  const std::size_t lanes = calls.lanes();
  for (std::size_t result = 0, memo_column = 0; result < layout.results.size(); ++result) {
    const Rule& rule = function.rules[result];
    const Slice& slice = layout.results[result];
    const std::size_t span = function.results[result].span;
    for (std::size_t item = 0; item < calls.items(); ++item) {
      const std::size_t first = slice.first(item);
      for (std::size_t element = 0; element < slice.count; ++element) {
        const std::size_t part = span == 1 ? 0 : element;
        const std::size_t pick = calls.picks[item * lanes + element - part];
        const std::uint64_t got = load_bits(slice.type, out.data(), first + element);
        Memo& memo = memos_[pick * per_input + memo_column + part];
        if (!memo.valid || memo.got != got) {
          rule.accept(inputs[pick], part, expected_);
          memo = {got, rule.judge(expected_, got), true};
        }
        const Judgement& judgement = memo.judgement;
        seen[pick] |= run | (judgement.unjudged ? 0 : judged) | (judgement.wrong ? wrong : 0);
        if (judgement.error > findings.max_error) findings.note_error(judgement.error, inputs[pick]);
        if (judgement.unusual) unusual.offer(pick, {item, result, element, got});
        if (!judgement.wrong) continue;
        mismatch.offer(pick, {item, result, element, got});
        findings.wrong_results.push_back({pick, result, element, got});
      }
    }
    if (!findings.stray) findings.stray = find_stray(slice, layout.items, out);
    memo_column += span;
  }
  for (const std::uint8_t flags : seen) {
    findings.checked += flags & run;
    findings.unjudged += flags == run ? 1 : 0;
    findings.wrong += (flags & wrong) / wrong;
  }
  findings.mismatch = mismatch.with_call(calls);
  findings.unusual = unusual.with_call(calls);
  return findings;
}

}  // namespace cruller::rows
