// A grid over every binade of each floating-point argument. It meets faults that are too narrow for random
// inputs, such as a bad table entry or a bad seam between two polynomials.
#pragma once

#include "suites/rows/inputs.hpp"

namespace cruller::rows {

/// For an overload that `has_dense_inputs`. They depend on its name alone, so that no seed changes which
/// cases fail on them. Those of a function of one number are in the rising order of their bits.
Inputs dense_inputs(const TestedFunction& function);

/// How many of them one launch takes, which is also its number of work-items. It is a number of whole blocks.
std::size_t dense_launch_size(const Inputs& dense);

}  // namespace cruller::rows
