#pragma once

#include <expected>
#include <map>
#include <string_view>
#include <vector>

#include "suites/random/arguments.hpp"

namespace cruller::generated {

/// The lanes that an expression had.
struct Observed {
  std::map<std::size_t, std::vector<std::uint64_t>> first;  ///< By the work-item's position in the launch.
  std::vector<std::uint64_t> last;
};
using Observations = std::map<const Node*, Observed>;

/// Runs each work-group in lockstep, and sets `Node::guarded`. Gives the reason instead if the outcome is not
/// defined: a race, a barrier that some miss, a read of unset memory, a null pointer, a float that is not
/// normal, or a loop that goes on too long. It fills in the values of the `observed` nodes.
std::expected<std::vector<KernelArgument>, std::string_view> interpret(Program& program,
                                                                       Observations* observed = nullptr);

}  // namespace cruller::generated
