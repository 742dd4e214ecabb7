// The constructs by which a cause tells bugs apart. Baselines store their names. What nearly every kernel
// needs is none of them: inputs, global buffers, 32-bit integers, sums and differences.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "suites/random/tree.hpp"

namespace cruller::generated {

// The suite asks for these, since not every device can run them.
constexpr std::string_view endless_loop_feature = "endless loop";
constexpr std::string_view null_pointer_feature = "null pointer";
constexpr std::string_view sub_group_feature = "sub-group";
constexpr std::string_view generic_feature = "generic pointer";
constexpr std::string_view float_feature = "float";

/// The removal of one brings in only such as come later.
std::vector<std::string> features_of(const Program& program);

void remove_feature(Program& program, std::string_view name);

}  // namespace cruller::generated
