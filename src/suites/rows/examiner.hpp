// Runs cases in one kernel, and narrows what goes wrong down to the guilty ones.
#pragma once

#include "model/suite.hpp"
#include "suites/rows/pack.hpp"

namespace cruller::rows {

/// A case on its way to a result.
struct Candidate {
  Result result() const;

  Case listed;
  Trial trial;
  Findings findings;
  std::string error;                      ///< A failed build or call.
  std::vector<const Candidate*> company;  ///< Itself and those that it needs beside it to fail, if any.
  double seconds = 0;
};

class Examiner {
 public:
  using Group = std::vector<Candidate*>;

  Examiner(const Environment& environment, const SourceWriter& writer)
      : environment_(environment), writer_(writer) {}

  /// Fills in the findings or the error of each. They must fit one kernel and agree on their options.
  void examine(const Group& group);
  /// The same with a kernel for each.
  void examine_apart(const Group& group);

 private:
  /// Builds one program with a kernel for each group, and runs them. Throws a ClError.
  std::vector<Findings> attempt(std::span<const Group> kernels);
  void narrow_error(const Group& group, const std::string& error);
  void narrow_mismatches(const Group& group, const std::vector<Findings>& packed);

  const Environment& environment_;
  const SourceWriter& writer_;
  Checker checker_;
};

/// Tells the recorder which cases the coming work is for.
void announce(Recorder& recorder, std::span<Candidate* const> group);

}  // namespace cruller::rows
