#pragma once

#include <string>

#include "cruller/random.hpp"
#include "opencl/context.hpp"
#include "suites/piglit/sections.hpp"

namespace cruller::piglit {

/// Throws a Skip if the work-group is too large for the device, and a Failure if the range is past our limit.
void check_range(const Device& device, const LaunchSettings& settings);

/// Launches a test's kernel, which `program` has under the name `kernel`. Throws to fail or skip.
void execute(const Context& context, cl_program program, const std::string& kernel, const Test& test,
             Random random);

}  // namespace cruller::piglit
