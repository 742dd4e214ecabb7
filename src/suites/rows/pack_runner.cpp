#include "suites/rows/pack_runner.hpp"

#include <deque>
#include <ranges>

#include "suites/rows/diagnosis.hpp"
#include "suites/rows/exhaustive/exhaustive.hpp"
#include "suites/rows/hang_detector.hpp"
#include "suites/rows/wording.hpp"

namespace cruller::rows {
namespace {

std::vector<PackedCase*> those(CaseGroup group, auto holds) {
  return group | std::views::filter([&](const PackedCase* each) { return holds(*each); }) |
         std::ranges::to<std::vector>();
}

/// A failure of the results, rather than of a build or a call, that came every time.
bool has_wrong_results(const PackedCase& packed) {
  return packed.result.status == Status::fail && packed.result.accuracy && !packed.result.flaky;
}

}  // namespace

std::vector<Case> listed_cases(CaseGroup group) {
  return group | std::views::transform(&PackedCase::listed) | std::ranges::to<std::vector>();
}

void PackRunner::run(CaseGroup pack) {
  const Settings& settings = environment_.settings;
  if (settings.unpacked || pack.front()->calls.function->overload.may_hang()) {
    run_isolated(pack, Packing::apart);
  } else {
    // A compiler that vectorises across work-items gives up on a kernel full of vectors, and would then
    // compile a scalar call as no user's kernel has it.
    run_isolated(those(pack, [](const PackedCase& each) { return each.calls.width == 1; }),
                 Packing::together);
    run_isolated(those(pack, [](const PackedCase& each) { return each.calls.width > 1; }), Packing::together);
  }
  if (settings.seed != cause_seed) settle_causes(pack);

  const std::vector<PackedCase*> left = those(pack, [](const PackedCase& each) { return !each.reported; });
  const auto same_reference = [](const PackedCase* a, const PackedCase* b) {
    return share_reference(*a, *b);
  };
  for (const CaseGroup alike : left | std::views::chunk_by(same_reference)) {
    if (settings.exhaustive) {
      exhaust(environment_, writer_, alike);
      share_time(alike);
    }
    for (PackedCase* packed : alike) report(*packed);
  }
}

void PackRunner::run_isolated(CaseGroup group, Packing packing) {
  if (group.empty()) return;
  const auto attempt_some = [&](std::span<const std::size_t> members, Packing how, const TakeResult& take) {
    std::vector<PackedCase*> some;
    for (const std::size_t member : members) some.push_back(group[member]);
    attempt(some, how, [&](std::size_t index, Result result) { take(members[index], std::move(result)); });
  };
  const auto finish = [&](std::size_t member, Result result) {
    group[member]->result = std::move(result);
    if (!environment_.settings.exhaustive && !has_wrong_results(*group[member])) report(*group[member]);
  };
  isolate(listed_cases(group), attempt_some, finish, packing);
}

void PackRunner::attempt(CaseGroup group, Packing packing, const TakeResult& take) {
  const std::size_t per_kernel = packing == Packing::apart ? 1 : group.size();
  std::vector<const CaseCalls*> calls;
  for (const PackedCase* packed : group) calls.push_back(&packed->calls);
  std::vector<Pack> packs;
  for (const auto members : calls | std::views::chunk(per_kernel)) packs.emplace_back(members);

  environment_.recorder.begin(listed_cases(group));
  const std::vector<Kernel> kernels =
      build_kernels(environment_.context, writer_,
                    packs | std::views::transform(&Pack::sections) | std::ranges::to<std::vector>());
  share_time(group);
  for (std::size_t index = 0; index < packs.size(); ++index) {
    const CaseGroup members = group.subspan(index * per_kernel, per_kernel);
    if (packs.size() > 1) environment_.recorder.begin(listed_cases(members));
    std::vector<Findings> findings;
    try {
      findings =
          packs[index].check(launch(kernels[index].get(), packs[index], members.front()->listed), checker_);
    } catch (const ClError&) {
      if (packs.size() == 1) throw;
      take(index, cruller::result_of(std::current_exception()));
    }
    share_time(members);
    for (std::size_t member = 0; member < findings.size(); ++member) {
      PackedCase& packed = *members[member];
      Result result = result_of(packed.calls, findings[member]);
      if (findings[member].failed()) result.cause = diagnose(packed.calls, findings[member]);
      findings[member].wrong_results = {};
      if (per_kernel == 1 || !packed.findings) packed.findings = std::move(findings[member]);
      take(index * per_kernel + member, std::move(result));
    }
  }
}

Bytes PackRunner::launch(cl_kernel kernel, const Pack& pack, const Case& first) const {
  if (!pack.cases.front()->function->overload.may_hang()) return pack.run(environment_.context, kernel);
  return run_watched(environment_.context, kernel, pack, [&](const std::string& message) {
    environment_.recorder.abandon(
        first, {.status = Status::timeout, .message = message, .cause = Cause(FailureKind::hang)});
  });
}

void PackRunner::settle_causes(CaseGroup pack) {
  take_causes(
      those(pack,
            [](const PackedCase& each) { return has_wrong_results(each) && each.result.fails_with.empty(); }),
      Packing::apart, nullptr);
  for (const PackedCase* packed : those(pack, has_wrong_results)) {
    const auto is_needed = [&](const PackedCase& each) {
      return std::ranges::contains(packed->result.fails_with, each.listed.name);
    };
    take_causes(those(pack, is_needed), Packing::together, packed);
  }
}

void PackRunner::take_causes(CaseGroup group, Packing packing, const PackedCase* only) {
  if (group.empty()) return;
  std::deque<PackedCase> twins;
  std::vector<PackedCase*> members;
  for (const PackedCase* packed : group) {
    const std::shared_ptr<const TestedFunction>& function = packed->calls.function;
    const bool shares_inputs = !twins.empty() && twins.back().calls.function == function;
    const auto inputs = shares_inputs ? twins.back().calls.inputs
                                      : std::make_shared<const Inputs>(default_inputs(*function, cause_seed));
    members.push_back(
        &twins.emplace_back(packed->listed, CaseCalls(function, inputs, packed->calls.width, cause_seed)));
  }
  try {
    attempt(members, packing, [&](std::size_t index, const Result& result) {
      if (only == nullptr || group[index] == only)
        group[index]->result.cause = result.cause.value_or(rare_cause());
    });
  } catch (const ClError&) {
    // The cases have failed already, and keep the causes that their own inputs gave.
  }
  for (std::size_t index = 0; index < group.size(); ++index) group[index]->seconds += twins[index].seconds;
}

void PackRunner::share_time(CaseGroup group) {
  const double spent = std::exchange(stopwatch_, {}).seconds();
  for (PackedCase* packed : group) packed->seconds += spent / static_cast<double>(group.size());
}

void PackRunner::report(PackedCase& packed) const {
  packed.reported = true;
  packed.result.seconds = packed.seconds;
  environment_.recorder.finish(packed.listed, packed.result);
}

}  // namespace cruller::rows
