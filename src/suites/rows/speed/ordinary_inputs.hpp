#pragma once

#include "suites/rows/inputs.hpp"

namespace cruller::rows {

/// The inputs of so many calls at a width, as a program would make them: within the function's domain, with
/// no special value going in or coming out. Throws a Skip if the rule judges no input.
Inputs ordinary_inputs(const TestedFunction& function, int width, std::size_t calls, Random random);

}  // namespace cruller::rows
