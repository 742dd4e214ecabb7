#pragma once

#include <string>
#include <vector>

#include "model/suite.hpp"

namespace cruller {

enum class KnownIssues { without, with, only };

/// Which cases to run. A filter is a case's exact name, else a glob if it holds `*`, `?` or `[`, else a
/// substring.
struct CaseChoice {
  std::vector<std::string> filters;  ///< None selects all.
  std::vector<std::string> excluded;
  KnownIssues known_issues = KnownIssues::without;
  bool smoke = false;  ///< Only a small, fixed sample of each group.
};

/// In listing order. Throws a SetupError, with the nearest names, if a filter or the whole selects nothing.
std::vector<Case> select_cases(const std::vector<Case>& all, const CaseChoice& selection);

}  // namespace cruller
