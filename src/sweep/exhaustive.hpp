// --exhaustive: every input where there are at most 2^32, and a far denser sample elsewhere.
#pragma once

#include "sweep/examiner.hpp"

namespace cruller::sweep {

/// What the two ways of going deep work with: some widths of one overload.
struct Depth {
  /// A kernel for each list of parts.
  std::vector<Kernel> build(std::span<const std::vector<Part>> parts) const;

  const Environment& environment;
  const SourceWriter& writer;
  std::shared_ptr<const Subject> subject;
  std::vector<int> widths;
  std::size_t threads;
};

/// Streams every input through the vectorised judge. Gives the findings of each width.
std::vector<Findings> stream_all_inputs(const Depth& depth);

/// Runs round after round of inputs through the exact rule.
std::vector<Findings> sample_densely(const Depth& depth);

/// Goes deep on some widths of one overload, and adds to what the default depth found.
void exhaust(const Environment& environment, const SourceWriter& writer, std::span<Candidate* const> widths);

}  // namespace cruller::sweep
