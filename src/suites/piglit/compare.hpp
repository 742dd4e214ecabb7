// The data of an argument, and the verdict on an output.
#pragma once

#include <optional>

#include "cruller/random.hpp"
#include "launch/launch.hpp"
#include "numeric/mismatch.hpp"
#include "suites/piglit/sections.hpp"

namespace cruller::piglit {

Bytes content_of(const Argument& input, Random& random);

/// What an output holds before the launch: in each element, a value far from the expected one.
Bytes poison_for(const Argument& output);

/// What is right for an output's element, counted without the padding of 3-vectors.
Accepted accepted_at(const Argument& output, std::size_t element);

/// The first wrong elements of an output with their inputs, and the cause; nothing if all are right.
std::optional<Failure> compare(const Test& test, const Argument& output, const Bytes& got);

}  // namespace cruller::piglit
