// The inputs of an overload, which all its widths share.
#pragma once

#include <vector>

#include "cruller/random.hpp"
#include "suites/rows/rule.hpp"

namespace cruller::rows {

/// The inputs of each literal operand, and of a repeated one.
constexpr std::size_t inputs_per_operand = 192;

struct Inputs {
  Rule::Input operator[](std::size_t index) const { return {&bits[index * columns], columns}; }
  std::size_t size() const { return bits.size() / columns; }

  std::size_t columns = 1;
  std::vector<std::uint64_t> bits;
  std::size_t directed = 0;  ///< So many, from the first on, must reach every lane; the simplest come first.
  std::size_t run = 0;  ///< If not 0, so many in a row share their literal operand, and make one call's text.
  bool complete = false;  ///< No input with a defined result is missing.
};

/// Those of the default depth. They depend on the seed and the overload's name alone.
Inputs default_inputs(const TestedFunction& function, std::uint64_t seed);

/// Up to `count` random ones.
Inputs sampled_inputs(const TestedFunction& function, Random random, std::size_t count);

/// Those numbered from `first` on, where a number is the bits of all the arguments.
Inputs numbered_inputs(const TestedFunction& function, std::uint64_t first, std::size_t count);

}  // namespace cruller::rows
