// The loop in which a benchmark repeats a call. Each work-item loads its arguments once. At every turn it
// adds a zero to their bits that the compiler cannot see, so no part of the call can leave the loop. The bits
// of all its results are joined by `or`, so none can be dropped, and a sum's closed form is of no use. If
// every call is right, what the work-item stores in the end is the function's result, which the row's rule
// judges.
#pragma once

#include "suites/rows/source.hpp"

namespace cruller::rows {

/// The work-items of a group: whole warps or wavefronts on every GPU.
constexpr std::size_t timed_group = 64;

/// `statements` make the call once. Those returned leave the same variables defined.
std::string timed_call(const SourceWriter& writer, const Layout& layout, const std::string& statements);

}  // namespace cruller::rows
