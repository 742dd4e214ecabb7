// --exhaustive: every input where there are at most 2^32, and a far denser sample elsewhere.
//
// stream.cpp numbers the inputs (`InputEnumeration`) and cuts them into tiles, which a pipeline takes through
// the device while the host's threads judge the ones before. A tile is judged in blocks: `BlockReference`
// computes a block's values in vectorised `double`, and `BlockJudge` leaves to the exact `Rule` only the
// results that these cannot settle. The dense sample sends ordinary packs through the same pipeline.
#pragma once

#include "suites/rows/pack_runner.hpp"

namespace cruller::rows {

/// What the two ways of going deep work with: cases that share their inputs and their reference.
struct ExhaustiveJob {
  const Environment& environment;
  const SourceWriter& writer;
  const TestedFunction& function;  ///< Of the first case.
  std::vector<const CaseCalls*> cases;
  std::size_t threads;
};

/// Streams every input through the vectorised judge. Gives the findings of each case.
std::vector<Findings> stream_all_inputs(const ExhaustiveJob& job);

/// Runs round after round of inputs through the exact rule.
std::vector<Findings> sample_densely(const ExhaustiveJob& job);

/// Whether two cases differ only in their width or address space.
bool share_reference(const PackedCase& a, const PackedCase& b);

/// Goes deep on cases that share their reference, and replaces the results of the default depth.
void exhaust(const Environment& environment, const SourceWriter& writer, CaseGroup group);

}  // namespace cruller::rows
