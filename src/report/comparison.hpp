// The results of several runs beside each other.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"

namespace cruller {

struct Changes {
  std::string text;
  bool worse = false;  ///< By the rule in docs/reports.md.
};

/// What was fixed, what broke and what else changed from one run to another, by cause or built-in.
Changes describe_changes(const Run& before, const Run& after, bool each_case);

/// A row for each built-in that fails in any run (with `all`, for every one), and a column for each run.
std::string driver_table(const std::vector<Run>& runs, bool all);

}  // namespace cruller
