#include "suites/rows/examiner.hpp"

#include <array>
#include <functional>

#include "base/text.hpp"
#include "model/shrink.hpp"

namespace cruller::rows {
namespace {

using Group = Examiner::Group;

/// Each is a build, so a failure that needs company gets only so many to find the least.
constexpr int shrink_attempts = 16;
constexpr int shrunk_per_pack = 2;

std::array<Group, 2> halves_of(const Group& group) {
  const auto middle = group.begin() + std::ssize(group) / 2;
  return {Group(group.begin(), middle), Group(middle, group.end())};
}

bool has_error(const Candidate* candidate) { return !candidate->error.empty(); }

/// Drops as many as a few attempts can, while `still_fails` holds.
Group shrink(Group group, const Candidate* kept, const std::function<bool(const Group&)>& still_fails) {
  return cruller::shrink(
      std::move(group), {.trials = shrink_attempts, .fewest = 2},
      [kept](const Candidate* each) { return each != kept; }, still_fails);
}

}  // namespace

Result Candidate::result() const {
  Result made = error.empty() ? result_of(*trial.subject, trial.width, findings)
                              : Result{.status = Status::fail, .message = error};
  for (const Candidate* other : company) made.fails_with.push_back(other->listed.name);
  if (!company.empty())
    made.message = format("only in a kernel of {} cases: {}", company.size(), made.message);
  made.seconds = seconds;
  return made;
}

void announce(Recorder& recorder, std::span<Candidate* const> group) {
  std::vector<Case> cases;
  for (const Candidate* candidate : group) cases.push_back(candidate->listed);
  recorder.begin(cases);
}

std::vector<Findings> Examiner::attempt(std::span<const Group> kernels) {
  Group all;
  std::vector<Pack> packs;
  std::vector<std::vector<Part>> parts;
  for (const Group& group : kernels) {
    all.insert(all.end(), group.begin(), group.end());
    std::vector<const Trial*> trials;
    for (const Candidate* candidate : group) trials.push_back(&candidate->trial);
    packs.emplace_back(trials);
  }
  parts.reserve(packs.size());
  for (const Pack& pack : packs) parts.push_back(pack.parts());

  const Context& context = environment_.context;
  announce(environment_.recorder, all);
  const Program program = context.programs().build(
      writer_.program(parts), options_for(all.front()->trial.subject->overload, context.device()));
  std::vector<Findings> findings;
  for (std::size_t index = 0; index < packs.size(); ++index) {
    if (packs.size() > 1) announce(environment_.recorder, kernels[index]);
    const Kernel kernel = context.create_kernel(program.get(), SourceWriter::kernel_name(index));
    const Candidate& first = *kernels[index].front();
    std::function<void(const std::string&)> on_hang;
    if (first.trial.subject->overload.may_hang()) {
      on_hang = [&](const std::string& message) {
        environment_.recorder.abandon(first.listed, {.status = Status::timeout, .message = message});
      };
    }
    for (Findings& each :
         check_outputs(packs[index], outputs_of(context, kernel.get(), packs[index], on_hang), checker_)) {
      findings.push_back(std::move(each));
    }
  }
  return findings;
}

void Examiner::examine(const Group& group) {
  std::vector<Findings> findings;
  try {
    findings = attempt({&group, 1});
  } catch (const ClError& error) {
    return narrow_error(group, error.what());
  }
  for (std::size_t index = 0; index < group.size(); ++index) group[index]->findings = findings[index];
  if (group.size() > 1) narrow_mismatches(group, findings);
}

void Examiner::examine_apart(const Group& group) {
  std::vector<Group> kernels;
  for (Candidate* candidate : group) kernels.push_back({candidate});
  try {
    std::vector<Findings> findings = attempt(kernels);
    for (std::size_t index = 0; index < group.size(); ++index)
      group[index]->findings = std::move(findings[index]);
  } catch (const ClError& error) {
    if (group.size() == 1) return narrow_error(group, error.what());
    for (const Group& half : halves_of(group)) examine_apart(half);
  }
}

void Examiner::narrow_error(const Group& group, const std::string& error) {
  if (group.size() == 1) {
    group.front()->error = error;
    return;
  }
  for (const Group& half : halves_of(group)) examine(half);
  if (std::ranges::any_of(group, has_error)) return;
  const Group least = shrink(group, nullptr, [&](const Group& fewer) {
    try {
      attempt({&fewer, 1});
      return false;
    } catch (const ClError&) {
      return true;
    }
  });
  for (Candidate* candidate : least) {
    candidate->error = error;
    candidate->company.assign(least.begin(), least.end());
  }
}

void Examiner::narrow_mismatches(const Group& group, const std::vector<Findings>& packed) {
  Group suspects;
  std::ranges::copy_if(group, std::back_inserter(suspects),
                       [](const Candidate* each) { return each->findings.failed(); });
  if (suspects.empty()) return;
  examine_apart(suspects);

  Group innocent = group;
  std::erase_if(innocent, [](const Candidate* each) { return has_error(each) || each->findings.failed(); });
  int shrunk = 0;
  for (std::size_t index = 0; index < group.size(); ++index) {
    Candidate* candidate = group[index];
    if (!packed[index].failed() || std::ranges::count(innocent, candidate) == 0) continue;
    Findings shown = packed[index];
    const auto fails_among = [&](const Group& fewer) {
      try {
        Findings seen = attempt(
            {&fewer, 1})[static_cast<std::size_t>(std::ranges::find(fewer, candidate) - fewer.begin())];
        if (!seen.failed()) return false;
        shown = std::move(seen);
        return true;
      } catch (const ClError&) {
        return false;
      }
    };
    // A case that is right without the guilty ones was only trampled by them.
    if (innocent.size() < group.size() && !fails_among(innocent)) continue;
    const Group least = shrunk++ < shrunk_per_pack ? shrink(innocent, candidate, fails_among) : innocent;
    candidate->findings = std::move(shown);
    candidate->company.assign(least.begin(), least.end());
  }
}

}  // namespace cruller::rows
