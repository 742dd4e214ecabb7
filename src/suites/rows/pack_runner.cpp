#include "suites/rows/pack_runner.hpp"

#include <ranges>
#include <utility>

#include "repro/recorder.hpp"
#include "suites/rows/dense_run.hpp"
#include "suites/rows/diagnosis.hpp"
#include "suites/rows/exhaustive/exhaustive.hpp"
#include "suites/rows/hang_detector.hpp"
#include "suites/rows/small_runs.hpp"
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

/// A failing case and the neighbours that it needs.
std::vector<PackedCase*> needed_for(const PackedCase& packed, CaseGroup pack) {
  return those(pack, [&](const PackedCase& each) {
    return &each == &packed || std::ranges::contains(packed.result.fails_with, each.listed.name);
  });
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
  if (settings.seed != cause_seed && !repro::recording()) settle_causes(pack);

  const std::vector<PackedCase*> left = those(pack, [](const PackedCase& each) { return !each.reported; });
  const auto same_reference = [](const PackedCase* a, const PackedCase* b) {
    return share_reference(*a, *b);
  };
  for (const CaseGroup alike : left | std::views::chunk_by(same_reference)) {
    // The millions of inputs are recorded only if no fewer show the failure.
    if (settings.exhaustive && !(repro::recording() && is_failure(alike.front()->result.status))) {
      exhaust(environment_, writer_, alike);
      share_time(alike);
    }
    for (PackedCase* packed : alike) {
      if (repro::recording() && has_wrong_results(*packed)) record_small_runs(pack, *packed);
      report(*packed);
    }
  }
}

void PackRunner::run_isolated(CaseGroup group, Packing packing) {
  if (group.empty()) return;
  if (repro::recording()) {
    // A crash ends the recording, so its small runs must come first.
    for (const std::size_t items : {std::size_t{1}, work_group})
      attempt_copies(group, packing,
                     [items](const PackedCase& each) { return first_items(each.calls, items); });
  }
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
  repro::start_run();
  const std::vector<Kernel> kernels =
      build_kernels(environment_.context, writer_,
                    packs | std::views::transform(&Pack::sections) | std::ranges::to<std::vector>());
  share_time(group);
  for (std::size_t index = 0; index < packs.size(); ++index) {
    const CaseGroup members = group.subspan(index * per_kernel, per_kernel);
    if (packs.size() > 1) environment_.recorder.begin(listed_cases(members));
    Bytes out;
    std::vector<Findings> findings;
    try {
      out = launch(kernels[index].get(), packs[index], members.front()->listed);
      findings = packs[index].check(out, checker_);
      // A reproducer needs only the launches up to the first wrong one.
      for (DenseRun dense(packs[index]);
           !(repro::recording() && std::ranges::any_of(findings, &Findings::failed)) && dense.write_next();) {
        environment_.recorder.advance(dense.fraction_done());
        out = launch(kernels[index].get(), packs[index], members.front()->listed);
        dense.check(out, findings);
      }
    } catch (const ClError&) {
      if (packs.size() == 1) throw;
      findings.clear();
      take(index, cruller::result_of(std::current_exception()));
    }
    share_time(members);
    for (std::size_t member = 0; member < findings.size(); ++member) {
      PackedCase& packed = *members[member];
      Result result = result_of(packed.calls, findings[member]);
      if (findings[member].failed()) result.cause = diagnose(packed.calls, findings[member]);
      if (repro::recording())
        expect_right_output(out, packed.calls, packs[index].layouts[member], findings[member]);
      findings[member].wrong_results = findings[member].wrong_dense = {};
      if (per_kernel == 1 || packed.findings.checked == 0) packed.findings = std::move(findings[member]);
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

std::vector<Result> PackRunner::attempt_copies(CaseGroup group, Packing packing,
                                               const OtherCalls& other_calls) {
  std::vector<PackedCase> copies;
  for (const PackedCase* packed : group) copies.push_back({packed->listed, other_calls(*packed)});
  std::vector<PackedCase*> members;
  members.reserve(copies.size());
  for (PackedCase& copy : copies) members.push_back(&copy);
  std::vector<Result> results(group.size());
  try {
    attempt(members, packing, [&](std::size_t index, Result result) { results[index] = std::move(result); });
  } catch (const ClError&) {
    return {};
  }
  for (std::size_t index = 0; index < group.size(); ++index) group[index]->seconds += copies[index].seconds;
  return results;
}

void PackRunner::settle_causes(CaseGroup pack) {
  const auto settle = [&](CaseGroup group, Packing packing, auto is_in_question) {
    if (group.empty()) return;
    const std::vector<Result> results = attempt_copies(group, packing, [](const PackedCase& each) {
      const CaseCalls& calls = each.calls;
      CaseCalls other(calls.function, std::make_shared<Inputs>(default_inputs(*calls.function, cause_seed)),
                      calls.width, cause_seed);
      other.dense = calls.dense;
      return other;
    });
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (is_in_question(*group[index]))
        group[index]->result.cause = results[index].cause.value_or(rare_cause());
    }
  };
  const auto fails_alone = [](const PackedCase& each) {
    return has_wrong_results(each) && each.result.fails_with.empty();
  };
  settle(those(pack, fails_alone), Packing::apart, fails_alone);
  for (const PackedCase* packed : those(pack, has_wrong_results)) {
    if (!fails_alone(*packed))
      settle(needed_for(*packed, pack), Packing::together,
             [&](const PackedCase& each) { return &each == packed; });
  }
}

void PackRunner::record_small_runs(CaseGroup pack, const PackedCase& packed) {
  if (!packed.findings.mismatch) return;
  for (const std::size_t items : {work_group, std::size_t{1}}) {
    // The calls of a literal case are all in one work-item.
    if (items > 1 && packed.calls.function->overload.style == CallStyle::all_literal) continue;
    attempt_copies(needed_for(packed, pack), Packing::together, [&](const PackedCase& each) {
      return &each == &packed ? repeating(each.calls, *packed.findings.mismatch, items)
                              : first_items(each.calls, items);
    });
  }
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
