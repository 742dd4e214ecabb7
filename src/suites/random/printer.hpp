#pragma once

#include <string>

#include "suites/random/tree.hpp"

namespace cruller::generated {

/// The OpenCL C of an interpreted program, with a kernel called `name`. All its other names at program scope
/// end in `suffix`, so that several can share a source.
std::string print(const Program& program, const std::string& name, const std::string& suffix = "");

}  // namespace cruller::generated
