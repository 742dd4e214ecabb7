// The steps by which a reduction simplifies a kernel, besides the removal of whole features.
#pragma once

#include <functional>
#include <vector>

#include "suites/random/tree.hpp"

namespace cruller::generated {

/// Each refers to the program that it was listed for, so only one of a list may be made.
using Edits = std::vector<std::function<void()>>;

/// Those that drop statements, the most at once first.
Edits coarse_edits(Program& program);
/// Those that simplify one statement or expression, or the launch.
Edits fine_edits(Program& program);

}  // namespace cruller::generated
