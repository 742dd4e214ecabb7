#include "repro/reduce.hpp"

#include <algorithm>
#include <ranges>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "model/shrink.hpp"
#include "repro/kernel_source.hpp"

namespace cruller::repro {
namespace {

// Each trial compiles a kernel afresh, and a user waits for them all. Most failures take one or two.
constexpr std::size_t runs_tried = 3;
constexpr int trials_for_kernels = 10;
constexpr int trials_for_neighbours = 6;

using Steps = std::set<StepIndex>;

/// The steps, all that they need, and the waits that follow any of those.
Steps closure_of(const Trace& trace, std::vector<StepIndex> pending) {
  Steps kept;
  while (!pending.empty()) {
    while (!pending.empty()) {
      const StepIndex index = pending.back();
      pending.pop_back();
      if (kept.insert(index).second) pending.append_range(trace.steps[index].needs);
    }
    for (StepIndex index = 0; index < trace.steps.size(); ++index) {
      const Step& step = trace.steps[index];
      if (!kept.contains(index) && step.status == CL_SUCCESS &&
          std::ranges::any_of(step.follows, [&](StepIndex earlier) { return kept.contains(earlier); }))
        pending.push_back(index);
    }
  }
  return kept;
}

/// A step, and the commands that the device may still have been working on.
std::vector<StepIndex> with_unfinished(const Trace& trace, StepIndex last) {
  std::vector<StepIndex> steps{last};
  for (StepIndex index = last; index-- > 0;) {
    if (trace.steps[index].blocks) break;
    if (trace.steps[index].role == Role::command && !trace.steps[index].failed()) steps.push_back(index);
  }
  return steps;
}

/// The last call that failed, best one that the cause names.
std::optional<StepIndex> failing_call(const Trace& trace, const Cause& cause) {
  std::optional<StepIndex> other;
  for (StepIndex index = trace.steps.size(); index-- > 0;) {
    const Step& step = trace.steps[index];
    if (!step.failed() || step.role == Role::unsupported) continue;
    if (std::ranges::any_of(cause.values("call"),
                            [&](const std::string& call) { return call.starts_with(step.function); }))
      return index;
    if (!other) other = index;
  }
  return other;
}

/// The expected values of a run and their premises if it has any, and else the outputs that it rejected.
std::vector<Check> checks_of(const Trace& trace, std::size_t run) {
  std::vector<Check> expected;
  std::vector<Check> premises;
  std::vector<Check> seen;
  std::optional<Check> last_query;
  bool rejected = false;
  for (const Check& check : trace.checks) {
    if (check.run != run) continue;
    rejected = rejected || check.kind == Check::Kind::rejection;
    if (check.kind == Check::Kind::expected) expected.push_back(check);
    if (check.kind == Check::Kind::premise) premises.push_back(check);
    if (check.kind != Check::Kind::seen || rejected) continue;
    // Most queries are the harness's own, and their answers differ from one sound driver to the next.
    last_query = trace.steps[check.step].role == Role::query ? std::optional(check) : std::nullopt;
    if (!last_query) seen.push_back(check);
  }
  if (last_query) seen.push_back(*last_query);
  if (expected.empty()) return seen;
  expected.append_range(premises);
  return expected;
}

/// The drafts that have only the steps which lead to the failure, the most promising first.
std::vector<Draft> slices_of(const Trace& trace, const Subject& subject) {
  const FailureKind kind = subject.cause.kind();
  const StepIndex last = trace.steps.size() - 1;
  if (kind == FailureKind::crash || kind == FailureKind::hang) {
    const auto open = std::ranges::find_last_if(
        trace.steps, [](const Step& step) { return !step.status && step.function.starts_with("cl"); });
    return {{closure_of(trace, with_unfinished(trace, open.empty() ? last : last + 1 - open.size()))}};
  }
  if (const auto call = kind == FailureKind::api_error || kind == FailureKind::build_error
                            ? failing_call(trace, subject.cause)
                            : std::nullopt)
    return {{.steps = closure_of(trace, with_unfinished(trace, *call)), .failing_call = call}};

  std::set<std::size_t> runs;
  for (const Check& check : trace.checks) {
    if (check.kind == Check::Kind::expected || check.kind == Check::Kind::rejection) runs.insert(check.run);
  }
  if (runs.empty() && kind == FailureKind::invalid_access && !subject.access_reports.empty()) {
    std::vector<StepIndex> launches;
    for (StepIndex index = 0; index <= last; ++index) {
      if (trace.steps[index].function == "clEnqueueNDRangeKernel" && !trace.steps[index].failed())
        launches.push_back(index);
    }
    return {{closure_of(trace, launches)}};
  }
  if (runs.empty()) runs.insert(trace.steps.back().run);
  std::vector<Draft> drafts;
  for (const std::size_t run : runs | std::views::reverse | std::views::take(runs_tried)) {
    std::vector<Check> checks = checks_of(trace, run);
    if (checks.empty()) continue;
    drafts.push_back({closure_of(trace, {std::from_range, checks | std::views::transform(&Check::step)}),
                      std::move(checks)});
  }
  return drafts;
}

/// What a compiler says first, without the place.
std::string first_complaint(const std::string& output) {
  const std::string text = lowercase(output);
  const std::string line = text.substr(std::min(text.find("error"), text.size()));
  const std::string first = line.substr(0, line.find('\n'));
  return first.substr(first.rfind(": ") + 1);
}

class Reducer {
 public:
  Reducer(const Trace& trace, const Subject& subject, const Execute& execute)
      : trace_(trace), subject_(subject), execute_(execute) {}

  Reproducer reduce() && {
    const std::vector<Draft> slices = slices_of(trace_, subject_);
    if (slices.empty()) return {.doubt = "The case read nothing from the driver before it failed."};
    if (const auto missing = unsupported_call(slices.front()))
      return untried(slices.front(),
                     format("It is incomplete, and was not tried: the recorder cannot write {}.", *missing));
    try {
      if (std::ranges::any_of(slices, [&](const Draft& slice) { return reduce_slice(slice); }) ||
          reduce_whole(slices.back()) || shows_bug_on_dirty_heap(slices.back()))
        return std::move(best_);
    } catch (const SetupError& error) {
      if (!best_.program.text.empty()) return std::move(best_);
      return untried(slices.back(), format("It was not tried: {}", trim(error.what())));
    }
    Reproducer unconfirmed = untried(slices.back(), "It did not show the bug when it was tried.");
    unconfirmed.may_try_another = !is(FailureKind::hang);
    return unconfirmed;
  }

 private:
  bool is(FailureKind kind) const { return subject_.cause.kind() == kind; }

  bool shows_bug(const Draft& draft) {
    CProgram program = c_program(trace_, draft, subject_);
    if (program.text == best_.program.text) return true;
    if (!tried_.insert(program.text).second) return false;
    Execution execution = execute_(program.text);
    // A source that was cut wrongly fails to build too, but with other words.
    if (!execution.shows_bug || (is(FailureKind::build_error) && !best_.program.text.empty() &&
                                 first_complaint(execution.output) != first_complaint(best_.output)))
      return false;
    best_ = {std::move(program), std::move(execution.output)};
    return true;
  }

  /// Takes the change if the bug stays.
  bool try_change(Draft& draft, auto change) {
    Draft changed = draft;
    change(changed);
    if (!shows_bug(changed)) return false;
    draft = std::move(changed);
    return true;
  }

  Draft smallest_form(Draft draft) const {
    draft.plain_buffers = true;
    if (!is(FailureKind::build_error) && creates_kernel(draft) && may_cut_source(draft))
      draft.other_kernels = Names();
    return draft;
  }

  /// With less source, a sound driver too might accept a program or give another answer about it.
  bool may_cut_source(const Draft& draft) const {
    return std::ranges::all_of(draft.steps,
                               [&](StepIndex index) { return trace_.steps[index].allowed.empty(); }) &&
           std::ranges::none_of(draft.checks, [&](const Check& check) {
             return trace_.steps[check.step].role == Role::query;
           });
  }

  bool creates_kernel(const Draft& draft) const {
    return std::ranges::any_of(
        draft.steps, [&](StepIndex index) { return trace_.steps[index].function == "clCreateKernel"; });
  }

  bool reduce_slice(Draft draft) {
    if (!try_change(draft, [&](Draft& small) { small = smallest_form(small); }) && !shows_bug(draft))
      return false;
    simplify(draft);
    return true;
  }

  /// A long run leaves the heap less clean than a new process has it.
  bool shows_bug_on_dirty_heap(Draft draft) {
    draft.dirty_heap = true;
    return !is(FailureKind::hang) && reduce_slice(std::move(draft));
  }

  /// For a failure that needs what came before it, such as other cases.
  bool reduce_whole(Draft draft) {
    const Steps slice = draft.steps;
    const StepIndex end = draft.checks.empty() && !draft.failing_call ? trace_.steps.size() : *slice.rbegin();
    std::vector<StepIndex> others;
    for (StepIndex index = 0; index < end; ++index) {
      const Step& step = trace_.steps[index];
      if (!slice.contains(index) && !step.failed() && step.role != Role::query &&
          step.role != Role::unsupported)
        others.push_back(index);
    }
    const auto with = [&](std::vector<StepIndex> steps) {
      steps.append_range(slice);
      return closure_of(trace_, std::move(steps));
    };
    draft.steps = with(others);
    if (!shows_bug(draft)) return false;
    if (is(FailureKind::hang)) return true;
    // Without the releases, no call that goes can leave an object released too often.
    const auto still_fails = [&](const std::vector<StepIndex>& steps) {
      return try_change(draft, [&](Draft& fewer) { fewer.steps = with(steps); });
    };
    std::erase_if(others, [&](StepIndex index) {
      return trace_.steps[index].role != Role::command && trace_.steps[index].function != "clBuildProgram";
    });
    if (still_fails(others))
      shrink(others, {trials_for_neighbours}, [](StepIndex) { return true; }, still_fails);
    simplify(draft);
    return true;
  }

  void simplify(Draft& draft) {
    if (is(FailureKind::hang)) return;  // Each trial takes as long as the timeout.
    try_change(draft, [](Draft& plain) { plain.plain_buffers = true; });
    if (!draft.other_kernels && may_cut_source(draft)) drop_kernels(draft);
    // Without a result to check, the data can go too.
    if ((is(FailureKind::crash) || is(FailureKind::api_error)) && !subject_.is_generated)
      try_change(draft, [](Draft& zeroed) { zeroed.zero_data = true; });
  }

  void drop_kernels(Draft& draft) {
    const auto still_fails = [&](const std::vector<std::string>& kernels) {
      return try_change(draft, [&](Draft& fewer) { fewer.other_kernels.emplace(std::from_range, kernels); });
    };
    std::vector<std::string> kernels;
    for (const StepIndex index : draft.steps) {
      if (!trace_.steps[index].source.empty())
        kernels.append_range(
            KernelSource(trace_.steps[index].source, build_options_of(trace_, index)).kernels());
    }
    if (creates_kernel(draft) && still_fails({})) return;
    if (still_fails(kernels))
      shrink(kernels, {trials_for_kernels}, [](const std::string&) { return true; }, still_fails);
  }

  /// A call without which the program might fail on any driver.
  std::optional<std::string> unsupported_call(const Draft& draft) const {
    const std::size_t run = draft.steps.empty() ? 0 : trace_.steps[*draft.steps.rbegin()].run;
    for (StepIndex index = 0; index < trace_.steps.size(); ++index) {
      const Step& step = trace_.steps[index];
      const bool has_effect = step.run == run && !step.failed() && !step.function.starts_with("clGet") &&
                              !step.function.starts_with("clRe");
      if (step.role == Role::unsupported && (has_effect || draft.steps.contains(index))) return step.function;
    }
    return std::nullopt;
  }

  Reproducer untried(const Draft& draft, const std::string& doubt) const {
    return {.program = c_program(trace_, smallest_form(draft), subject_, doubt), .doubt = doubt};
  }

  const Trace& trace_;
  const Subject& subject_;
  const Execute& execute_;
  Reproducer best_;
  std::set<std::string> tried_;
};

}  // namespace

Reproducer reduce(const Trace& trace, const Subject& subject, const Execute& execute) {
  if (trace.steps.empty()) return {.doubt = "The case made no OpenCL call."};
  return Reducer(trace, subject, execute).reduce();
}

}  // namespace cruller::repro
