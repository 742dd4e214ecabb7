// The inputs that find bugs, as bit patterns.
#pragma once

#include <cstdint>
#include <vector>

#include "cruller/random.hpp"
#include "cruller/scalar.hpp"

namespace cruller {

/// About 40 special values, the most telling first, so that any prefix can be crossed with other arguments.
const std::vector<std::uint64_t>& special_values(Scalar type);

/// The values for which compilers rewrite a call, the likeliest first.
std::vector<std::uint64_t> literal_values(Scalar type);

/// For a function of one argument: the limits and the ties of `target`, and their neighbours.
std::vector<std::uint64_t> landmark_values(Scalar type, Scalar target);

/// The value of a type nearest to `value`, if it is in range, and those `reach` steps to either side.
void add_neighbours(std::vector<std::uint64_t>& values, Scalar type, long double value, int reach);

/// Drops later copies and keeps the order.
void drop_repeats(std::vector<std::uint64_t>& values);

/// A mixture: raw bits, all magnitudes, short fractions that make ties, and near-integers.
std::uint64_t random_value(Scalar type, Random& random);

/// A value whose distance from `bits`, in steps of the type, has a random magnitude.
std::uint64_t random_near(Scalar type, std::uint64_t bits, Random& random);

}  // namespace cruller
