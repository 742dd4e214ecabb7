// The data of an argument, and the verdict on an output.
#pragma once

#include <string>
#include <vector>

#include "cruller/random.hpp"
#include "suites/piglit/sections.hpp"

namespace cruller::piglit {

using Bytes = std::vector<unsigned char>;

Bytes content_of(const Argument& input, Random& random);

/// What an output holds before the launch: in each element, a value far from the expected one.
Bytes poison_for(const Argument& output);

bool accepts(const Argument& output, std::uint64_t expected, std::uint64_t got);

/// The first wrong elements with their inputs; empty if all are right.
std::string describe_mismatches(const Test& test, const Argument& output, const Bytes& got);

}  // namespace cruller::piglit
