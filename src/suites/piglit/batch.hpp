#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/suite.hpp"
#include "suites/piglit/document.hpp"

namespace cruller::piglit {

FileKind kind_of(const std::string& path);

/// Throws Malformed, or a SetupError if the file cannot be read.
Document read_document(const std::string& path);

/// The cases of a batch that come from one file.
struct Selection {
  std::string path;
  std::vector<Case> cases;
  std::vector<std::size_t> tests;  ///< For each case, which `[test]` it is; 0 in a file that has none.
};

void run_batch(std::span<const Selection> files, const Environment& environment);

}  // namespace cruller::piglit
