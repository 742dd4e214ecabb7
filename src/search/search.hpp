// `--search`: each slot runs batches of new numbers, from the theme that has had the least time, and reduces
// its failures at once. Numbers whose samples hold all the features of a cause that has come up are mostly
// passed over, so that no bug floods the search.
#pragma once

#include "baseline/expectations.hpp"
#include "search/reduction.hpp"

namespace cruller::search {

struct SearchPlan {
  std::span<const Case> selected;  ///< Their themes are searched.
  double seconds;
  std::size_t slots;
  std::string json_file;  ///< Rewritten after each failure, if not empty.
};

/// Adds to `run` each failure, and the first pass and skip of each theme; the other passes are only counted.
/// Its seed and its shard choose the numbers. If this throws, `run` holds all that was found.
void run_search(const SearchPlan& plan, const Settings& settings, const Expectations& expectations, Run& run);

}  // namespace cruller::search
