// Takes the cases of one pack to their results.
#pragma once

#include "base/stopwatch.hpp"
#include "launch/isolate.hpp"
#include "suites/rows/pack.hpp"

namespace cruller::rows {

/// A case on its way to a result.
struct PackedCase {
  Case listed;
  CaseCalls calls;
  Findings findings;  ///< Of its latest run alone, or else of its first run.
  Result result;
  double seconds = 0;
  bool reported = false;
};

using CaseGroup = std::span<PackedCase* const>;

std::vector<Case> listed_cases(CaseGroup group);

class PackRunner {
 public:
  PackRunner(const Environment& environment, const SourceWriter& writer)
      : environment_(environment), writer_(writer) {}

  /// Reports a result for each case. They must fit one kernel and agree on their language.
  void run(CaseGroup pack);

 private:
  using OtherCalls = std::function<CaseCalls(const PackedCase&)>;

  void run_isolated(CaseGroup group, Packing packing);
  /// One build, and a launch for each kernel. `take` gets a position in `group`.
  void attempt(CaseGroup group, Packing packing, const TakeResult& take);
  Bytes launch(cl_kernel kernel, const Pack& pack, const Case& first) const;
  /// Replaces the causes of wrong results by those that the inputs of `cause_seed` give.
  void settle_causes(CaseGroup pack);
  /// One attempt at copies of some cases, which leaves their findings alone. Gives nothing after an error.
  std::vector<Result> attempt_copies(CaseGroup group, Packing packing, const OtherCalls& other_calls);
  /// For a reproducer: ever fewer work-items, which all make the wrong call.
  void record_small_runs(CaseGroup pack, const PackedCase& packed);
  void share_time(CaseGroup group);
  void report(PackedCase& packed) const;

  const Environment& environment_;
  const SourceWriter& writer_;
  Checker checker_;
  Stopwatch stopwatch_;
};

}  // namespace cruller::rows
