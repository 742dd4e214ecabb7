// --exhaustive: every input where there are at most 2^32, and a far denser sample elsewhere.
#pragma once

#include "suites/rows/examiner.hpp"

namespace cruller::rows {

/// What the two ways of going deep work with: cases that share their inputs and their reference.
struct Depth {
  /// A kernel for each list of parts.
  std::vector<Kernel> build(const Context& context, std::span<const std::vector<Part>> parts) const;

  const Environment& environment;
  const SourceWriter& writer;
  const Subject& subject;  ///< Of the first case.
  std::vector<const Trial*> cases;
  std::size_t threads;
};

/// Streams every input through the vectorised judge. Gives the findings of each case.
std::vector<Findings> stream_all_inputs(const Depth& depth);

/// Runs round after round of inputs through the exact rule.
std::vector<Findings> sample_densely(const Depth& depth);

/// Whether two cases differ only in their width or address space.
bool share_reference(const Candidate& a, const Candidate& b);

/// Goes deep on cases that share their reference, and adds to what the default depth found.
void exhaust(const Environment& environment, const SourceWriter& writer, std::span<Candidate* const> group);

}  // namespace cruller::rows
