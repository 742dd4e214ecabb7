// What a reproducer of a row is made from: the check of a wrong output, and the same case with less input.
#pragma once

#include "suites/rows/pack.hpp"

namespace cruller::rows {

/// Tells the recorder what the output of a failing case should have held.
void expect_right_output(const Bytes& out, const CaseCalls& calls, const Layout& layout,
                         const Findings& findings);

/// The calls of at most so many work-items.
CaseCalls first_items(CaseCalls calls, std::size_t items);

/// The call of an example, in each of so many work-items.
CaseCalls repeating(const CaseCalls& calls, const Example& example, std::size_t items);

}  // namespace cruller::rows
